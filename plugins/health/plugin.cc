// The health dashboard: what went wrong in which run, found in its ordinary scalars.
#include "runboard/plugin.h"

#include <chrono>

#include "runboard/scalar_routes.h"
#include "stalls.h"

namespace runboard::health {
namespace {

void write_finding(Json& json, const Run& run, const Finding& finding) {
  json.object([&] {
    json.field("kind", finding.kind).field("run", run.name).field("tag", finding.tag).field("step", finding.step);
    json.raw(finding.details.text());
  });
}

class Health {
 public:
  static void describe(Description<Health>& plugin) {
    plugin.name("health").version("1.0").tab("Health", 12).shows(kScalarType).get("findings", &Health::findings);
  }

  explicit Health(Host host) : host_(host) {}

 private:
  struct Examined {
    std::uint64_t version = 0;
    Checkup checkup;
  };

  // Looks again only at the runs that have changed. What is done stays done, even if the client leaves.
  void catch_up(const Snapshot& snapshot, const std::vector<Run>& runs, const Exchange& exchange) {
    for (const Run& run : runs) {
      exchange.throw_if_cancelled();
      Examined& known = examined_[run.id];
      if (known.version != run.version) known = {.version = run.version, .checkup = examiner_.examine(snapshot, run)};
    }
    if (examined_.size() == runs.size()) return;
    std::erase_if(examined_, [&](const auto& known) { return std::ranges::count(runs, known.first, &Run::id) == 0; });
    examiner_.drop_removed(snapshot);
  }

  void findings(Exchange& exchange) {
    const std::scoped_lock lock(mutex_);
    const auto snapshot = host_.snapshot();
    const auto runs = snapshot.runs();
    catch_up(snapshot, runs, exchange);

    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    Json json;
    exchange.respond(json.array([&] {
      std::vector<Runner> runners;
      for (const Run& run : runs) {
        const Checkup& checkup = examined_.at(run.id).checkup;
        for (const Finding& finding : checkup.findings) write_finding(json, run, finding);
        if (checkup.progress) runners.push_back({&run, &*checkup.progress});
      }
      for (const auto& [run, stall] : find_stalls(runners, now.count())) write_finding(json, *run, stall);
    }));
  }

  Host host_;
  std::mutex mutex_;
  Examiner examiner_;
  std::map<std::uint64_t, Examined> examined_;
};

}  // namespace
}  // namespace runboard::health

RUNBOARD_PLUGIN(runboard::health::Health)
