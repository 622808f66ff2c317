// Creates the tables and views, and checks their version. Each function throws DatabaseError.
#pragma once

#include <cstdint>
#include <string>

#include "database.h"

namespace runboard::clickhouse {

inline constexpr std::uint32_t kSchemaVersion = 1;

// Throws unless the database has this version's tables.
void check_schema(Database& database);

// Creates what is missing, sharded by job unless `cluster` is empty. It changes nothing in a database of another
// version, or in one where a name of ours is taken.
void create_schema(Database& database, const std::string& cluster);

// Keeps each job on its shard when shards are added to the end of the cluster.
//
// ClickHouse picks a shard by the remainder of the sharding key and the shards' total weight. Ours is the last four
// digits of a job's id, and is chosen below the total weight of the day. A larger total leaves that remainder as it is.
class Shards {
 public:
  static constexpr std::uint64_t kKeys = 10'000;

  // The database must have the schema.
  explicit Shards(Database& database);

  // The id of a new job.
  [[nodiscard]] std::uint64_t place(std::uint64_t hash) const { return (hash / kKeys * kKeys) + (hash % weight_); }

 private:
  std::uint64_t weight_ = kKeys;
};

}  // namespace runboard::clickhouse
