// The part of File that reads a URL. Each request costs a round trip, so it reads further ahead the longer its reader
// goes straight on.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "runboard/file_error.h"
#include "runboard/path.h"

namespace runboard {

class RemoteFile {
 public:
  explicit RemoteFile(Path url) : url_(std::move(url)), stamp_(listed_stamp()) {}

  [[nodiscard]] FileStamp stamp() {
    const FileStamp now = listed_stamp();
    const std::scoped_lock lock(mutex_);
    const auto former_stamp = std::exchange(stamp_, now);
    if (former_stamp != now) window_.clear();
    return now;
  }

  void prefetch(std::uint64_t offset, std::uint64_t length) {
    const std::scoped_lock lock(mutex_);
    if (offset < window_offset_ || std::min(offset + length, stamp_.size) > window_end()) fetch(offset, length);
  }

  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> into) {
    const std::scoped_lock lock(mutex_);
    into = into.first(std::min<std::uint64_t>(into.size(), stamp_.size - std::min(offset, stamp_.size)));
    const bool starts_in_window = offset >= window_offset_ && offset < window_end();
    const auto copied = starts_in_window ? window_.copy(into.data(), into.size(), offset - window_offset_) : 0;
    if (const auto rest = into.subspan(copied); !rest.empty()) {
      const bool goes_on = !window_.empty() && offset >= window_offset_ && offset <= window_end() + read_ahead_;
      read_ahead_ = goes_on ? std::min(std::max(4 * read_ahead_, rest.size()), kMostReadAhead) : 0;
      fetch(offset + copied, std::max(rest.size(), read_ahead_));
      window_.copy(rest.data(), rest.size());
    }
    return into.size();
  }

 private:
  static constexpr std::size_t kMostReadAhead = std::size_t{16} << 20U;

  [[noreturn]] void fail(std::errc code, const std::string& reason) const {
    throw FileError(code, url_.text(), reason);
  }

  [[nodiscard]] FileStamp listed_stamp() const {
    if (const auto stamp = url_.stamp()) return *stamp;
    fail(std::errc::no_such_file_or_directory, "there is no such file in the log directory");
  }

  [[nodiscard]] std::uint64_t window_end() const { return window_offset_ + window_.size(); }

  void fetch(std::uint64_t offset, std::uint64_t length) {
    auto bytes = std::exchange(window_, {});
    bytes.resize(std::min(length, stamp_.size - std::min(offset, stamp_.size)));
    if (bytes.empty()) return;
    std::size_t size = bytes.size();
    runboard_error error{};
    const auto status = url_.remote()->read(url_.remote()->self, str(url_.text()), offset, bytes.data(), &size, &error);
    if (status == RUNBOARD_NOT_FOUND) fail(std::errc::no_such_file_or_directory, "it is gone");
    if (const FileStamp now = listed_stamp(); now.revision == stamp_.revision && now.size != stamp_.size) {
      fail(std::errc::resource_unavailable_try_again, "its real size has only now been found; try again");
    }
    if (status != RUNBOARD_OK) fail(std::errc::io_error, message_of(error));
    if (size != bytes.size()) fail(std::errc::io_error, "it is shorter than it was listed");
    window_offset_ = offset;
    window_ = std::move(bytes);
  }

  Path url_;
  std::mutex mutex_;
  FileStamp stamp_;
  std::uint64_t window_offset_ = 0;
  std::string window_;
  std::size_t read_ahead_ = 0;
};

}  // namespace runboard
