// Decodes queries and posted forms, as leniently as browsers write them.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/http/message.h"

namespace runboard::host {

using Parameters = std::vector<std::pair<std::string, std::string>>;

// Those of the query, then those of a URL-encoded or multipart form. Throws HttpError if there are too many.
[[nodiscard]] Parameters parse_parameters(const HttpRequest& request);

}  // namespace runboard::host
