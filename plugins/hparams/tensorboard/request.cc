#include "tensorboard/request.h"

#include <string>

namespace runboard::hparams {

rapidjson::Document parse_request(const Request& request) {
  auto parsed = json::parse(request.method() == "POST" ? request.body() : request.required("request"));
  if (!parsed.IsObject()) throw BadRequest("the request must be a JSON object");
  return parsed;
}

const json::Value& request_field(const json::Value& object, std::string_view camel_case) {
  const auto& found = json::member(object, std::string(camel_case).c_str());
  if (!found.IsNull()) return found;
  std::string underscored;
  for (const char letter : camel_case) (underscored += letter >= 'A' && letter <= 'Z' ? "_" : "") += letter;
  return json::member(object, lower_case(underscored).c_str());
}

MetricName parse_metric_name(const json::Value& name) {
  return {std::string(json::text(json::member(name, "group"))), std::string(json::text(json::member(name, "tag")))};
}

}  // namespace runboard::hparams
