// What the server knows of the database's jobs. One thread updates it, and any may ask.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "range_query.h"
#include "runboard/on_demand_source.h"

namespace runboard::clickhouse {

class Catalog {
 public:
  explicit Catalog(Database& database) : database_(&database) {}

  void update(const JobSink& sink);

  // Throws OutOfReach if it has gone.
  [[nodiscard]] SeriesRef series(std::uint64_t id) const;
  // Those of a job, and then of the jobs that follow it by name. That is the order in which most readers go.
  [[nodiscard]] std::vector<SeriesRef> series_from(std::uint64_t job_id, std::size_t most) const;

 private:
  struct Job {
    std::uint64_t id = 0;
    std::uint64_t revision = 0;
    std::vector<SeriesRef> series{};
  };

  using Jobs = std::map<std::string, Job>;  // By the name that is shown.

  [[nodiscard]] Jobs list_jobs();
  void load(const Jobs& some, const JobSink& sink);
  void put(const std::string& name, const JobRow& job, std::vector<SeriesRow> series, const JobSink& sink);
  // These two need the lock.
  void forget(const std::string& name);
  void remember(const std::string& name, Job job);

  Database* database_;
  std::string digest_;  // Of all jobs' revisions, at the last whole update.
  mutable std::mutex mutex_;
  Jobs jobs_;
  std::unordered_map<std::uint64_t, std::string> names_;
  std::unordered_map<std::uint64_t, SeriesRef> series_;
};

}  // namespace runboard::clickhouse
