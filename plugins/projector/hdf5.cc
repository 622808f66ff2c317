// The part of HDF5 that h5py writes by default, which is all that Keras uses. libhdf5 would add itself, curl and
// OpenSSL to every start of runboard.
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

#include "checkpoint.h"
#include "runboard/tensor.h"

namespace runboard::projector {
namespace {

constexpr std::string_view kSignature = "\x89HDF\r\n\x1A\n";
constexpr std::uint64_t kRootHeaderAt = 64;
constexpr std::size_t kMaxNameBytes = 256;
constexpr std::size_t kMaxPathBytes = 4096;
constexpr std::size_t kMaxParts = 1'000'000;

enum Message : std::uint8_t { kSpace = 1, kType = 3, kLayout = 8, kContinuation = 16, kSymbolTable = 17 };
constexpr std::uint8_t kFloatClass = 1, kContiguous = 1;

class Walk {
 public:
  explicit Walk(const Path& path) : path_(path), file_(path) {}

  std::vector<Packed> matrices() && {
    // The first superblock, with 8 bytes to an address and a length.
    if (file_.read(0, kSignature.size()) != kSignature || number<std::uint8_t>(8) != 0 ||
        number<std::uint16_t>(13) != 0x0808) {
      throw std::runtime_error("it is not HDF5 in the form that h5py writes by default");
    }
    objects_.emplace_back("", number<std::uint64_t>(kRootHeaderAt));
    while (!objects_.empty()) {
      const auto [name, header] = std::move(objects_.back());
      objects_.pop_back();
      visit_object(name, header);
    }
    return std::move(found_);
  }

 private:
  template <typename Number>
  [[nodiscard]] Number number(std::uint64_t at) const {
    const auto bytes = file_.read(at, sizeof(Number));
    if (bytes.size() < sizeof(Number)) throw std::runtime_error("it is cut off");
    return load_unaligned<Number>(bytes.data());
  }

  // A damaged file may point back at itself.
  bool is_new(std::uint64_t at) {
    if (seen_.size() >= kMaxParts)
      throw std::runtime_error("it has more than the limit of " + std::to_string(kMaxParts) + " parts");
    return seen_.insert(at).second;
  }

  // Calls `visit(kind, address)` for each message of an object's header.
  void for_each_message(std::uint64_t header, const auto& visit) {
    if (number<std::uint8_t>(header) != 1) throw std::runtime_error("an object's header is of an unknown version");
    std::vector<std::pair<std::uint64_t, std::uint64_t>> blocks{{header + 16, number<std::uint32_t>(header + 8)}};
    while (!blocks.empty()) {
      const auto [start, length] = blocks.back();
      blocks.pop_back();
      for (auto at = start; at - start + 8 <= length && is_new(at); at += 8U + number<std::uint16_t>(at + 2)) {
        const auto kind = number<std::uint16_t>(at);
        if (kind == kContinuation) blocks.emplace_back(number<std::uint64_t>(at + 8), number<std::uint64_t>(at + 16));
        visit(kind, at + 8);
      }
    }
  }

  void visit_object(const std::string& name, std::uint64_t header) {
    Packed matrix{.name = name, .parts = {}};
    std::uint64_t offset = 0;
    for_each_message(header, [&](std::uint16_t kind, std::uint64_t at) {
      if (kind == kSymbolTable) {
        list_group(name.empty() ? name : name + '/', number<std::uint64_t>(at), number<std::uint64_t>(at + 8));
      } else if (kind == kSpace && number<std::uint8_t>(at) == 1 && number<std::uint8_t>(at + 1) == 2) {
        matrix.rows = number<std::uint64_t>(at + 8);
        matrix.columns = number<std::uint64_t>(at + 16);
      } else if (kind == kType) {
        matrix.dtype = float_type(at);
      } else if (kind == kLayout && number<std::uint8_t>(at) == 3 && number<std::uint8_t>(at + 1) == kContiguous) {
        offset = number<std::uint64_t>(at + 2);
      }
    });
    if (matrix.rows == 0 || matrix.dtype == 0 || offset == 0) return;
    matrix.parts.push_back({.file = path_, .offset = offset, .rows = matrix.rows});
    found_.push_back(std::move(matrix));
  }

  // 0 for anything but a little-endian float.
  [[nodiscard]] std::int32_t float_type(std::uint64_t at) const {
    if ((number<std::uint8_t>(at) & 0x0FU) != kFloatClass || (number<std::uint8_t>(at + 1) & 1U) != 0) return 0;
    for (const std::int32_t dtype : {RUNBOARD_FLOAT16, RUNBOARD_FLOAT32, RUNBOARD_FLOAT64}) {
      if (element_size(dtype) == number<std::uint32_t>(at + 4)) return dtype;
    }
    return 0;
  }

  // A group is a B-tree, whose leaves list its members. Their names are in a heap.
  void list_group(const std::string& prefix, std::uint64_t tree, std::uint64_t heap) {
    if (prefix.size() > kMaxPathBytes) throw std::runtime_error("its groups are nested too deeply");
    const auto names = number<std::uint64_t>(heap + 24);
    std::vector<std::uint64_t> nodes{tree};
    while (!nodes.empty()) {
      const auto node = nodes.back();
      nodes.pop_back();
      const bool is_leaf = file_.read(node, 4) == "SNOD";
      const std::uint64_t count = number<std::uint16_t>(node + 6);
      for (std::uint64_t index = 0; index < count; ++index) {
        const auto entry = is_leaf ? node + 8 + (40 * index) : node + 24 + (16 * index);
        if (!is_new(entry)) return;
        const auto member = number<std::uint64_t>(entry + 8);
        if (is_leaf) {
          const auto name = file_.read(names + number<std::uint64_t>(entry), kMaxNameBytes);
          objects_.emplace_back(prefix + name.substr(0, name.find('\0')), member);
        } else {
          nodes.push_back(member);
        }
      }
    }
  }

  Path path_;
  File file_;
  std::vector<std::pair<std::string, std::uint64_t>> objects_;
  std::set<std::uint64_t> seen_;
  std::vector<Packed> found_;
};

}  // namespace

std::vector<Packed> matrices_in_hdf5(const Path& path) {
  Walk walk(path);
  try {
    return std::move(walk).matrices();
  } catch (const std::exception& fault) {
    throw std::runtime_error(path.text() + " cannot be read as Keras weights: " + fault.what());
  }
}

}  // namespace runboard::projector
