// How the elements of string tensors are shown.
#pragma once

#include <string>
#include <string_view>

namespace runboard::debugger {

// The first 40 bytes as quoted-printable, and the length if there are more.
[[nodiscard]] std::string shown_string(std::string_view bytes);

}  // namespace runboard::debugger
