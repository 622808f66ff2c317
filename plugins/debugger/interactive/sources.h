// The program's source files, and the lines that made each op. Any thread may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/json.h"

namespace runboard::debugger {

class Sources {
 public:
  // Both take a message as it came, and throw StreamError or wire::Malformed.
  void add_files(std::string_view message);
  void replace_tracebacks(std::string_view message);

  // The answers of the route source_code. Those that take a name throw NotFound.
  [[nodiscard]] Json paths() const;
  [[nodiscard]] Json content(std::string_view path) const;
  [[nodiscard]] Json traceback(std::string_view op) const;

  [[nodiscard]] std::uint64_t version() const { return version_; }

 private:
  struct Frame {
    std::int64_t file;
    std::int64_t line;
  };

  struct Tracebacks {
    [[nodiscard]] std::string_view path_of(const Frame& frame) const;

    std::map<std::int64_t, std::string> strings;
    std::map<std::string, std::vector<Frame>, std::less<>> of_op;  // The outermost frame first.
  };

  std::atomic<std::uint64_t> version_ = 0;
  mutable std::mutex mutex_;
  std::vector<std::string> paths_;                         // In order of first arrival.
  std::map<std::string, std::string, std::less<>> files_;  // Each as a message, which is compact.
  std::size_t file_bytes_ = 0;
  Tracebacks tracebacks_;
};

}  // namespace runboard::debugger
