// Joins the runs that frameworks and trackers make for one training into a job.
#include "runboard/plugin.h"

#include "rules.h"
#include "runboard/grouper.h"

namespace runboard::jobs {
namespace {

class Jobs : public Grouper {
 public:
  static void describe(Description<Jobs>& plugin) { plugin.name("jobs").version("1.0"); }

  explicit Jobs(Host host) : host_(host) {}

  [[nodiscard]] Grouper* grouper() { return this; }

  [[nodiscard]] std::vector<Membership> group(std::span<const Facts> runs) override {
    const auto snapshot = host_.snapshot();
    Plan plan(runs, snapshot);
    name_tracked_runs(plan);
    join_layouts(plan);
    join_twins(plan);
    return std::move(plan).memberships();
  }

 private:
  Host host_;
};

}  // namespace
}  // namespace runboard::jobs

RUNBOARD_PLUGIN(runboard::jobs::Jobs)
