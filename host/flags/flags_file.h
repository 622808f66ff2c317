// The syntax of a flags file: one flag a line, as --name=value, --name value or name = value.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/flags/settings.h"

namespace runboard::host {

// `origin` names the file. Throws StartupError, with file and line.
[[nodiscard]] std::vector<Setting> parse_flags_file(std::string_view bytes, Origin origin);

// Writes a value so that it reads back the same.
[[nodiscard]] std::string quote_flag_value(std::string_view value);

}  // namespace runboard::host
