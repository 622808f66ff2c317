#include "host/platform/folder_watcher.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace runboard::host {
namespace {

constexpr std::uint32_t kComings = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;
constexpr std::uint32_t kFolderLeft = IN_MOVE_SELF | IN_IGNORED;

}  // namespace

FolderWatcher::FolderWatcher(std::size_t most_folders, IsLog is_log)
    : most_folders_(most_folders),
      is_log_(std::move(is_log)),
      inotify_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)),
      interrupt_(::eventfd(0, EFD_CLOEXEC)) {}

void FolderWatcher::watch(const std::string& folder, Rank rank) {
  if (paths_.size() >= most_folders_ * static_cast<std::size_t>(rank) / 8 || folder == last_watched_) return;
  last_watched_ = folder;
  // Asked again at every scan, because the path may lead to another folder by now.
  const int watch =
      ::inotify_add_watch(inotify_.get(), folder.c_str(), kComings | IN_MODIFY | IN_MOVE_SELF | IN_ONLYDIR);
  if (watch >= 0) paths_[watch].insert(folder);
}

void FolderWatcher::hint() const { ::eventfd_write(interrupt_.get(), 1); }

Hints FolderWatcher::wait_until(std::chrono::steady_clock::time_point deadline, const std::stop_token& stop) {
  last_watched_.clear();
  const std::stop_callback interrupt(stop, [this] { hint(); });
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  // poll passes over a descriptor that is negative, as inotify's is where there is none.
  std::array<pollfd, 2> sources{{{.fd = inotify_.get(), .events = POLLIN, .revents = 0},
                                 {.fd = interrupt_.get(), .events = POLLIN, .revents = 0}}};
  ::poll(sources.data(), sources.size(), static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, 3'600'000)));
  Hints hints;
  if (sources.front().revents != 0) read_events(hints);
  if (eventfd_t count = 0; sources.back().revents != 0 && ::eventfd_read(interrupt_.get(), &count) == 0)
    hints.has_other_layout = true;
  return hints;
}

void FolderWatcher::read_events(Hints& hints) {
  std::string buffer(std::size_t{256} * 1024, '\0');
  const auto size = ::read(inotify_.get(), buffer.data(), buffer.size());
  for (std::string_view rest(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))); !rest.empty();) {
    inotify_event event{};
    std::memcpy(&event, rest.data(), sizeof event);
    const auto padded_name = rest.substr(sizeof event, event.len);
    interpret(event, padded_name.substr(0, padded_name.find('\0')), hints);
    rest.remove_prefix(sizeof event + event.len);
  }
}

void FolderWatcher::interpret(const inotify_event& event, std::string_view name, Hints& hints) {
  if ((event.mask & (IN_Q_OVERFLOW | kFolderLeft)) != 0) hints.has_other_layout = true;
  const auto found = paths_.find(event.wd);
  if (found == paths_.end()) return;
  const bool is_folder = (event.mask & IN_ISDIR) != 0;
  const bool is_log = !is_folder && !name.empty() && is_log_(*found->second.begin(), name);
  if ((is_folder || is_log) && (event.mask & kComings) != 0) hints.has_other_layout = true;
  if (is_log) hints.written_folders.insert(found->second.begin(), found->second.end());
  if ((event.mask & kFolderLeft) != 0) {
    ::inotify_rm_watch(inotify_.get(), event.wd);
    paths_.erase(found);
  }
}

}  // namespace runboard::host
