#include "cards.h"

#include <algorithm>
#include <map>

#include "runboard/json_reader.h"

namespace runboard::report {

std::vector<ChartPlan> cards_of(std::string_view index, const std::set<std::string_view>& wanted,
                                std::span<const std::string> usual) {
  struct Card {
    ChartPlan plan;
    std::ptrdiff_t rank = PTRDIFF_MAX;
  };
  std::map<std::string_view, Card> by_title;
  const auto parsed = json::parse(index);
  for (const auto& entry : json::items(json::member(parsed, "tags"))) {
    const auto text = [&](const char* key) { return json::text(json::member(entry, key)); };
    const auto tag = text("tag");
    if (!wanted.contains(tag)) continue;
    auto title = text("chart").empty() ? tag : text("chart");
    if (!text("family").empty()) title = text("family");

    Card& card = by_title[title];
    card.plan.title = title;
    card.plan.tags.insert(tag == title ? card.plan.tags.begin() : card.plan.tags.end(), std::string(tag));
    card.plan.is_family = !text("family").empty();
    card.plan.is_less_better = json::member(entry, "is_less_better").IsTrue();
    auto rank = std::ranges::find(usual, tag) - usual.begin();
    const bool is_result = !text("role").empty() && !json::member(entry, "is_aside").IsTrue();
    if (rank == std::ssize(usual) && text("role") == "minor") rank += 2;
    if (rank == std::ssize(usual) && !is_result) rank += 1;
    card.rank = std::min(card.rank, rank);
  }
  std::multimap<std::ptrdiff_t, ChartPlan> ranked;
  for (auto& [title, card] : by_title) ranked.emplace(card.rank, std::move(card.plan));
  std::vector<ChartPlan> plans;
  plans.reserve(ranked.size());
  for (auto& [rank, plan] : ranked) plans.push_back(std::move(plan));
  return plans;
}

}  // namespace runboard::report
