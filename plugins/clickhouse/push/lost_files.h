// The points that only the database has, gathered into the files that they came from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "push/comparison.h"

namespace runboard::clickhouse {

struct LostFile {
  FileTuple facts;
  std::int32_t precedence;
  std::uint32_t attempt;                            // That it has in the database.
  std::int32_t placement = RUNBOARD_JOINS_ATTEMPT;  // See runboard_lost_file.
  bool is_whole = true;                             // The logs have no earlier copy of it.
  std::vector<Remainder> remainders{};
};

[[nodiscard]] std::vector<LostFile> lost_files_of(const LoggedJob& logged, const PushedJob& pushed,
                                                  std::vector<Remainder> remainders);

// Has the host work out the job with these files among its own. It fetches their points, and leaves them empty.
// `earlier` is null, or a result for an earlier state of the job, whose lost files are kept.
[[nodiscard]] LoggedJob with_lost_files(const Host& host, Database& database, const LoggedJob& logged,
                                        std::span<LostFile> files, const LoggedJob* earlier = nullptr);

}  // namespace runboard::clickhouse
