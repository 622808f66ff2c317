// The columns of TensorBoard's routes.
#pragma once

#include "settings/logged.h"

namespace runboard::hparams {

// The union of what all runs declare, and of every hyperparameter that a session has. If no run declares metrics, they
// are all the scalars of the sessions.
[[nodiscard]] Experiment united_experiment(const Snapshot& snapshot, const Sessions& sessions);

void write_metric_name(Json& json, const MetricName& name);
[[nodiscard]] Json experiment_json(const Experiment& experiment, const Sessions& sessions);

}  // namespace runboard::hparams
