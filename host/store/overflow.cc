#include "host/store/overflow.h"

#include <chrono>
#include <cstdlib>
#include <mutex>

namespace runboard::host::overflow {
namespace {

// Sparse until it is written. Its disk is freed when the last of its extents is.
constexpr std::uint64_t kFileBytes = std::uint64_t{256} << 20U;
constexpr std::chrono::seconds kPauseAfterFailure{10};

struct State {
  std::atomic<std::int64_t> bytes_in_memory = 0;
  std::atomic<std::int64_t> most_bytes = INT64_MAX;

  std::mutex mutex;
  std::filesystem::path folder;
  std::weak_ptr<Segment> latest;
  std::uint64_t used = 0;
  std::chrono::steady_clock::time_point paused_until;
};

State& state() {
  static auto* const kState = new State;  // NOLINT(*-owning-memory, *-avoid-non-const-global-variables): outlives all.
  return *kState;
}

std::shared_ptr<Segment> new_file(const std::filesystem::path& folder) {
  std::string name = folder / "overflow.XXXXXX";
  Descriptor file(::mkostemp(name.data(), O_CLOEXEC));
  if (file.get() < 0 || ::unlink(name.c_str()) != 0 || ::ftruncate(file.get(), kFileBytes) != 0) return nullptr;
  auto segment = std::make_shared<Segment>(file, kFileBytes, file.path());
  segment->kept_open = std::move(file);
  return segment;
}

}  // namespace

void start(std::filesystem::path folder, std::uint64_t memory_bytes) {
  // The rest is for the catalog, for what plugins work out, and for pages of segments.
  constexpr std::uint64_t kShareOfPoints = 4;
  MappedFile::limit_resident_bytes(memory_bytes - (memory_bytes / kShareOfPoints));
  const std::scoped_lock lock(state().mutex);
  state().folder = std::move(folder);
  state().most_bytes = static_cast<std::int64_t>(memory_bytes / kShareOfPoints);
}

void count(std::int64_t change) { state().bytes_in_memory.fetch_add(change, std::memory_order_relaxed); }

bool is_due() { return state().bytes_in_memory.load(std::memory_order_relaxed) > state().most_bytes; }

std::optional<std::pair<SegmentRef, std::uint64_t>> write(std::string_view bytes) {
  State& own = state();
  const std::scoped_lock lock(own.mutex);
  const auto now = std::chrono::steady_clock::now();
  if (now < own.paused_until) return std::nullopt;
  auto segment = own.latest.lock();
  if (!segment || own.used + bytes.size() > kFileBytes) {
    std::error_code unwritable;
    if (std::filesystem::create_directories(own.folder, unwritable))
      std::filesystem::permissions(own.folder, std::filesystem::perms::owner_all, unwritable);
    segment = new_file(own.folder);
    own.latest = segment;
    own.used = 0;
  }
  const auto offset = static_cast<off_t>(own.used);
  if (!segment || ::pwrite(segment->kept_open.get(), bytes.data(), bytes.size(), offset) != std::ssize(bytes)) {
    own.paused_until = now + kPauseAfterFailure;
    return std::nullopt;
  }
  return std::pair(std::move(segment), std::exchange(own.used, own.used + bytes.size()));
}

}  // namespace runboard::host::overflow
