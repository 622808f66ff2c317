#include "view.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "runboard/detail/nearest_name.h"
#include "runboard/detail/workspace_table.h"
#include "runboard/http.h"
#include "runboard/json_reader.h"
#include "runboard/pattern.h"

namespace runboard::report {
namespace {

std::string fragment_of(const Host& host, std::string_view given) {
  const auto saved = detail::workspace_section(host, "views");
  if (const auto found = saved.find(given); found != saved.end())
    return found->second.substr(found->second.find('#') + 1);
  if (given.empty() || given.find_first_of("#=") != std::string_view::npos)
    return std::string(given.substr(given.find('#') + 1));
  const auto names = saved | std::views::keys;
  const auto nearest = nearest_name(given, std::vector(names.begin(), names.end()));
  throw BadRequest("there is no saved view " + in_quotes(given) +
                   (nearest ? "; did you mean " + in_quotes(*nearest) + '?' : ""));
}

// As in the page, a name that has the filter's very text matches too.
auto filter_of(const std::string& text) {
  return [text, pattern = std::make_shared<Pattern>(text)](std::string_view name) {
    return name.find(text) != std::string_view::npos || (*pattern)(name);
  };
}

}  // namespace

View::View(const Host& host, std::string_view given) : fragment_(fragment_of(host, given)) {
  for (const auto pair : split(fragment_, '&')) {
    const auto equals = pair.find('=');
    if (equals != std::string_view::npos)
      values_.emplace(form_decoded(pair.substr(0, equals)), form_decoded(pair.substr(equals + 1)));
  }
}

std::vector<std::string> View::all(std::string_view key) const {
  std::vector<std::string> found;
  for (auto [each, end] = values_.equal_range(key); each != end; ++each) found.push_back(each->second);
  return found;
}

std::string View::one(std::string_view key) const {
  const auto found = all(key);
  return found.empty() ? "" : found.front();
}

bool View::lists(std::string_view key, std::string_view value) const {
  const auto [first, end] = values_.equal_range(key);
  return std::any_of(first, end, [&](const auto& each) { return each.second == value; });
}

std::vector<Attempt> View::attempts(const Host& host, const Snapshot& snapshot) const {
  const auto matches = filter_of(one("runs"));
  const auto archived = detail::workspace_section(host, "archived");
  const auto labels = detail::workspace_section(host, "labels");
  const auto tags = detail::workspace_section(host, "tags");
  const auto is_shown = [&](const Attempt& attempt) {
    const auto job = attempt.run.name;
    if (attempt.name == one("baseline")) return true;
    const auto has_match = [&](const detail::WorkspaceEntries& texts) {
      return texts.contains(job) && matches(texts.find(job)->second);
    };
    if (!matches(attempt.name) && !matches(job) && !has_match(labels) && !has_match(tags)) return false;
    if (!attempt.is_latest() && one("attempts") == "latest") return false;
    if (values_.contains("only")) return lists("only", attempt.name);
    return !lists("hide", attempt.name) && !lists("hide", job) && (!archived.contains(job) || one("archived") == "1");
  };
  auto shown = snapshot.attempts();
  std::erase_if(shown, std::not_fn(is_shown));
  return shown;
}

std::vector<ChartPlan> View::charts(const std::vector<ChartPlan>& cards) const {
  const auto axis_of = [&](const std::string& title, std::string own) {
    if (own.empty()) own = one("scalars.x");
    return lists("scalars.by_order", title) ? "order" : own;
  };
  std::vector<ChartPlan> plans;
  for (const std::string& text : all("scalars.chart")) {
    const auto parts = json::parse(text);
    std::vector<std::string> words;
    for (const auto& each : json::items(parts)) words.emplace_back(json::text(each));
    if (words.size() > 2) plans.push_back({words[0], {words.begin() + 2, words.end()}, axis_of(words[0], words[1])});
  }
  const auto matches = filter_of(one("scalars.tags"));
  const auto full = one("scalars.full");
  for (ChartPlan plan : cards) {
    plan.axis = plan.is_family ? "" : axis_of(plan.title, "");
    plans.push_back(plan);
    if (plan.tags == std::vector{plan.title}) continue;
    // As in the page, a tag on a shared chart gets its own when the view asks for it.
    const bool is_expanded = lists("scalars.unfold", plan.title);
    const bool is_filtered = !matches(plan.title);
    for (const std::string& tag : plan.tags) {
      const bool is_wanted = is_expanded || tag == full || lists("scalars.pin", tag) || (is_filtered && matches(tag));
      if (is_wanted && tag != plan.title) plans.push_back({tag, {tag}, axis_of(tag, ""), false, plan.is_less_better});
    }
  }

  const auto is_pinned = [&](const ChartPlan& plan) { return lists("scalars.pin", plan.title); };
  const bool has_full = std::ranges::count(plans, full, &ChartPlan::title) != 0;
  std::erase_if(plans, [&](const ChartPlan& plan) {
    return has_full ? plan.title != full : !is_pinned(plan) && !matches(plan.title);
  });
  std::ranges::stable_partition(plans, is_pinned);
  return plans;
}

}  // namespace runboard::report
