// Looks at a module's headers before the dynamic loader does, which would crash on a file that is cut short.
#pragma once

#include "runboard/file.h"

namespace runboard::host {

// Throws Refusal unless the file is a whole shared library for this machine.
void check_elf(const File& file);

}  // namespace runboard::host
