#include "index.h"

#include <algorithm>
#include <map>

#include "runboard/detail/tag_meaning.h"
#include "runboard/scalar_routes.h"
#include "runboard/tag_routes.h"

namespace runboard::scalars {
namespace {

constexpr std::size_t kLeastMembers = 4;
constexpr std::size_t kMostDigits = 15;
constexpr std::string_view kDigits = "0123456789";

// For each whole number in the tag, the tag with "*" in its place.
std::vector<std::string> possible_families(std::string_view tag) {
  // Neither a part of a number such as 0.75, nor the k of recall@k or top_k, which are results of their own.
  static const RE2 kNotBefore(R"((?i)(\d\.|@|top[_-]?)$)");
  static const RE2 kNotAfter(R"(^\.\d)");
  std::vector<std::string> families;
  for (auto start = tag.find_first_of(kDigits); start != std::string_view::npos;) {
    const auto end = std::min(tag.find_first_not_of(kDigits, start), tag.size());
    const auto prefix = tag.substr(0, start);
    const auto suffix = tag.substr(end);
    if (end - start <= kMostDigits && !detail::has_match(prefix, kNotBefore) && !detail::has_match(suffix, kNotAfter))
      families.push_back(std::string(prefix) + '*' + std::string(suffix));
    start = tag.find_first_of(kDigits, end);
  }
  return families;
}

// By tag. One with several numbers joins its largest family.
std::map<std::string_view, std::string> families_of(std::span<const std::string_view> tags) {
  std::map<std::string, std::vector<std::string_view>> members;
  for (const auto tag : tags) {
    for (std::string& family : possible_families(tag)) members[std::move(family)].push_back(tag);
  }
  std::vector<std::pair<std::string, std::vector<std::string_view>>> candidates(members.begin(), members.end());
  std::ranges::stable_sort(candidates, std::greater{}, [](const auto& each) { return each.second.size(); });
  std::map<std::string_view, std::string> families;
  const auto is_taken = [&](std::string_view tag) { return families.contains(tag); };
  for (const auto& [family, its_tags] : candidates) {
    if (its_tags.size() < kLeastMembers || std::ranges::any_of(its_tags, is_taken)) continue;
    for (const auto tag : its_tags) families.emplace(tag, family);
  }
  return families;
}

}  // namespace

Json answer_index(const Snapshot& snapshot) {
  const TagIndex index(snapshot, kScalarType);
  const auto families = families_of(index.names_alone_on_a_chart());
  return index.json([&](Json& json, std::string_view tag) {
    const detail::TagMeaning meaning(tag);
    if (meaning.role != detail::TagMeaning::Role::kPlain) json.field("role", meaning.role_name());
    if (meaning.is_held_out) json.field("is_held_out", true);
    if (meaning.is_aside) json.field("is_aside", true);
    if (meaning.is_less_better) json.field("is_less_better", true);
    if (const auto family = families.find(tag); family != families.end()) json.field("family", family->second);
  });
}

}  // namespace runboard::scalars
