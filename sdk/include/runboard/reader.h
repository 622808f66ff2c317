// Reads a format of logs. A plugin derives from Reader, and has a method that offers it:
//
//   runboard::Reader* reader();
//
// The host finds the files, follows them, reads them from buckets, caches the results, and tells attempts apart.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/abi.h"
#include "runboard/interop.h"
#include "runboard/tensor.h"

namespace runboard {

// The wall time of a point whose format has none.
inline constexpr double kNoTime = std::numeric_limits<double>::quiet_NaN();

// See runboard_claim.
struct Claim {
  std::int32_t growth = RUNBOARD_APPENDED;
  std::int32_t precedence = 100;
  std::uint32_t levels_up = 0;
  bool stands_alone = false;
  std::int64_t sequence = 0;
};

// A file that a reader is asked about. See runboard_folder.
struct Candidate {
  std::string_view name;
  std::string_view folder;
  std::string_view below_root;
  std::span<const runboard_str> all_names;  // Of the files in its folder.
};

// See runboard_chunk.
struct Chunk {
  // Up to and with the last line end, or all if the chunk is final.
  [[nodiscard]] std::string_view whole_lines() const {
    return is_final ? bytes : bytes.substr(0, bytes.find_last_of("\r\n") + 1);
  }

  std::string_view path;
  std::uint64_t offset = 0;
  std::string_view bytes;
  bool is_final = false;
  std::string_view state{};
};

// Throw it from parse() if the file is no log of this format. With a reason, the user is told that it was passed over.
struct NotALog : std::runtime_error {
  explicit NotALog(const std::string& reason = "") : std::runtime_error(reason) {}
};

// Takes what one call of parse() finds. See runboard_output.
class Output {
 public:
  using SeriesId = std::uint32_t;

  explicit Output(const runboard_output& output) : output_(&output) {}

  // An id is valid until parse() returns.
  [[nodiscard]] SeriesId scalars(std::string_view tag) const { return series("scalars", tag, RUNBOARD_SCALARS); }
  [[nodiscard]] SeriesId tensors(std::string_view plugin, std::string_view tag) const {
    return series(plugin, tag, RUNBOARD_TENSORS);
  }

  void add(SeriesId series, const runboard_point& point) {
    ids_.push_back(series);
    points_.push_back(point);
    if (points_.size() == kPointsPerCall) flush();
  }

  void add_scalar(SeriesId series, std::int64_t step, double wall_time, double value) {
    add(series, {.step = step, .wall_time = wall_time, .value = value, .item = 0});
  }

  void attribute(std::string_view key, std::string_view value) const {
    check(output_->attribute(output_->self, str(key), str(value)));
  }
  void hparam(std::string_view name, std::string_view json) const {
    attribute(RUNBOARD_HPARAM_PREFIX + std::string(name), json);
  }

  void damage(std::uint64_t offset, std::uint64_t length, std::string_view reason) const {
    check(output_->damage(output_->self, offset, length, str(reason)));
  }

  // What the next chunk will have as its `state`.
  void keep(std::string_view state) const { check(output_->keep(output_->self, str(state))); }

  // For a file of several runs: all that follows belongs to this one.
  void begin_run(std::string_view name) const { check(output_->run(output_->self, str(name))); }

  void flush() {
    check(output_->points(output_->self, ids_.data(), points_.data(), points_.size()));
    ids_.clear();
    points_.clear();
  }

 private:
  static constexpr std::size_t kPointsPerCall = 1024;

  static void check(runboard_status status) {
    if (status != RUNBOARD_OK) throw std::runtime_error("the host could not take what was read");
  }

  [[nodiscard]] SeriesId series(std::string_view plugin, std::string_view tag, std::int32_t kind) const {
    SeriesId id = 0;
    check(output_->series(output_->self, str(plugin), str(tag), kind, &id));
    return id;
  }

  const runboard_output* output_;
  std::vector<SeriesId> ids_;
  std::vector<runboard_point> points_;
};

// Throw it from parse() if a database is no longer the one that the state describes.
struct StartAgain : std::exception {};

// See runboard_reader. Its methods are called on several threads at once. What parse() throws is shown in the page.
class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  // It is asked about every file at every scan, so go by the name alone.
  [[nodiscard]] virtual std::optional<Claim> claim(const Candidate& file) const = 0;

  // Returns how many bytes it has used. The rest comes again, with more behind it.
  [[nodiscard]] virtual std::size_t parse(const Chunk& chunk, Output& output) const = 0;

  // For a reader that gives tensors. Throws OutOfReach if another try may succeed.
  [[nodiscard]] virtual Tensor load(std::string_view /*path*/, std::string_view /*plugin*/, std::string_view /*tag*/,
                                    const runboard_point& /*point*/) const {
    throw std::runtime_error("its reader gives no tensors");
  }

  [[nodiscard]] const runboard_reader& table() const { return table_; }

 private:
  static runboard_status claim_for_host(void* self, const runboard_folder* folder,
                                        runboard_status (*visit)(void*, const runboard_claim*), void* context) {
    runboard_error unread;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is only written.
    return status_of(&unread, [&] {
      const std::span names(folder->files, folder->file_count);
      for (std::size_t index = 0; index < names.size(); ++index) {
        const auto claim = static_cast<Reader*>(self)->claim(
            {view(names[index]), view(folder->path), view(folder->below_root), names});
        if (!claim) continue;
        const runboard_claim plain{.file = index,
                                   .growth = claim->growth,
                                   .precedence = claim->precedence,
                                   .levels_up = claim->levels_up,
                                   .stands_alone = claim->stands_alone ? 1 : 0,
                                   .sequence = claim->sequence};
        visit(context, &plain);
      }
      return RUNBOARD_OK;
    });
  }

  static runboard_status parse_for_host(void* self, const runboard_chunk* chunk, const runboard_output* plain,
                                        std::size_t* used, runboard_error* error) {
    return status_of(error, [&]() -> runboard_status {
      try {
        Output output(*plain);
        *used = static_cast<Reader*>(self)->parse(
            {view(chunk->path), chunk->offset, view(chunk->bytes), chunk->is_final != 0, view(chunk->state)}, output);
        output.flush();
        return RUNBOARD_OK;
      } catch (const NotALog& refusal) {
        set_error(error, refusal.what());
        return RUNBOARD_DECLINED;
      } catch (const StartAgain&) {
        return RUNBOARD_INVALID;
      }
    });
  }

  static runboard_status load_for_host(void* self, runboard_str path, runboard_str plugin, runboard_str tag,
                                       const runboard_point* point,
                                       runboard_status (*visit)(void*, const runboard_tensor*), void* context,
                                       runboard_error* error) {
    const auto load = [&] { return static_cast<Reader*>(self)->load(view(path), view(plugin), view(tag), *point); };
    return lend_loaded(load, visit, context, error);
  }

  runboard_reader table_{.self = this, .claim = claim_for_host, .parse = parse_for_host, .load = load_for_host};
};

}  // namespace runboard
