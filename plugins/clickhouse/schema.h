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

}  // namespace runboard::clickhouse
