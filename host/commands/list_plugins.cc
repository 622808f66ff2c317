#include <fmt/format.h>

#include <thread>

#include "host/commands/commands.h"
#include "host/commands/runtime.h"
#include "host/ingest/loader.h"
#include "host/modules/listing.h"

namespace runboard::host {

void list_plugins(const Options& options, Registry& plugins, std::span<const Setting> settings) {
  Runtime runtime(options, plugins);
  const Services services = runtime.services();
  plugins.start(settings, services);
  const Loader loader(options.roots, {}, *services.store);
  while (services.store->snapshot()->progress) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  fmt::print("{}", modules_as_text(plugins.modules(), plugins.search_path()));
}

}  // namespace runboard::host
