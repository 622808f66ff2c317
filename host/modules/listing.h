// Describes the modules to the page and to the user.
#pragma once

#include <span>
#include <string_view>

#include "host/modules/module.h"
#include "runboard/json.h"

namespace runboard::host {

// TensorBoard's /data/plugins_listing, with what our shell needs under the key "runboard".
[[nodiscard]] Json list_running_plugins(std::span<const ModuleRef> modules, std::string_view path_prefix);

// Every module with its state, for /data/modules and for `runboard plugins list`.
[[nodiscard]] Json modules_as_json(std::span<const ModuleRef> modules, const SearchPath& search_path);
[[nodiscard]] std::string modules_as_text(std::span<const ModuleRef> modules, const SearchPath& search_path);

}  // namespace runboard::host
