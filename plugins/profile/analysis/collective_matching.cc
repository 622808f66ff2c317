#include "analysis/collective_matching.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace runboard::profile::analysis {
namespace {

// For each collective of the first rank, the same on another rank.
using Partners = std::map<const Interval*, Interval>;

Time median_of(std::vector<Time> times) {
  if (times.empty()) return 0;
  const auto middle = times.begin() + std::ssize(times) / 2;
  std::ranges::nth_element(times, middle);
  return *middle;
}

bool end_together(Interval one, Interval other) {
  const auto [shorter, longer] = std::ranges::minmax({one.length(), other.length()});
  return std::abs(one.end - other.end) <= std::max(shorter / 4, longer / 20);
}

// `skew` is how far the other rank's clock is ahead.
Partners partners_at(Time skew, const Collectives& first, const Collectives& other) {
  Partners partners;
  for (const auto& [key, own] : first) {
    const auto found = other.find(key);
    if (found == other.end()) continue;
    std::multimap<Time, Interval> by_end;
    for (const Interval& each : found->second)
      by_end.emplace(each.end - skew, Interval{each.start - skew, each.end - skew});
    for (const Interval& each : own) {
      if (by_end.empty()) break;
      auto nearest = by_end.lower_bound(each.end);
      const auto before = nearest == by_end.begin() ? nearest : std::prev(nearest);
      if (nearest == by_end.end() || each.end - before->first < nearest->first - each.end) nearest = before;
      if (!end_together(each, nearest->second)) continue;
      partners.emplace(&each, nearest->second);
      by_end.erase(nearest);
    }
  }
  return partners;
}

// Right if the ranks run the same collectives in the same order.
Time skew_by_order(const Collectives& first, const Collectives& other) {
  std::vector<Time> lags;
  for (const auto& [key, own] : first) {
    const auto found = other.find(key);
    if (found == other.end() || found->second.size() != own.size()) continue;
    for (std::size_t nth = 0; nth < own.size(); ++nth) lags.push_back(found->second[nth].end - own[nth].end);
  }
  return median_of(std::move(lags));
}

// Tries the clocks as they are, and as the order suggests. The pairs that are found then give the exact skew.
Partners partners_of(const Collectives& first, const Collectives& other) {
  Time skew = skew_by_order(first, other);
  if (partners_at(0, first, other).size() >= partners_at(skew, first, other).size()) skew = 0;
  std::vector<Time> lags;
  for (const auto& [own, partner] : partners_at(skew, first, other)) lags.push_back(partner.end - own->end);
  return partners_at(skew + median_of(std::move(lags)), first, other);
}

}  // namespace

std::vector<Intervals> match_collectives(std::span<const Collectives* const> ranks) {
  std::map<const Interval*, Intervals> found;
  for (const Collectives* other : ranks.subspan(1)) {
    for (const auto& [own, partner] : partners_of(*ranks.front(), *other)) {
      found.try_emplace(own, Intervals{*own}).first->second.push_back(partner);
    }
  }
  std::vector<Intervals> matches;
  for (auto& [own, match] : found) {
    if (match.size() == ranks.size()) matches.push_back(std::move(match));
  }
  return matches;
}

}  // namespace runboard::profile::analysis
