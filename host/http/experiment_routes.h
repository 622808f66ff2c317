// All that HTTP knows of experiments: TensorBoard's two listings, its prefix /experiment/ID, and its parameter.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "host/http/parameters.h"
#include "host/ingest/experiments.h"
#include "runboard/http.h"

namespace runboard::host {

// Its methods throw NotFound for an unknown experiment, unless there are none at all.
class ExperimentRoutes {
 public:
  ExperimentRoutes(const Experiments& experiments, const Store& store) : experiments_(&experiments), store_(&store) {}

  // Takes the prefix off the path, and gives the runs that are named within an experiment their full names. So no
  // other route need know of experiments. Throws NotFound for a run of another experiment.
  void resolve(std::string_view& path, Parameters& parameters) const;

  // Those of the request's experiment, or else all. The earliest comes first.
  [[nodiscard]] std::vector<const StoredRun*> runs_of(const Request& request, const StoreSnapshot& snapshot) const;

  [[nodiscard]] Json list() const;
  [[nodiscard]] Json list_runs(const Request& request) const;

 private:
  [[nodiscard]] std::shared_ptr<const Experiment> find(std::string_view id) const;

  const Experiments* experiments_;
  const Store* store_;
};

}  // namespace runboard::host
