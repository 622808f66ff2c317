#include "state.h"

#include <stdexcept>

#include "runboard/detail/decoded_text.h"
#include "runboard/json_reader.h"

namespace runboard::workspace {
namespace {

constexpr int kFormatVersion = 1;

auto members_of(const json::Value& value) {
  if (!value.IsObject()) throw std::runtime_error("it is not a state file of runboard's");
  return value.GetObject();
}

detail::WorkspaceEntries entries_of(const json::Value& value) {
  detail::WorkspaceEntries entries;
  for (const auto& each : members_of(value)) {
    if (!each.value.IsString())
      throw std::runtime_error("the entry \"" + std::string(json::text(each.name)) + "\" is not a text");
    entries.emplace(json::text(each.name), json::text(each.value));
  }
  return entries;
}

// Texts are joined. A view or a formula cannot be, so the one that was there gets another name.
void keep_both(detail::WorkspaceEntries& entries, std::string_view section, const std::string& key,
               const std::string& value) {
  const auto [entry, is_new] = entries.emplace(key, value);
  if (is_new || entry->second == value) return;
  if (section == "views" || section == "formulas") {
    auto other = key + " (former)";
    while (entries.contains(other)) other += '*';
    entries.emplace(other, entry->second);
    entry->second = value;
  } else {
    entry->second += (section == "notes" ? "\n\n" : ", ") + value;
  }
}

void write_entries(Json& json, const detail::WorkspaceEntries& entries) {
  json.object([&] {
    for (const auto& [key, value] : entries) json.field(key, value);
  });
}

}  // namespace

State State::parse(std::string_view text) {
  text = detail::without_byte_order_mark(text);
  if (trim(text).empty()) return {};
  rapidjson::ParseResult fault;
  const auto document = json::parse(text, &fault);
  if (fault.IsError()) throw std::runtime_error("it is not JSON, at byte " + std::to_string(fault.Offset() + 1));
  const auto& version = json::member(document, "version");
  if (!version.IsInt()) throw std::runtime_error("it is not a state file of runboard's");
  if (version.GetInt() > kFormatVersion) throw std::runtime_error("a newer runboard has written it");
  State state{.logs = {}, .same_as = entries_of(json::member(document, "same_as"))};
  for (const auto& location : members_of(json::member(document, "logs"))) {
    Sections& sections = state.logs[std::string(json::text(location.name))];
    for (const auto& section : members_of(location.value))
      sections.emplace(json::text(section.name), entries_of(section.value));
  }
  return state;
}

void write_sections(Json& json, const Sections& sections) {
  json.object([&] {
    for (const auto& [name, entries] : sections) write_entries(json.key(name), entries);
  });
}

std::string State::text() const {
  Json json;
  json.object([&] {
    write_entries(json.field("version", kFormatVersion).key("same_as"), same_as);
    json.key("logs").object([&] {
      for (const auto& [location, sections] : logs) write_sections(json.key(location), sections);
    });
  });
  return json.take() + '\n';
}

std::string State::home_of(std::string_view location) const {
  const auto other = same_as.find(location);
  return other != same_as.end() ? other->second : std::string(location);
}

const Sections& State::sections_of(std::string_view location) const {
  static const Sections kNone;
  const auto found = logs.find(home_of(location));
  return found != logs.end() ? found->second : kNone;
}

void State::set(std::string_view location, std::string_view section, std::string_view key, std::string_view value) {
  const auto home = home_of(location);
  Sections& sections = logs[home];
  auto& entries = sections[std::string(section)];
  entries[std::string(key)] = value;
  if (value.empty()) entries.erase(std::string(key));
  if (entries.empty()) sections.erase(std::string(section));
  if (sections.empty()) logs.erase(home);
}

void State::reconnect(std::string_view location, std::string_view former) {
  const auto old_home = home_of(location);
  const auto new_home = home_of(former);
  if (old_home == new_home) return;
  for (const auto& [section, entries] : sections_of(old_home)) {
    for (const auto& [key, value] : entries) keep_both(logs[new_home][section], section, key, value);
  }
  logs.erase(old_home);
  for (auto& [each, home] : same_as) {
    if (home == old_home) home = new_home;
  }
  same_as[old_home] = new_home;
}

}  // namespace runboard::workspace
