// One HTML file with the page's kit, the report's script and its data. It asks no server for anything.
#pragma once

#include <string>
#include <string_view>

#include "runboard/host.h"

namespace runboard::report {

// `contents` is JSON.
[[nodiscard]] std::string document_of(const Host& host, std::string_view contents);

}  // namespace runboard::report
