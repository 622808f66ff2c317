// What people have added in the page, as the plugin workspace keeps it for other plugins.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runboard/host.h"
#include "runboard/interop.h"

namespace runboard::detail {

inline constexpr const char* kWorkspaceId = "runboard.workspace/1";

struct WorkspaceFunctions {
  void* self;
  // The entries of a section, such as "formulas", for the logs that are shown. A change to them is announced.
  runboard_status (*section)(void* self, runboard_str name,
                             runboard_status (*visit)(void* context, const runboard_pair* entry), void* context,
                             runboard_error* error);
};

using WorkspaceEntries = std::map<std::string, std::string, std::less<>>;

// Empty if that plugin is not running, or its file cannot be read.
[[nodiscard]] inline WorkspaceEntries workspace_section(const Host& host, std::string_view section) {
  WorkspaceEntries entries;
  const auto* table = host.find<WorkspaceFunctions>(kWorkspaceId);
  if (table == nullptr) return entries;
  Visitor visitor([&](const runboard_pair* entry) { entries.emplace(view(entry->name), view(entry->value)); });
  runboard_error unread{};
  table->section(table->self, str(section), &decltype(visitor)::call, &visitor, &unread);
  visitor.rethrow();
  return entries;
}

}  // namespace runboard::detail
