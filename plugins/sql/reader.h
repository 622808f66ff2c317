// Follows a database, and tells the host what is new in it. It never writes.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "runboard/data.h"
#include "runboard/path.h"
#include "runboard/source.h"
#include "schema.h"

namespace runboard::sql {

class Reader {
 public:
  // Throws std::runtime_error unless it is such a database.
  explicit Reader(std::string path);

  // As in Source.
  bool update(const Sink& sink);
  [[nodiscard]] Tensor load(std::int64_t series_id, const Point& point);

 private:
  // Enough of what a tag has given to tell later whether it has only grown. All but `ending` is in the index.
  struct Checkpoint {
    bool operator==(const Checkpoint&) const = default;

    std::uint64_t metadata_hash = 0;
    std::int64_t count = 0;
    std::int64_t row_sum = 0;
    std::int64_t last_step = 0;
    std::uint64_t ending_hash = 0;  // Of its last row, since a row that is deleted leaves its id to the next.
  };

  struct Tag {
    Checkpoint checkpoint;
    std::uint64_t content_hash = 0;  // Of the rows that it has given.
    bool is_rechecked = false;       // Since the database last changed.
    std::set<std::int64_t> bad_rows;
  };

  using Tags = std::map<std::int64_t, Tag>;

  void reopen_if_replaced();
  [[nodiscard]] bool forget_edited_tags();
  void add_experiments(const Sink& sink);
  void add_runs(const Sink& sink, Tags& before);
  void add_tags(const Sink& sink, std::int64_t run_id, Tags& before);
  void add_points(const Sink& sink, const runboard_source_series& series, Tag& tag);
  void add_graph(const Sink& sink, std::int64_t run_id, Tags& before);
  [[nodiscard]] Checkpoint as_it_is_now(std::int64_t tag_id, std::uint64_t metadata_hash, std::int64_t last_step);
  [[nodiscard]] Rows rows_between(std::int64_t tag_id, std::int64_t first_step, std::int64_t last_step);
  [[nodiscard]] std::uint64_t hash_of_row(std::int64_t tag_id, std::int64_t step);
  [[nodiscard]] std::string description_of(std::int64_t tag_id);

  std::string path_;

  // These belong to the thread that updates.
  FileStamp stamp_;
  Database database_;
  std::optional<std::int64_t> data_version_;
  bool has_descriptions_ = false;
  Tags tags_;
  std::int64_t last_rechecked_ = 0;

  std::mutex loading_;
  std::optional<Database> for_loading_;
};

}  // namespace runboard::sql
