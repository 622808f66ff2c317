// Describes the modules to the page.
#pragma once

#include <span>
#include <string_view>

#include "host/modules/module.h"
#include "runboard/json.h"

namespace runboard::host {

// TensorBoard's /data/plugins_listing, with what our shell needs under the key "runboard".
[[nodiscard]] Json list_running_plugins(std::span<const ModuleRef> modules, std::string_view path_prefix);

}  // namespace runboard::host
