// Files that lie in memory and have no name on any disk. Both functions throw std::system_error.
#pragma once

#include <string>

#include "runboard/detail/file_descriptor.h"

namespace runboard::host {

// The name shows only in debuggers and in the list of mappings.
[[nodiscard]] Descriptor make_memory_file(const std::string& name);

// From then on, nothing can change it.
void seal(const Descriptor& memory_file);

}  // namespace runboard::host
