// Hyperparameters: TensorBoard's routes, and the run table with its groups.
#include "runboard/plugin.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>

#include "jobs.h"
#include "runboard/annotations.h"
#include "runboard/scalar_routes.h"
#include "table/runs_command.h"
#include "table/table_routes.h"
#include "tensorboard/download.h"
#include "tensorboard/request.h"
#include "tensorboard/session_groups.h"

namespace runboard::hparams {
namespace {

class Hparams {
 public:
  static void describe(Description<Hparams>& plugin) {
    plugin.name(kName).version("1.0").tab("HParams", 15);
    plugin.provides(kJobTableId, [](const Hparams& self) { return &self.jobs_.functions(); });
    plugin.route("GET,POST", "experiment", &Hparams::experiment);
    plugin.route("GET,POST", "session_groups", &Hparams::session_groups);
    plugin.route("GET,POST", "metric_evals", &Hparams::metric_evals);
    plugin.route("GET,POST", "download_data", &Hparams::download_data);
    plugin.get("columns", &Hparams::columns).get("table", &Hparams::table).get("groups", &Hparams::groups);
    plugin.get("runs", &Hparams::runs)
        .command(
            {.name = "runs",
             .help = "Print a row for each job, with its status, results and hyperparameters.",
             .parameters = {
                 {"format", "table (the default), json or csv."},
                 {"where", "Only the jobs that meet this condition, such as 'lr < 0.01 and status = finished'."},
                 {"sort", "A hyperparameter or a metric. With - in front, as in --sort=-acc, the highest comes first.",
                  true},
                 {"metric", "A column: a tag's last value, min(TAG) or max(TAG).", true},
                 {"group_by",
                  "A row for each value of this hyperparameter, or with all_but_seed for each configuration.", true}}});
  }

  explicit Hparams(Host host) : host_(host), jobs_(host) {}

  [[nodiscard]] bool is_active() {
    const auto snapshot = host_.snapshot();
    const bool has_same_catalog = snapshot.catalog_version() <= checked_version_;
    if (has_hparams_ && has_same_catalog) return true;
    // Until there are some, only the jobs that have changed can have the first.
    const auto since = has_hparams_ ? 0 : checked_version_.load();
    const bool is_logged = !snapshot.series({.plugin = kName, .changed_since = since}).empty();
    // Files of settings are looked for once the logs are read.
    if (!is_logged && host_.load_state(snapshot) == LoadState::kLoading) return has_hparams_;
    has_hparams_ = is_logged || jobs_.have_settings(snapshot, since);
    checked_version_ = snapshot.version();
    return has_hparams_;
  }

 private:
  // Calls `answer(const RunTable&)`.
  auto with_table(const auto& answer) {
    const auto snapshot = host_.snapshot();
    return answer(jobs_.table(snapshot));
  }

  [[nodiscard]] Json experiment(const Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    const auto sessions = logged_sessions(snapshot);
    return experiment_json(united_experiment(snapshot, sessions), sessions);
  }

  [[nodiscard]] Json session_groups(const Request& request) const {
    const auto snapshot = host_.snapshot();
    return SessionGroups(snapshot, parse_request(request)).json();
  }

  void metric_evals(Exchange& exchange) const {
    const auto request = parse_request(exchange.request());
    const auto metric = parse_metric_name(request_field(request, "metricName"));
    const auto run = run_below(json::text(request_field(request, "sessionName")), metric.group);
    const auto snapshot = host_.snapshot();
    const auto series = snapshot.find(kScalarType, run, metric.tag);
    if (!series) throw NotFound("the run " + in_quotes(run) + " has no scalars with the tag " + in_quotes(metric.tag));
    send_json(exchange, json_array_of(snapshot, *series, samples_of(*series, host_.sample_limit()), write_scalar));
  }

  [[nodiscard]] Response download_data(const Request& request) const {
    const auto snapshot = host_.snapshot();
    return download(SessionGroups(snapshot, parse_request(request)), request.required("format"),
                    json::parse(request.param("columnsVisibility").value_or("")));
  }

  [[nodiscard]] Json columns(const Request& /*request*/) { return with_table(answer_columns); }

  [[nodiscard]] Json table(const Request& request) {
    const auto snapshot = host_.snapshot();
    const auto since = request.param("where") ? 0 : request.number<std::uint64_t>("changed_since").value_or(0);
    return answer_table(jobs_.table(snapshot, since), request);
  }

  [[nodiscard]] Json groups(const Request& request) {
    return with_table([&](const RunTable& rows) { return answer_groups(rows, request); });
  }

  [[nodiscard]] Response runs(const Request& request) {
    winsize terminal{};
    const bool is_on_terminal =
        !host_.is_serving() && ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col != 0;
    SeriousKinds serious;
    for (const JobAnnotation& finding : read_findings(host_)) {
      if (finding.is_serious()) serious[finding.attempt].insert(finding.kind);
    }
    return with_table([&](const RunTable& rows) {
      return answer_runs(rows, serious, request, is_on_terminal ? terminal.ws_col : SIZE_MAX);
    });
  }

  Host host_;
  Jobs jobs_;
  std::atomic<std::uint64_t> checked_version_ = 0;
  std::atomic<bool> has_hparams_ = false;
};

}  // namespace
}  // namespace runboard::hparams

RUNBOARD_PLUGIN(runboard::hparams::Hparams)
