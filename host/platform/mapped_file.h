// A file that is mapped for reading, and that others may cut short, overwrite or delete meanwhile.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>

#include "runboard/detail/file_descriptor.h"

namespace runboard::host {

// It gives out copies alone, since what has been checked in place could change before it is used. Any thread may call
// it.
class MappedFile {
 public:
  // The descriptor need not stay open. Where address space or mappings are scarce, `path` is opened for each copy.
  MappedFile(const Descriptor& file, std::uint64_t size, std::string path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // Returns false if the bytes are not there, or the disk or the network fails.
  [[nodiscard]] bool copy(std::uint64_t offset, std::span<char> target) const;

  // Whether the next one would be mapped.
  [[nodiscard]] static bool may_map();

  // Whenever the process has more than this resident, all mapped files give their pages back to the kernel.
  static void limit_resident_bytes(std::uint64_t bytes);

  // For any handler of SIGBUS. If the fault is in copy(), this does not return.
  static void leave_failed_copy();

 private:
  void note_use(std::uint64_t offset) const;

  std::string path_;
  std::uint64_t size_;
  char* bytes_ = nullptr;
  mutable std::atomic<std::uint64_t> latest_window_ = UINT64_MAX;  // Stays so while none of its pages is resident.
};

}  // namespace runboard::host
