// Lets a log directory be a URL. A plugin derives from FileSystem, and has a method that offers it:
//
//   runboard::FileSystem* file_system(std::string_view url);  // Null for a URL that is not its own.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "runboard/abi.h"
#include "runboard/interop.h"

namespace runboard {

// For read() to throw, once, if the file is of another size than list() could tell. The host then reads it anew.
struct ActualSize : std::exception {
  explicit ActualSize(std::uint64_t size) : bytes(size) {}
  std::uint64_t bytes;
};

// See runboard_file_system. What a method throws is shown in the page.
class FileSystem {
 public:
  FileSystem() = default;
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  virtual ~FileSystem() = default;

  virtual void list(std::string_view url, const std::function<void(const runboard_file&)>& visit) = 0;
  // Returns how much it read, or nothing if there is no such file.
  virtual std::optional<std::size_t> read(std::string_view url, std::uint64_t offset, std::span<char> into) = 0;

  [[nodiscard]] const runboard_file_system& table() const { return table_; }

 private:
  struct Stopped {
    runboard_status status;
  };

  static runboard_status list_for_host(void* self, runboard_str url,
                                       runboard_status (*visit)(void*, const runboard_file*), void* context,
                                       runboard_error* error) {
    return status_of(error, [&]() -> runboard_status {
      try {
        static_cast<FileSystem*>(self)->list(view(url), [&](const runboard_file& file) {
          if (const auto status = visit(context, &file); status != RUNBOARD_OK) throw Stopped{status};
        });
        return RUNBOARD_OK;
      } catch (const Stopped& stopped) {
        return stopped.status;
      }
    });
  }

  static runboard_status read_for_host(void* self, runboard_str url, std::uint64_t offset, char* into,
                                       std::size_t* size, runboard_error* error) {
    return status_of(error, [&]() -> runboard_status {
      try {
        const auto count = static_cast<FileSystem*>(self)->read(view(url), offset, {into, *size});
        *size = count.value_or(0);
        return count ? RUNBOARD_OK : RUNBOARD_NOT_FOUND;
      } catch (const ActualSize& actual) {
        *size = actual.bytes;
        return RUNBOARD_DECLINED;
      }
    });
  }

  runboard_file_system table_{.self = this, .list = list_for_host, .read = read_for_host};
};

}  // namespace runboard
