#include "trace/arguments.h"

#include <algorithm>
#include <cmath>

#include "runboard/json_reader.h"
#include "runboard/text.h"
#include "trace/json_members.h"

namespace runboard::profile {

Arguments::Arguments(const Trace& trace, Index event) {
  merge(trace.kind_of(event).shared_args);
  if (trace.events.text[event] == kNone) return;
  std::string text;
  trace.texts.append_to(text, trace.events.text[event]);
  merge(trace.format == Format::kXSpace ? text : member_of(text, "args"));
}

Arguments::Arguments(const std::string& chrome_event) { merge(member_of(chrome_event, "args")); }

// The last of a name wins. Only so many are compared, which keeps the cost linear.
void Arguments::merge(const std::string& object) {
  static constexpr std::size_t kMostCompared = 256;
  for_each_member(object, [this](std::string_view name, std::string_view value) {
    const auto end = arguments_.begin() + static_cast<std::ptrdiff_t>(std::min(arguments_.size(), kMostCompared));
    if (const auto known = std::ranges::find(arguments_.begin(), end, name, &Argument::name); known != end) {
      known->json = value;
    } else {
      arguments_.push_back({.name = std::string(name), .json = std::string(value)});
    }
  });
}

void Arguments::write(Json& json) const {
  json.object([&] {
    for (const Argument& argument : arguments_) json.key(argument.name).raw(argument.json);
  });
}

std::optional<std::int64_t> Arguments::integer(std::string_view name) const {
  if (const auto exact = parse_number<std::int64_t>(text(name))) return exact;
  const auto real = number(name);
  return real && std::abs(*real) < static_cast<double>(kMaxTime) ? std::optional(std::llround(*real)) : std::nullopt;
}

std::optional<double> Arguments::number(std::string_view name) const { return parse_number<double>(text(name)); }

std::vector<std::pair<std::string, double>> Arguments::numbers() const {
  std::vector<std::pair<std::string, double>> found;
  for (const auto& [name, json] : arguments_) {
    const auto value = parse_number<double>(json.starts_with('"') ? json.substr(1, json.size() - 2) : json);
    if (value && std::isfinite(*value)) found.emplace_back(name, *value);
  }
  return found;
}

std::string Arguments::text(std::string_view name) const {
  const auto found = std::ranges::find(arguments_, name, &Argument::name);
  if (found == arguments_.end()) return "";
  return found->json.starts_with('"') ? std::string(json::text(json::parse(found->json))) : found->json;
}

}  // namespace runboard::profile
