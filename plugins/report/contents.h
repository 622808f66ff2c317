// The data of a report, gathered from the page's own routes. web/report.tsx draws it.
#pragma once

#include <string>

#include "view.h"

namespace runboard::report {

// A JSON object. Throws HttpError.
[[nodiscard]] std::string contents_of(const Host& host, const View& view, std::string_view title);

// The body of a GET route's answer. Throws HttpError if that is an error.
[[nodiscard]] std::string fetch(const Host& host, std::string_view target);

}  // namespace runboard::report
