// All that people have added, for any number of log directories. docs/workspace.md describes the file.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runboard/detail/workspace_table.h"
#include "runboard/json.h"

namespace runboard::workspace {

using Sections = std::map<std::string, detail::WorkspaceEntries, std::less<>>;

struct State {
  // Throws std::runtime_error, which says what is wrong with the text.
  [[nodiscard]] static State parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  // The location under which the notes of this one are kept.
  [[nodiscard]] std::string home_of(std::string_view location) const;
  [[nodiscard]] const Sections& sections_of(std::string_view location) const;

  // An empty value removes the entry.
  void set(std::string_view location, std::string_view section, std::string_view key, std::string_view value);
  // From now on the two share their notes. Where both have an entry, neither is lost.
  void reconnect(std::string_view location, std::string_view former);

  std::map<std::string, Sections, std::less<>> logs;
  detail::WorkspaceEntries same_as;
};

void write_sections(Json& json, const Sections& sections);

}  // namespace runboard::workspace
