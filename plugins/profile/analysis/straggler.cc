#include "analysis/straggler.h"

#include <algorithm>

namespace runboard::profile::analysis {
namespace {

// Of a collective's longest duration: if its ends lie further apart, these are not the same collective.
constexpr double kEndTolerance = 0.25;
constexpr std::size_t kCollectivesForAVerdict = 3;
// A straggler costs the others this much of their time, and causes this much of all waiting.
constexpr double kNotableShareOfTime = 0.05;
constexpr double kDominantShareOfWaiting = 0.7;

// Each is one collective, on every rank. Where ranks differ in how many a step has, none of those can be told apart.
std::vector<Intervals> pair_up(std::span<const Collectives* const> ranks) {
  std::vector<Intervals> matches;
  for (const auto& [key, first] : *ranks.front()) {
    std::vector<const Intervals*> lists;
    for (const Collectives* rank : ranks) {
      if (const auto list = rank->find(key); list != rank->end() && list->second.size() == first.size()) {
        lists.push_back(&list->second);
      }
    }
    if (lists.size() < ranks.size()) continue;
    for (std::size_t nth = 0; nth < first.size(); ++nth) {
      Intervals& match = matches.emplace_back();
      for (const Intervals* list : lists) match.push_back((*list)[nth]);
    }
  }
  return matches;
}

void keep_those_that_end_together(std::vector<Intervals>& matches) {
  if (matches.empty()) return;
  const auto lag = [](const Intervals& match, std::size_t rank) {
    return as_micros(match[rank].end - match.front().end);
  };
  // A rank's median lag is how far its clock is ahead.
  std::vector<double> skews;
  for (std::size_t rank = 0; rank < matches.front().size(); ++rank) {
    std::vector<double> lags;
    lags.reserve(matches.size());
    for (const Intervals& match : matches) lags.push_back(lag(match, rank));
    const auto median = lags.begin() + std::ssize(lags) / 2;
    std::ranges::nth_element(lags, median);
    skews.push_back(*median);
  }
  std::erase_if(matches, [&](const Intervals& match) {
    const auto ends = std::views::iota(std::size_t{0}, match.size()) |
                      std::views::transform([&](std::size_t rank) { return lag(match, rank) - skews[rank]; });
    const auto [earliest, latest] = std::ranges::minmax(ends);
    return latest - earliest > kEndTolerance * as_micros(std::ranges::max(match, {}, &Interval::length).length());
  });
}

void charge(std::vector<Waiting::Rank>& ranks, const Intervals& match) {
  const auto last = std::ranges::min_element(match, {}, &Interval::length);
  double all_waits = 0;
  for (std::size_t rank = 0; rank < match.size(); ++rank) {
    const double wait = as_micros(match[rank].length() - last->length());
    ranks[rank].waited_us += wait;
    all_waits += wait;
  }
  // Nobody is to blame for a tie.
  if (std::ranges::count(match, last->length(), &Interval::length) > 1) return;
  Waiting::Rank& late = ranks[static_cast<std::size_t>(last - match.begin())];
  late.caused_us += all_waits / static_cast<double>(match.size() - 1);
  ++late.times_last;
}

}  // namespace

Waiting::Waiting(std::span<const Collectives* const> collectives, double span_us) : ranks(collectives.size()) {
  if (ranks.size() < 2) {
    verdict = "Only one rank has a profile of these steps.";
    return;
  }
  auto matches = pair_up(collectives);
  keep_those_that_end_together(matches);
  matched = matches.size();
  for (const Intervals& match : matches) charge(ranks, match);

  double all_waits = 0;
  for (const Rank& rank : ranks) all_waits += rank.waited_us / static_cast<double>(ranks.size() - 1);
  const auto worst = std::ranges::max_element(ranks, {}, &Rank::caused_us);
  if (std::ranges::all_of(collectives, &Collectives::empty)) {
    verdict = "These profiles have no collectives, so they do not show who waits for whom.";
  } else if (matched < kCollectivesForAVerdict) {
    verdict = "Too few collectives could be matched across the ranks to tell who waits for whom.";
  } else if (all_waits < kNotableShareOfTime * span_us) {
    verdict = "In the collectives that could be matched, the ranks wait for each other less than 5% of the time.";
  } else if (worst->caused_us < std::max(kDominantShareOfWaiting * all_waits, kNotableShareOfTime * span_us) ||
             worst->times_last < 2) {
    verdict = "The ranks wait for each other, but no one of them is regularly the cause.";
  } else {
    straggler = static_cast<std::size_t>(worst - ranks.begin());
  }
}

}  // namespace runboard::profile::analysis
