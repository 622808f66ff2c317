// The profile dashboard: one profiler for TensorFlow, JAX and PyTorch.
#include <functional>

#include "analysis/analysis.h"
#include "capture/capture_route.h"
#include "capture/remote_analysis.h"
#include "data_routes.h"
#include "hlo/routes.h"
#include "listing_routes.h"
#include "profiles.h"
#include "runboard/plugin.h"
#include "timeline/routes.h"
#include "tools.h"

namespace runboard::profile {
namespace {

constexpr Flag<std::int64_t> kMemoryBytes{
    .name = "profile_memory_bytes", .default_value = "4294967296", .help = "The memory for parsed profiles."};

std::size_t memory_budget(const Host& host) {
  if (host.flag(kMemoryBytes) < 1) throw FlagError(kMemoryBytes, "must be at least 1");
  return static_cast<std::size_t>(host.flag(kMemoryBytes));
}

class Profiler {
 public:
  static void describe(Description<Profiler>& plugin) {
    plugin.name("profile").version("1.0").tab("Profile", 300).without_run_list();
    plugin.flag(kMemoryBytes).flag(kMasterChannel).flag(kAllowedAddresses);
    plugin.get("tools", listed(&Listing::tools)).get("runs", listed(&Listing::runs));
    plugin.get("run_tools", listed(&Listing::run_tools)).get("hosts", listed(&Listing::hosts));
    plugin.get("data", &Profiler::tool_data);
    plugin.action("GET,POST", "capture_profile", [](Profiler& self, Exchange& call) { self.capture_.answer(call); });

    plugin.get("catalog", listed(&Listing::catalog)).get("about", on_profiles(about));
    plugin.get("timeline/*", on_profiles(timeline::answer)).get("analysis/*", on_profiles(analysis::answer));
    plugin.get("hlo/*", on_profiles(hlo::answer));
  }

  explicit Profiler(Host host) : Profiler(host, allowed_addresses(host)) {}

  [[nodiscard]] bool is_active() { return profiles_.scanner().has_runs(); }
  void stop() { capture_.stop(); }

 private:
  using Handler = std::function<Response(Profiler&, const Request&)>;

  Profiler(Host host, std::vector<std::string> allowed)
      : remote_(host), profiles_(host, memory_budget(host)), capture_(host, std::move(allowed), profiles_.scanner()) {}

  static Handler listed(Json (Listing::*route)(const Request&) const) {
    return [route](Profiler& self, const Request& request) {
      return (Listing(self.profiles_.scanner().recent(), self.remote_.is_offered()).*route)(request);
    };
  }

  // For the page's routes, which never wait for a trace.
  static Handler on_profiles(Response (*route)(Profiles&, const Request&)) {
    return [route](Profiler& self, const Request& request) { return route(self.profiles_, request); };
  }

  void tool_data(Exchange& exchange) {
    const Request& request = exchange.request();
    if (request.required("tag") != kRemoteViewer) return data(profiles_, exchange);
    const auto catalog = profiles_.catalog();
    exchange.respond(remote_.trace(catalog->run(request.required("run")), request.required("host"), request));
  }

  RemoteAnalysis remote_;
  Profiles profiles_;  // After all that can refuse a flag, since it starts work in the background.
  CaptureRoute capture_;
};

}  // namespace
}  // namespace runboard::profile

RUNBOARD_PLUGIN(runboard::profile::Profiler)
