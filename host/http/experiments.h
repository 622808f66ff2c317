// The experiments of a plugin's source: TensorBoard's two listings, and its parameter "experiment".
#pragma once

#include <string_view>

#include "host/http/parameters.h"
#include "host/store/store.h"

namespace runboard::host {

// Null if the id is empty, or there are no experiments at all. Throws NotFound for an unknown one.
[[nodiscard]] const Experiment* find_experiment(const StoreSnapshot& snapshot, std::string_view id);

// Gives the runs that a request names within an experiment their full names, so that no dashboard need know of
// experiments. `id_in_path` counts if the parameter is absent. Throws NotFound for a run of another experiment.
void qualify_runs(Parameters& parameters, std::string_view id_in_path, const Store& store);

[[nodiscard]] Json list_experiments(const StoreSnapshot& snapshot);
[[nodiscard]] Json list_experiment_runs(const StoreSnapshot& snapshot, std::string_view id);

}  // namespace runboard::host
