// The groups of runs that sources name, such as the experiments of a TensorBoard database. Any thread may call it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "host/store/store.h"

namespace runboard::host {

struct Experiment {
  std::int64_t id;
  std::string name;
  double start_time;
  std::map<std::string, std::int64_t, std::less<>> run_ids{};  // The source's, by name.
};

class Experiments {
 public:
  using List = std::vector<Experiment>;

  void replace(Producer source, List own);
  // Source by source, and the earliest first.
  [[nodiscard]] std::shared_ptr<const List> all() const;

 private:
  mutable std::mutex mutex_;
  std::map<Producer, List> of_source_;
  std::shared_ptr<const List> all_ = std::make_shared<const List>();
};

}  // namespace runboard::host
