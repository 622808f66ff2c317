#include <fmt/format.h>

#include "host/commands/commands.h"
#include "host/commands/runtime.h"
#include "host/modules/listing.h"

namespace runboard::host {

void list_plugins(const Options& options, Registry& plugins, std::span<const Setting> settings) {
  Runtime runtime(options, plugins);
  runtime.start(settings);
  runtime.load_once();
  fmt::print("{}", modules_as_text(plugins.modules(), plugins.search_path()));
}

}  // namespace runboard::host
