// The events that a search, an op or a kernel lights up.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "profile.h"
#include "runboard/json.h"
#include "runboard/recent.h"
#include "timeline/layout.h"

namespace runboard::profile::timeline {

// An event must meet each part that is not empty.
struct Query {
  bool operator==(const Query&) const = default;

  std::string pattern;
  std::string op;
  std::string op_category;
  std::string kernel;
};

class Matches {
 public:
  // Throws BadRequest for a faulty pattern.
  Matches(const Layout& layout, const Query& query);

  // As places in the track's Rows::all(), ascending.
  [[nodiscard]] std::span<const Index> of_track(Index track) const { return tracks_[track]; }

 private:
  std::vector<std::vector<Index>> tracks_;
};

// Keeps the latest searches, so that a pan does not search again. Any thread may use it.
class Searches {
 public:
  explicit Searches(const Profile& profile);

  [[nodiscard]] std::shared_ptr<const Matches> find(const Query& query) const;

 private:
  const Layout& layout_;
  std::unique_ptr<Recent<const Matches>> recent_;
};

// A place in the order of matches: by start, and then by event.
using Cursor = std::pair<Time, std::int64_t>;

// How many match, how many of them come before the cursor, and the first, last, previous and next one.
[[nodiscard]] Json matches_json(const Layout& layout, const Matches& matches, Cursor cursor);

}  // namespace runboard::profile::timeline
