// The two listings that every dashboard of summaries has: by run for TensorBoard's clients, and by tag for the page.
// Optional: link runboard::markdown, which renders the descriptions.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/data.h"
#include "runboard/detail/id_ranges.h"
#include "runboard/json.h"
#include "runboard/markdown.h"

namespace runboard {

// {RUN: {TAG: {"displayName", "description", ...}}}. `write_more(json, series)` adds a dashboard's own fields.
[[nodiscard]] Json tags_by_run(const Snapshot& snapshot, std::string_view plugin, const auto& write_more) {
  const auto all = snapshot.series({.plugin = plugin});
  std::map<std::string_view, std::string> html_of_markdown;  // The runs of a sweep repeat their descriptions.
  Json json;
  const auto write_tag = [&](const Series& series) {
    const auto [html, is_new] = html_of_markdown.try_emplace(series.description());
    if (is_new) html->second = markdown_to_safe_html(series.description());
    json.key(series.tag()).object([&, &description = html->second] {
      json.field("displayName", series.display_name()).field("description", description);
      write_more(json, series);
    });
  };
  json.object([&] {
    for (auto series = all.begin(); series != all.end();) {
      json.key(series->run()).object([&, run = series->run_id()] {
        for (; series != all.end() && series->run_id() == run; ++series) write_tag(*series);
      });
    }
  });
  return json;
}

[[nodiscard]] inline Json tags_by_run(const Snapshot& snapshot, std::string_view plugin) {
  return tags_by_run(snapshot, plugin, [](Json& /*json*/, const Series& /*series*/) {});
}

// The cards of a tab, as the kit's SummaryCards asks for them at `index`: {"tags": [{"tag", "runs", ...}]}.
class TagIndex {
 public:
  TagIndex() = default;
  TagIndex(const Snapshot& snapshot, std::string_view plugin) {
    for (const Series& series : snapshot.series({.plugin = plugin, .each_attempt = true})) add(series.tag(), series);
  }

  // Puts a series on the card of this name, which must stay valid as long as the series does.
  void add(std::string_view name, const Series& series) {
    Tag& tag = tags_[name];
    tag.runs.push_back(series.run_id());
    if (series.chart() != series.tag()) tag.chart = series.chart();
    if (tag.display_name.empty() && series.display_name() != series.tag()) tag.display_name = series.display_name();
    if (tag.description.empty()) tag.description = series.description();
  }

  // The names that are on no other's chart, and have none on theirs.
  [[nodiscard]] std::vector<std::string_view> names_alone_on_a_chart() const {
    std::set<std::string_view> shared;
    for (const auto& [name, tag] : tags_) {
      if (!tag.chart.empty()) shared.insert({name, tag.chart});
    }
    std::vector<std::string_view> names;
    for (const auto& [name, tag] : tags_) {
      if (!shared.contains(name)) names.push_back(name);
    }
    return names;
  }

  [[nodiscard]] Json json() const {
    return json([](Json& /*json*/, std::string_view /*name*/) {});
  }

  // `write_more(json, name)` adds a dashboard's own fields.
  [[nodiscard]] Json json(const auto& write_more) const {
    Json json;
    const auto write_tag = [&](std::string_view name, const Tag& tag) {
      json.field("tag", name).field("runs", format_id_ranges(tag.runs));
      if (!tag.chart.empty()) json.field("chart", tag.chart);
      if (!tag.display_name.empty()) json.field("display_name", tag.display_name);
      if (!tag.description.empty()) json.field("description", markdown_to_safe_html(tag.description));
      write_more(json, name);
    };
    json.object([&] {
      json.key("tags").array([&] {
        for (const auto& entry : tags_) json.object([&] { write_tag(entry.first, entry.second); });
      });
    });
    return json;
  }

 private:
  struct Tag {
    std::vector<std::uint64_t> runs;
    std::string_view chart;
    std::string_view display_name;
    std::string_view description;
  };
  std::map<std::string_view, Tag> tags_;
};

}  // namespace runboard
