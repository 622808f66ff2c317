#include "layout.h"

#include <algorithm>

#include "runboard/fields.h"

namespace runboard::custom_scalars {
namespace {

constexpr std::uint32_t kLayoutCategory = 2;
constexpr std::uint32_t kTitle = 1, kCategoryChart = 2, kCategoryClosed = 3;
constexpr std::uint32_t kChartMultiline = 2, kChartMargin = 3, kContentItem = 1;
constexpr std::uint32_t kMarginValue = 1, kMarginLower = 2, kMarginUpper = 3;

std::string text_in(std::string_view message, std::uint32_t number) {
  return std::string(wire::field_in(message, number).bytes);
}

Chart parse_chart(std::string_view message) {
  Chart chart;
  chart.title = text_in(message, kTitle);
  wire::for_each_in(message, kChartMultiline, [&](std::string_view content) {
    wire::for_each_in(content, kContentItem, [&](std::string_view pattern) { chart.patterns.emplace_back(pattern); });
  });
  wire::for_each_in(message, kChartMargin, [&](std::string_view content) {
    chart.has_margins = true;
    wire::for_each_in(content, kContentItem, [&](std::string_view tags) {
      chart.margins.push_back({text_in(tags, kMarginValue), text_in(tags, kMarginLower), text_in(tags, kMarginUpper)});
    });
  });
  return chart;
}

std::vector<Category> last_logged(const Series& series) {
  const Tensor tensor = series.load(series.at(series.size() - 1));
  if (tensor.strings.size() != 1) throw std::runtime_error("it must be one string");
  std::vector<Category> categories;
  wire::for_each_in(tensor.strings.front(), kLayoutCategory, [&](std::string_view message) {
    Category& category = categories.emplace_back();
    category.title = text_in(message, kTitle);
    category.closed = wire::field_in(message, kCategoryClosed).integer() != 0;
    wire::for_each_in(message, kCategoryChart, [&](auto chart) { category.charts.push_back(parse_chart(chart)); });
  });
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
