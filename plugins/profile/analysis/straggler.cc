#include "analysis/straggler.h"

#include <algorithm>

namespace runboard::profile::analysis {
namespace {

constexpr std::size_t kCollectivesForAVerdict = 3;
// A straggler costs the others this much of their time, and causes this much of all waiting.
constexpr double kNotableShareOfTime = 0.05;
constexpr double kDominantShareOfWaiting = 0.7;

std::size_t count_of(const Collectives& collectives) {
  std::size_t count = 0;
  for (const auto& [key, list] : collectives) count += list.size();
  return count;
}

void charge(std::vector<Waiting::Rank>& ranks, const Intervals& match) {
  const auto last = std::ranges::max_element(match, {}, &Interval::start);
  double all_waits = 0;
  for (std::size_t rank = 0; rank < match.size(); ++rank) {
    const double wait = as_micros(std::min(last->start, match[rank].end) - match[rank].start);
    ranks[rank].waited_us += wait;
    all_waits += wait;
  }
  // Nobody is to blame for a tie.
  if (std::ranges::count(match, last->start, &Interval::start) > 1) return;
  Waiting::Rank& late = ranks[static_cast<std::size_t>(last - match.begin())];
  late.caused_us += all_waits / static_cast<double>(match.size() - 1);
  late.after_last_us += as_micros(last->length());
  ++late.times_last;
}

}  // namespace

Waiting::Waiting(std::span<const Collectives* const> collectives, double span_us, bool has_all_ranks)
    : ranks(collectives.size()) {
  if (ranks.size() < 2) {
    verdict = "Only one rank has a profile of these steps.";
    return;
  }
  const auto matches = match_collectives(collectives);
  std::size_t most = 0;
  for (const Collectives* rank : collectives) most = std::max(most, count_of(*rank));
  matched = matches.size();
  for (const Intervals& match : matches) charge(ranks, match);

  double all_waits = 0;
  for (const Rank& rank : ranks) all_waits += rank.waited_us / static_cast<double>(ranks.size() - 1);
  const auto worst = std::ranges::max_element(ranks, {}, &Rank::caused_us);
  if (most == 0) {
    verdict = "These profiles have no collectives, so they do not show who waits for whom.";
  } else if (matched < kCollectivesForAVerdict || 2 * matched <= most) {
    verdict = "Of " + std::to_string(most) + " collectives, " + std::to_string(matched) +
              " end together on these ranks, which is too few to tell who waits for whom.";
  } else if (all_waits < kNotableShareOfTime * span_us) {
    verdict = "In the collectives that could be matched, the ranks wait for each other less than 5% of the time.";
  } else if (worst->caused_us < std::max(kDominantShareOfWaiting * all_waits, kNotableShareOfTime * span_us) ||
             worst->times_last < 2) {
    verdict = "The ranks wait for each other, but no one of them is regularly the cause.";
  } else if (!has_all_ranks && worst->after_last_us > worst->caused_us) {
    verdict = "The collectives go on long after the last of these ranks has joined, so the cause may be another rank.";
  } else {
    straggler = static_cast<std::size_t>(worst - ranks.begin());
  }
}

}  // namespace runboard::profile::analysis
