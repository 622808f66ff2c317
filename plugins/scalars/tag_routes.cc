// Which tags there are: by run for TensorBoard's clients, and by tag for the page.
#include <map>
#include <string>
#include <vector>

#include "runboard/id_ranges.h"
#include "runboard/markdown.h"
#include "scalars.h"

namespace runboard::scalars {

Json Scalars::tags(const Request& /*request*/) const {
  const auto snapshot = host_.snapshot();
  const auto all = snapshot.series({.plugin = kName});
  std::map<std::string_view, std::string> html_of_markdown;  // The runs of a sweep repeat their descriptions.
  Json json;
  const auto write_tag = [&](const Series& series) {
    const auto [html, is_new] = html_of_markdown.try_emplace(series.description());
    if (is_new) html->second = markdown_to_safe_html(series.description());
    json.key(series.tag()).object([&, &description = html->second] {
      json.field("displayName", series.display_name()).field("description", description);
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

Json Scalars::index(const Request& /*request*/) const {
  struct Tag {
    std::vector<std::uint64_t> runs;
    std::string_view display_name;
    std::string_view description;
  };
  const auto snapshot = host_.snapshot();
  std::map<std::string_view, Tag> tags;
  for (const Series& series : snapshot.series({.plugin = kName})) {
    Tag& tag = tags[series.tag()];
    tag.runs.push_back(series.run_id());
    if (tag.display_name.empty() && series.display_name() != series.tag()) tag.display_name = series.display_name();
    if (tag.description.empty()) tag.description = series.description();
  }

  Json json;
  const auto write_tag = [&](std::string_view name, const Tag& tag) {
    json.object([&] {
      json.field("tag", name).field("runs", format_id_ranges(tag.runs));
      if (!tag.display_name.empty()) json.field("display_name", tag.display_name);
      if (!tag.description.empty()) json.field("description", markdown_to_safe_html(tag.description));
    });
  };
  json.object([&] {
    json.key("tags").array([&] {
      for (const auto& [name, tag] : tags) write_tag(name, tag);
    });
  });
  return json;
}

}  // namespace runboard::scalars
