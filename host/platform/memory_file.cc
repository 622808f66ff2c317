#include "host/platform/memory_file.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace runboard::host {

Descriptor make_memory_file(const std::string& name) {
  Descriptor file(::memfd_create(name.c_str(), MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (file.get() < 0) throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  return file;
}

void seal(const Descriptor& memory_file) {
  if (::fcntl(memory_file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot seal a file in memory");
}

}  // namespace runboard::host
