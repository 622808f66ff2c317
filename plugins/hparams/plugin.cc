// Hyperparameters: TensorBoard's routes, and the run table with its groups.
#include "runboard/plugin.h"

#include "download.h"
#include "request.h"
#include "runboard/scalar_routes.h"
#include "session_groups.h"
#include "table_routes.h"

namespace runboard::hparams {
namespace {

class Hparams {
 public:
  static void describe(Description<Hparams>& plugin) {
    plugin.name(kName).version("1.0").tab("HParams", 15);
    plugin.route("GET,POST", "experiment", &Hparams::experiment);
    plugin.route("GET,POST", "session_groups", &Hparams::session_groups);
    plugin.route("GET,POST", "metric_evals", &Hparams::metric_evals);
    plugin.route("GET,POST", "download_data", &Hparams::download_data);
    plugin.get("columns", &Hparams::columns).get("table", &Hparams::table).get("groups", &Hparams::groups);
  }

  explicit Hparams(Host host) : host_(host) {}

 private:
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

  [[nodiscard]] Json columns(const Request& /*request*/) const { return answer_columns(host_.snapshot()); }
  [[nodiscard]] Json table(const Request& request) const { return answer_table(host_.snapshot(), request); }
  [[nodiscard]] Json groups(const Request& request) const { return answer_groups(host_.snapshot(), request); }

  Host host_;
};

}  // namespace
}  // namespace runboard::hparams

RUNBOARD_PLUGIN(runboard::hparams::Hparams)
