// What went wrong in which job, found in its ordinary scalars: as annotations, as a tab, and as `runboard check`.
#include "runboard/plugin.h"

#include <algorithm>
#include <set>
#include <span>

#include "checkup.h"
#include "runboard/detail/console.h"
#include "runboard/scalar_routes.h"

namespace runboard::health {
namespace {

Json findings_as_json(std::span<const JobAnnotation> findings) {
  Json json;
  return json.array([&] {
    for (const JobAnnotation& finding : findings) json.object([&] { finding.write(json); });
  });
}

// The serious ones come last, where a terminal shows them.
std::string findings_as_text(std::vector<JobAnnotation> findings, std::size_t job_count) {
  std::ranges::stable_sort(findings, {}, &JobAnnotation::severity);
  std::string text;
  std::set<std::string_view> affected;
  for (const JobAnnotation& finding : findings) {
    text += detail::line_of(finding);
    if (finding.is_serious()) affected.insert(finding.job);
  }
  const auto jobs = detail::count_of(job_count, "job");
  if (affected.empty()) return text + "Nothing serious in " + jobs + ".\n";
  return text + "Serious findings in " + std::to_string(affected.size()) + " of " + jobs + ".\n";
}

class Health {
 public:
  static void describe(Description<Health>& plugin) {
    plugin.name("health").version("1.0").tab("Health", 12).shows(kScalarType).get("findings", &Health::findings);
    plugin.needs(RUNBOARD_ANNOTATIONS_ID).uses(kJobTableId);
    plugin.program({.name = "check",
                    .help = "List what went wrong, and exit with 3 if anything is serious.",
                    .parameters = {{"format", "text, which is the default, or json."}}},
                   &Health::check);
  }

  explicit Health(Host host) : host_(host), examiner_(host) {}

  [[nodiscard]] Annotator* annotator() { return &examiner_; }

 private:
  void findings(Exchange& exchange) const {
    exchange.respond(findings_as_json(read_findings(host_, [&] { return exchange.is_cancelled(); })));
  }

  [[nodiscard]] int check(const Request& request) const {
    const bool as_json = detail::wants_json(request);
    const auto snapshot = host_.snapshot();
    const auto job_count = std::ranges::count_if(snapshot.attempts(), &Attempt::is_latest);
    // A script would take a wrong path for a clean bill of health.
    if (job_count == 0) throw std::runtime_error("there are no logs to check in the log directory");
    const auto found = read_findings(host_);
    detail::print(as_json ? findings_as_json(found).take() + '\n'
                          : findings_as_text(found, static_cast<std::size_t>(job_count)));
    return std::ranges::any_of(found, &JobAnnotation::is_serious) ? detail::kExitCodeIfSerious : 0;
  }

  Host host_;
  Examiner examiner_;
};

}  // namespace
}  // namespace runboard::health

RUNBOARD_PLUGIN(runboard::health::Health)
