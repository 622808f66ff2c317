#include "call.h"

#include <cmath>
#include <stdexcept>
#include <thread>

#include "runboard/detail/format.h"
#include "runboard/detail/nearest_name.h"
#include "runboard/http.h"

namespace runboard::mcp {
namespace {

// Lists end when an answer has reached this size, which is some 5,000 tokens.
constexpr std::size_t kFullAnswerBytes = 16'000;
constexpr std::size_t kLongestText = 200;
constexpr int kDigits = 6;
constexpr int kStillWorking = 202;
constexpr std::chrono::milliseconds kAskAgainAfter{100};

bool has_type(const json::Value& value, Parameter::Type type) {
  if (type == Parameter::Type::kInteger) return value.IsNumber() && as_whole(value.GetDouble()).has_value();
  if (type == Parameter::Type::kText) return value.IsString();
  return value.IsArray() && std::ranges::all_of(json::items(value), &json::Value::IsString);
}

void check_argument(const Tool& tool, std::string_view name, const json::Value& value) {
  const auto known = std::ranges::find(tool.parameters, name, &Parameter::name);
  if (known == tool.parameters.end()) {
    std::string names;
    for (const Parameter& each : tool.parameters) names += (names.empty() ? "" : ", ") + std::string(each.name);
    throw std::runtime_error("there is no argument " + in_quotes(name) + "; the tool takes " +
                             (names.empty() ? "none" : names));
  }
  constexpr std::array kTypeNames{"a string", "a list of strings", "a whole number"};
  if (!value.IsNull() && !has_type(value, known->type))
    throw std::runtime_error(in_quotes(name) + " must be " + kTypeNames.at(static_cast<std::size_t>(known->type)));
}

}  // namespace

void write_rounded(Json& json, double number) {
  if (!std::isfinite(number)) {
    json.value(number);
  } else if (const auto whole = as_whole(number); whole && std::abs(number) < 9e15) {
    json.value(*whole);
  } else {
    json.raw(detail::rounded(number, kDigits));
  }
}

Call::Call(Host host, const Tool& tool, const json::Value& arguments) : host_(host), arguments_(&arguments) {
  if (arguments.IsObject()) {
    for (const auto& each : arguments.GetObject()) check_argument(tool, json::text(each.name), each.value);
  }
  for (const Parameter& each : tool.parameters) {
    if (each.is_required && json::member(arguments, each.name).IsNull())
      throw std::runtime_error("the argument " + in_quotes(each.name) + " is required");
  }
}

std::string Call::text(const char* name) const { return std::string(json::text(json::member(*arguments_, name))); }

std::vector<std::string> Call::texts(const char* name) const {
  std::vector<std::string> all;
  for (const auto& each : json::items(json::member(*arguments_, name))) all.emplace_back(json::text(each));
  return all;
}

std::optional<std::int64_t> Call::integer(const char* name) const {
  const auto& value = json::member(*arguments_, name);
  if (value.IsInt64()) return value.GetInt64();
  return value.IsNumber() ? as_whole(value.GetDouble()) : std::nullopt;
}

rapidjson::Document Call::ask(std::string_view route, const RouteQuery& query) const {
  auto target = "data/plugin/" + std::string(route) + '?';
  for (const auto& [name, value] : query) target += name + '=' + percent_encoded(value) + '&';
  RouteAnswer answer = host_.ask(target);
  while (answer.code == kStillWorking) {
    std::this_thread::sleep_for(kAskAgainAfter);
    answer = host_.ask(target);
  }
  auto document = json::parse(answer.body);
  if (answer.code >= 400) throw std::runtime_error(std::string(json::text(json::member(document, "error"))));
  return document;
}

std::string Call::job(const char* name) const {
  auto wanted = text(name);
  const Snapshot snapshot = host_.snapshot();
  std::vector<std::string> names;
  for (const Attempt& attempt : snapshot.attempts()) names.emplace_back(attempt.name);
  if (std::ranges::count(names, wanted) != 0) return wanted;
  const auto nearest = nearest_name(wanted, names);
  throw std::runtime_error("there is no job " + in_quotes(wanted) +
                           (nearest ? "; did you mean " + in_quotes(*nearest) + '?' : "; list_jobs names them"));
}

void Call::members(Json& json, std::string_view key, const json::Value& object, std::size_t most, std::string_view cure,
                   const std::function<bool(std::string_view)>& is_wanted) {
  std::size_t count = 0;
  std::size_t rest = 0;
  json.key(key).object([&] {
    if (!object.IsObject()) return;
    for (const auto& each : object.GetObject()) {
      if (!is_wanted(json::text(each.name))) continue;
      if (count < most && has_room(json)) {
        write_brief(json.key(detail::shortened(json::text(each.name), kLongestText)), each.value);
        ++count;
      } else {
        ++rest;
      }
    }
  });
  note_omitted(key, rest, cure);
}

void Call::write_brief(Json& json, const json::Value& value) {
  if (value.IsNumber()) return write_rounded(json, value.GetDouble());
  if (json::text(value).size() > kLongestText) {
    json.value(detail::shortened(json::text(value), kLongestText));
    return leave_out("Texts are cut after " + std::to_string(kLongestText) + " bytes.");
  }
  json.raw(json::written(value));
}

void Call::leave_out(std::string sentence) {
  if (std::ranges::count(left_out_, sentence) == 0) left_out_.push_back(std::move(sentence));
}

bool Call::has_room(const Json& json) { return json.text().size() < kFullAnswerBytes; }

void Call::note_omitted(std::string_view key, std::size_t count, std::string_view cure) {
  if (count > 0) leave_out(std::to_string(count) + " more in " + in_quotes(key) + ": " + std::string(cure) + '.');
}

}  // namespace runboard::mcp
