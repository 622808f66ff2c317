// A module runs with all the rights of the user, so nobody else may be able to change it.
#pragma once

#include <filesystem>

#include "runboard/file.h"

namespace runboard::host {

// Throws Refusal if another user could write the open file, or swap it for another. Root is trusted, and so is whoever
// could replace runboard itself.
void check_nobody_else_can_write(const File& file, const std::filesystem::path& path);

}  // namespace runboard::host
