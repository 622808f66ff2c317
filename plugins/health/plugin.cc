// The health dashboard: what went wrong in which run, found in its ordinary scalars.
#include "runboard/plugin.h"

#include <chrono>
#include <set>

#include "runboard/scalar_routes.h"
#include "stalls.h"

namespace runboard::health {
namespace {

void write_finding(Json& json, const Attempt& attempt, const Finding& finding) {
  json.object([&] {
    json.field("kind", finding.kind).field("run", attempt.run.name).field("attempt", attempt.number);
    // What went wrong before the script was run again has been dealt with.
    json.field("severity", finding.is_serious && attempt.is_latest() ? "serious" : "notice");
    json.field("tag", finding.tag).field("step", finding.step);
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

  // Looks again only at the attempts that have changed. What is done stays done, even if the client leaves.
  void catch_up(const Snapshot& snapshot, const std::vector<Attempt>& attempts, const Exchange& exchange) {
    std::set<std::uint64_t> ids;
    for (const Attempt& attempt : attempts) {
      exchange.throw_if_cancelled();
      ids.insert(attempt.id);
      Examined& known = examined_[attempt.id];
      const auto version = attempt.is_latest() ? attempt.run.version : attempt.version;
      if (known.version != version) known = {.version = version, .checkup = examiner_.examine(snapshot, attempt)};
    }
    if (std::erase_if(examined_, [&](const auto& known) { return !ids.contains(known.first); }) > 0) {
      examiner_.drop_removed(snapshot);
    }
  }

  void findings(Exchange& exchange) {
    const std::scoped_lock lock(mutex_);
    const auto snapshot = host_.snapshot();
    const auto attempts = snapshot.attempts();
    catch_up(snapshot, attempts, exchange);

    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    Json json;
    exchange.respond(json.array([&] {
      std::vector<Runner> runners;
      for (const Attempt& attempt : attempts) {
        const Checkup& checkup = examined_.at(attempt.id).checkup;
        for (const Finding& finding : checkup.findings) write_finding(json, attempt, finding);
        if (checkup.progress) runners.push_back({&attempt, &*checkup.progress});
      }
      for (const auto& [attempt, stall] : find_stalls(runners, now.count())) write_finding(json, *attempt, stall);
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
