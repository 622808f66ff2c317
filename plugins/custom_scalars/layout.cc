#include "layout.h"

#include <algorithm>

#include "runboard/detail/parsed_message.h"
#include "runboard/proto/summaries.pb.h"

namespace runboard::custom_scalars {
namespace {

Chart chart_of(const proto::ChartLayout::Chart& logged) {
  Chart chart;
  chart.title = logged.title();
  chart.patterns.assign(logged.multiline().patterns().begin(), logged.multiline().patterns().end());
  chart.has_margins = logged.has_margins();
  for (const auto& tags : logged.margins().series())
    chart.margins.push_back({tags.value(), tags.lower(), tags.upper()});
  return chart;
}

std::vector<Category> last_logged(const Series& series) {
  const Tensor tensor = series.load(series.at(series.size() - 1));
  if (tensor.strings.size() != 1) throw std::runtime_error("it must be one string");
  const auto layout = detail::parsed_message<proto::ChartLayout>(tensor.strings.front());
  std::vector<Category> categories;
  for (const auto& logged : layout.categories()) {
    Category& category = categories.emplace_back();
    category.title = logged.title();
    category.closed = logged.closed();
    for (const auto& chart : logged.charts()) category.charts.push_back(chart_of(chart));
  }
  return categories;
}

void merge(std::vector<Category>& categories, Category added) {
  const auto known = std::ranges::find(categories, added.title, &Category::title);
  if (known == categories.end()) return categories.push_back(std::move(added));
  for (Chart& chart : added.charts) {
    if (std::ranges::count(known->charts, chart.title, &Chart::title) == 0) known->charts.push_back(std::move(chart));
  }
}

void write_chart(Json& json, const Chart& chart) {
  json.field("title", chart.title);
  if (!chart.has_margins) {
    json.key("multiline").object([&] { json.field("tag", chart.patterns); });
    return;
  }
  const auto write_margin = [&](const Margin& margin) {
    json.object([&] { json.field("value", margin.value).field("lower", margin.lower).field("upper", margin.upper); });
  };
  json.key("margin").object(
      [&] { json.key("series").array([&] { std::ranges::for_each(chart.margins, write_margin); }); });
}

}  // namespace

Layout::Layout(const Snapshot& snapshot) {
  auto logged = snapshot.series({.plugin = kName});
  std::ranges::stable_sort(logged, {}, &Series::run);
  for (const Series& series : logged) {
    if (series.size() == 0) continue;
    try {
      for (Category& category : last_logged(series)) merge(categories, std::move(category));
    } catch (const std::runtime_error& error) {
      faults.push_back({std::string(series.run()), std::string("the layout cannot be read: ") + error.what()});
    }
  }
}

Json Layout::json() const {
  Json json;
  const auto write_category = [&](const Category& category) {
    json.field("title", category.title).field("closed", category.closed).key("chart").array([&] {
      for (const Chart& chart : category.charts) json.object([&] { write_chart(json, chart); });
    });
  };
  return json.object([&] {
    if (categories.empty()) return;
    json.field("version", 0).key("category").array([&] {
      for (const Category& category : categories) json.object([&] { write_category(category); });
    });
  });
}

}  // namespace runboard::custom_scalars
