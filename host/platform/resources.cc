#include "host/platform/resources.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <thread>
#include <vector>

#include "host/platform/cgroup.h"
#include "runboard/detail/file_descriptor.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

const CgroupLimits& cgroup() {
  static const CgroupLimits kLimits = CgroupLimits::read();
  return kLimits;
}

std::uint64_t soft_limit(int resource) {
  rlimit limit{.rlim_cur = RLIM_INFINITY, .rlim_max = RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE)); }

// In bytes.
struct Footprint {
  static Footprint now() {
    static const Descriptor kStatm(::open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
    std::array<char, 256> text{};
    std::ignore = ::pread(kStatm.get(), text.data(), text.size() - 1, 0);
    const auto pages = split(text.data(), ' ');
    const auto bytes_at = [&](std::size_t index) {
      return index < pages.size() ? parse_number<std::uint64_t>(pages[index]).value_or(0) * page_bytes() : 0;
    };
    return {.mapped = bytes_at(0), .resident = bytes_at(1), .of_files = bytes_at(2), .data = bytes_at(5)};
  }

  std::uint64_t mapped;
  std::uint64_t resident;
  std::uint64_t of_files;
  std::uint64_t data;
};

}  // namespace

std::size_t usable_cores() {
  std::size_t cores = std::thread::hardware_concurrency();
  if (cpu_set_t allowed{}; ::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    cores = static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
  if (const auto quota = cgroup().cores) cores = std::min(cores, static_cast<std::size_t>(std::ceil(*quota)));
  return std::max<std::size_t>(cores, 1);
}

MemoryUse MemoryUse::now() {
  static const auto kAddressSpace = soft_limit(RLIMIT_AS);
  static const auto kData = soft_limit(RLIMIT_DATA);
  static const auto kMachine = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * page_bytes();
  const Footprint used = Footprint::now();
  const auto anonymous = used.resident - used.of_files;
  return std::ranges::min(
      {MemoryUse{anonymous, kMachine, "this machine's memory"},
       MemoryUse{anonymous, cgroup().memory_bytes.value_or(UINT64_MAX), "the memory of its container or job (cgroup)"},
       MemoryUse{used.mapped, kAddressSpace, "address space (ulimit -v)"},
       MemoryUse{used.data, kData, "data (ulimit -d)"}},
      {}, &MemoryUse::left_for_logs);
}

std::uint64_t resident_bytes() { return Footprint::now().resident; }

std::uint64_t MemoryUse::left_for_logs() const {
  const auto for_logs = limit - (limit / 4);
  return for_logs - std::min(used, for_logs);
}

std::string MemoryUse::limit_in_words() const { return fmt::format("the limit of {} MiB on {}", limit >> 20U, name); }

bool is_address_space_limited() {
  return soft_limit(RLIMIT_AS) != RLIM_INFINITY || soft_limit(RLIMIT_DATA) != RLIM_INFINITY;
}

// NOLINTBEGIN(concurrency-mt-unsafe): no thread has started.
void tune_memory() {
  if (is_address_space_limited()) {
    // Each further heap would take 64 MiB of the limit, and each stack 8 MiB.
    ::mallopt(M_ARENA_MAX, 1);
    pthread_attr_t attributes{};
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, std::size_t{1} << 20U);
    ::pthread_setattr_default_np(&attributes);
    ::pthread_attr_destroy(&attributes);
    return;
  }
  // By default a thread's heap grows a page at a time, and those system calls are a tenth of loading.
  ::mallopt(M_TOP_PAD, 60 << 20);
  // Each heap keeps the most that it ever held. With the default of eight a core, a busy server keeps swelling.
  // With much fewer, two readers come to share one, and wait for each other.
  ::mallopt(M_ARENA_MAX, static_cast<int>(usable_cores()) + 6);
}
// NOLINTEND(concurrency-mt-unsafe)

std::string thread_limits_in_words() {
  std::vector<std::string> limits;
  if (const auto most = soft_limit(RLIMIT_NPROC); most != RLIM_INFINITY) {
    limits.push_back(fmt::format("the limit of {} on your processes and threads (ulimit -u)", most));
  }
  if (const auto most = cgroup().threads) {
    limits.push_back(fmt::format("the limit of {} on those of its container or job (pids.max)", *most));
  }
  if (is_address_space_limited() || limits.empty()) limits.push_back(MemoryUse::now().limit_in_words());
  return fmt::to_string(fmt::join(limits, ", or "));
}

}  // namespace runboard::host
