// The JSON requests of TensorBoard's routes.
#pragma once

#include <string_view>

#include "runboard/http.h"
#include "runboard/json_reader.h"
#include "settings/logged.h"

namespace runboard::hparams {

// From the body of a POST, or the parameter `request`. Throws BadRequest.
[[nodiscard]] rapidjson::Document parse_request(const Request& request);

// A member of a request, which protobuf's JSON lets clients spell in camel case or with underscores.
[[nodiscard]] const json::Value& request_field(const json::Value& object, std::string_view camel_case);
[[nodiscard]] MetricName parse_metric_name(const json::Value& name);

}  // namespace runboard::hparams
