#include "host/platform/mapped_file.h"

#include <sys/mman.h>

#include <csetjmp>
#include <csignal>
#include <cstring>
#include <mutex>
#include <unordered_set>
#include <utility>

#include "host/platform/resources.h"

namespace runboard::host {
namespace {

// Half of the kernel's usual limit, which the heap and the threads' stacks count against too.
constexpr std::size_t kMostMappings = 32'000;
// A fault makes the kernel map this much around it.
constexpr std::uint64_t kWindowBytes = std::uint64_t{64} * 1024;
constexpr std::uint64_t kWindowsBetweenChecks = 128;

struct Mappings {
  std::mutex mutex;
  std::unordered_set<const MappedFile*> files;
  std::atomic<std::uint64_t> resident_limit = UINT64_MAX;
  std::atomic<std::uint64_t> windows_used = 0;
};

Mappings& mappings() {
  static auto* const kAll = new Mappings;  // NOLINT(*-owning-memory, *-avoid-non-const-global-variables): outlives all.
  return *kAll;
}

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a signal handler can reach nothing else.
thread_local sigjmp_buf* copy_under_way = nullptr;
struct sigaction action_before_mapping{};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void on_bus_error(int signal, siginfo_t* info, void* /*context*/) {
  MappedFile::leave_failed_copy();
  // A faulty instruction is run again on return, and so reaches the former handler. A signal that was sent is not.
  ::sigaction(signal, &action_before_mapping, nullptr);
  if (info->si_code <= 0) std::ignore = std::raise(signal);
}

void catch_bus_errors() {
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  ::sigaction(SIGBUS, &action, &action_before_mapping);
}

bool copy_or_fail(const char* source, std::span<char> target) {
  sigjmp_buf landing;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
  // NOLINTNEXTLINE(cert-err52-cpp): no exception can leave a signal handler, and nothing here has a destructor.
  if (sigsetjmp(landing, 0) != 0) return false;
  copy_under_way = &landing;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  std::memcpy(target.data(), source, target.size());
  std::atomic_signal_fence(std::memory_order_seq_cst);
  copy_under_way = nullptr;
  return true;
}

}  // namespace

MappedFile::MappedFile(const Descriptor& file, std::uint64_t size, std::string path)
    : path_(std::move(path)), size_(size) {
  static std::once_flag is_caught;
  std::call_once(is_caught, catch_bus_errors);
  if (!may_map()) return;
  const std::scoped_lock lock(mappings().mutex);
  mappings().files.insert(this);
  void* mapped = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (mapped != MAP_FAILED) bytes_ = static_cast<char*>(mapped);
}

bool MappedFile::may_map() {
  static const bool kHasAddressSpace = !is_address_space_limited();
  const std::scoped_lock lock(mappings().mutex);
  return kHasAddressSpace && mappings().files.size() < kMostMappings;
}

MappedFile::~MappedFile() {
  const std::scoped_lock lock(mappings().mutex);
  mappings().files.erase(this);
  if (bytes_ != nullptr) ::munmap(bytes_, size_);
}

bool MappedFile::copy(std::uint64_t offset, std::span<char> target) const {
  if (offset > size_ || target.size() > size_ - offset) return false;
  if (bytes_ == nullptr) {
    const Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    return ::pread(file.get(), target.data(), target.size(), static_cast<off_t>(offset)) == std::ssize(target);
  }
  note_use(offset);
  return copy_or_fail(bytes_ + offset, target);
}

void MappedFile::note_use(std::uint64_t offset) const {
  const auto window = offset / kWindowBytes;
  if (latest_window_.load(std::memory_order_relaxed) == window) return;
  latest_window_.store(window, std::memory_order_relaxed);
  Mappings& all = mappings();
  const auto count = ++all.windows_used;
  if (count % kWindowsBetweenChecks != 0 || resident_bytes() <= all.resident_limit) return;
  const std::scoped_lock lock(all.mutex);
  for (const MappedFile* file : all.files) {
    const auto used = file->latest_window_.exchange(UINT64_MAX);
    if (used != UINT64_MAX) ::madvise(file->bytes_, file->size_, MADV_DONTNEED);
  }
}

void MappedFile::limit_resident_bytes(std::uint64_t bytes) { mappings().resident_limit = bytes; }

void MappedFile::leave_failed_copy() {
  sigjmp_buf* landing = std::exchange(copy_under_way, nullptr);
  if (landing == nullptr) return;
  sigset_t bus_errors;
  ::sigemptyset(&bus_errors);
  ::sigaddset(&bus_errors, SIGBUS);
  ::pthread_sigmask(SIG_UNBLOCK, &bus_errors, nullptr);
  ::siglongjmp(*landing, 1);  // NOLINT(cert-err52-cpp)
}

}  // namespace runboard::host
