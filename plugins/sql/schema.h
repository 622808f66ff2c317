// TensorBoard's tables. docs/databases.md says what they hold.
#pragma once

#include <cstdint>
#include <string_view>

#include "runboard/detail/sqlite.h"

namespace runboard::sql {

using sqlite::Blob;
using sqlite::Database;
using sqlite::Rows;
using sqlite::SqliteError;
using sqlite::Transaction;

inline constexpr std::string_view kScalarPlugin = "scalars";
// The name of a run that is its experiment's own folder.
inline constexpr std::string_view kOwnRun = ".";
// Writers reserve rows with this step, or with none.
inline constexpr std::int64_t kPlaceholderStep = -1;

// Throws, and says what is missing, unless it has the tables that every such database has.
void check_schema(Database& database);

[[nodiscard]] bool has_table(Database& database, std::string_view name);

// Adds the tables and indexes that it lacks. Throws, having changed nothing, if it is a database of something else.
void complete_schema(Database& database);

}  // namespace runboard::sql
