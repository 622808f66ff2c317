// Sets of run ids as the page and the server exchange them: "0-57,59". Two thousand runs fit in a short address.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/text.h"

namespace runboard {

[[nodiscard]] inline std::string format_id_ranges(std::vector<std::uint64_t> ids) {
  std::ranges::sort(ids);
  std::string text;
  for (std::size_t first = 0, last = 0; first < ids.size(); first = ++last) {
    while (last + 1 < ids.size() && ids[last + 1] <= ids[last] + 1) ++last;
    if (first != 0) text += ',';
    append_number(text, ids[first]);
    if (ids[last] == ids[first]) continue;
    text += '-';
    append_number(text, ids[last]);
  }
  return text;
}

class IdRanges {
 public:
  [[nodiscard]] static std::optional<IdRanges> parse(std::string_view text) {
    IdRanges result;
    for (const auto range : split(text, ',')) {
      const auto dash = range.find('-');
      const auto first = parse_number<std::uint64_t>(range.substr(0, dash));
      const auto last = dash == std::string_view::npos ? first : parse_number<std::uint64_t>(range.substr(dash + 1));
      if (!first || !last || *last < *first) return std::nullopt;
      result.ranges_.emplace_back(*first, *last);
    }
    std::ranges::sort(result.ranges_);
    // With each end raised to the highest so far, one range decides whether an id is in, even where they overlap.
    std::uint64_t highest = 0;
    for (auto& range : result.ranges_) range.second = highest = std::max(highest, range.second);
    return result;
  }

  // Nothing if there are more than `most`.
  [[nodiscard]] std::optional<std::vector<std::uint64_t>> listed(std::size_t most) const {
    std::vector<std::uint64_t> ids;
    for (const auto& [first, last] : ranges_) {
      if (last - first >= most - ids.size()) return std::nullopt;
      for (std::uint64_t offset = 0; offset <= last - first; ++offset) ids.push_back(first + offset);
    }
    return ids;
  }

  [[nodiscard]] bool contains(std::uint64_t id) const {
    const auto after = std::ranges::upper_bound(ranges_, id, {}, &Range::first);
    return after != ranges_.begin() && id <= std::prev(after)->second;
  }

 private:
  using Range = std::pair<std::uint64_t, std::uint64_t>;
  std::vector<Range> ranges_;
};

}  // namespace runboard
