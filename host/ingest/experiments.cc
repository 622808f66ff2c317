#include "host/ingest/experiments.h"

#include <algorithm>
#include <tuple>

namespace runboard::host {

void Experiments::replace(Producer source, List own) {
  std::ranges::stable_sort(own, {}, [](const Experiment& one) { return std::tie(one.start_time, one.name); });
  const std::scoped_lock lock(mutex_);
  of_source_[source] = std::move(own);
  List all;
  for (const auto& [each, list] : of_source_) all.insert(all.end(), list.begin(), list.end());
  all_ = std::make_shared<const List>(std::move(all));
}

std::shared_ptr<const Experiments::List> Experiments::all() const {
  const std::scoped_lock lock(mutex_);
  return all_;
}

}  // namespace runboard::host
