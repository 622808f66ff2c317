// Joins the runs that frameworks and trackers make for one training into a job, and tells what lies in a job's folders.
#include "runboard/plugin.h"

#include "job_files.h"
#include "rules.h"
#include "runboard/grouper.h"

namespace runboard::jobs {
namespace {

class Jobs : public Grouper {
 public:
  static void describe(Description<Jobs>& plugin) {
    plugin.name("jobs").version("1.0").get("files", &Jobs::files).get("console", &Jobs::console);
  }

  explicit Jobs(Host host) : host_(host) {}

  [[nodiscard]] static bool is_active() { return true; }
  [[nodiscard]] Grouper* grouper() { return this; }

  [[nodiscard]] std::vector<Membership> group(std::span<const Facts> runs) override {
    const auto snapshot = host_.snapshot();
    Plan plan(runs, snapshot);
    name_tracked_runs(plan);
    join_layouts(plan);
    join_format_copies(plan);
    return std::move(plan).memberships();
  }

 private:
  [[nodiscard]] Json files(const Request& request) const { return list_files(host_, request.required("job")); }

  [[nodiscard]] Json console(const Request& request) const {
    return read_console(host_, request.required("job"), request.param("source").value_or(""));
  }

  Host host_;
};

}  // namespace
}  // namespace runboard::jobs

RUNBOARD_PLUGIN(runboard::jobs::Jobs)
