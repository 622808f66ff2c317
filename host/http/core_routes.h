// The routes under /data/ that belong to no plugin: TensorBoard's, and the page's long poll.
#pragma once

#include <string>
#include <string_view>

#include "host/base/scheduler.h"
#include "host/flags/options.h"
#include "host/http/experiment_routes.h"
#include "host/modules/registry.h"
#include "host/store/store.h"
#include "runboard/http.h"

namespace runboard::host {

class CoreRoutes {
 public:
  using Handler = void (CoreRoutes::*)(Exchange&) const;

  // `location` tells the user where the runs come from.
  CoreRoutes(const Services& services, const Registry& plugins, std::string location);

  // Turns TensorBoard's other ways to address a route into the plain one.
  void normalize(std::string_view& path, Parameters& parameters) const { experiments_.resolve(path, parameters); }

  // Null if `path` is no core route.
  [[nodiscard]] static Handler find(std::string_view path);

 private:
  void runs(Exchange& exchange) const;
  void experiments(Exchange& exchange) const;
  void experiment_runs(Exchange& exchange) const;
  void environment(Exchange& exchange) const;
  void logdir(Exchange& exchange) const;
  void plugins_listing(Exchange& exchange) const;
  void modules(Exchange& exchange) const;
  void annotations(Exchange& exchange) const;
  void changes(Exchange& exchange) const;

  [[nodiscard]] Json changes_since(std::uint64_t version) const;

  const Options* options_;
  const Store* store_;
  const Registry* plugins_;
  Scheduler* scheduler_;
  AnnotationStore* annotations_;
  ExperimentRoutes experiments_;
  std::string location_;
  std::string instance_;  // Tells a page that the server was restarted, and that ids and versions start anew.
};

}  // namespace runboard::host
