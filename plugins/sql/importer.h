// Copies the log directories' runs into a database. It keeps no record of how far it got but the rows themselves, so
// after a crash it goes on from what is there. Belongs to one thread at a time.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "runboard/host.h"
#include "schema.h"

namespace runboard::sql {

class Importer {
 public:
  // Makes the database if there is none. Throws std::runtime_error, having changed nothing, if the file is another.
  Importer(Host host, const std::string& path);
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  ~Importer();

  // Writes what is new in the logs. It warns of what fails, and takes that up again at the next call.
  void catch_up();

 private:
  // The points that the database is known to have of a series.
  struct Written {
    std::uint64_t epoch = 0;
    std::uint64_t count = 0;
  };

  // These return whether nothing is left to try again.
  bool import_attempt(const Snapshot& snapshot, const Attempt& attempt);
  bool import_series(std::int64_t run_id, const Series& series);

  void erase_superseded(std::int64_t tag_id, const Series& series);
  [[nodiscard]] bool is_of_another_job(std::int64_t tag_id, const Series& series);
  void set_aside(std::int64_t tag_id, const Series& series);
  // Throws OutOfReach.
  void write_point(std::int64_t tag_id, const Series& series, const Point& point);
  void warn_once(const std::string& message);
  // Commits, once enough has been done.
  void pace(std::size_t bytes);

  // These find the row, or add it.
  [[nodiscard]] std::int64_t user_id();
  [[nodiscard]] std::int64_t experiment_id(std::string_view name, double start_time);
  [[nodiscard]] std::int64_t run_id(const Attempt& attempt);
  [[nodiscard]] std::int64_t tag_id(std::int64_t run_id, const Series& series);
  [[nodiscard]] std::int64_t new_id();

  Host host_;
  Database database_;
  std::uint64_t imported_version_ = 0;
  std::map<std::int64_t, Written> written_;  // By tag id.
  std::size_t uncommitted_bytes_ = 0;
  std::set<std::string> warnings_;
};

}  // namespace runboard::sql
