#include "host/store/lost_files.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace runboard::host {

bool is_pinned(const FileRef& file) {
  const auto& restored = file->restored;
  return restored && restored->placement != RUNBOARD_BY_ITS_POINTS;
}

void add_pinned_files(std::vector<AttemptFiles>& attempts, std::span<const FileRef> files) {
  std::map<std::size_t, AttemptFiles> forming;
  std::map<std::size_t, AttemptFiles> joining;
  for (const FileRef& file : files) {
    const auto& restored = file->restored;
    if (!restored || !is_pinned(file)) continue;
    (restored->placement == RUNBOARD_FORMS_ATTEMPT ? forming : joining)[restored->attempt].push_back(file);
  }
  for (const auto& [number, own] : forming) {
    const auto before = static_cast<std::ptrdiff_t>(std::min(number - 1, attempts.size()));
    attempts.insert(attempts.begin() + before, own);
  }
  for (const auto& [number, own] : joining) {
    AttemptFiles& attempt = attempts[std::min(number, attempts.size()) - 1];
    for (const FileRef& file : std::views::reverse(own)) insert_supplement(attempt, *file);
  }
}

}  // namespace runboard::host
