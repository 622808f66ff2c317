#include "table/runs_command.h"

#include <algorithm>
#include <ranges>

#include "runboard/csv.h"
#include "runboard/step_routes.h"
#include "table/condition.h"
#include "table/grid.h"
#include "table/grouping.h"

namespace runboard::hparams {
namespace {

constexpr std::string_view kAllButSeed = "all_but_seed";

enum class Format : std::uint8_t { kTable, kJson, kCsv };

Format format_named(std::string_view name) {
  if (name == "table") return Format::kTable;
  if (name == "json") return Format::kJson;
  if (name == "csv") return Format::kCsv;
  throw BadRequest("the format must be table, json or csv, not " + in_quotes(name));
}

// Each value of the parameter. One that is no name by itself is cut at its commas.
std::vector<std::string_view> names_in(const Request& request, std::string_view parameter, const RunTable& table) {
  std::vector<std::string_view> names;
  for (const auto value : request.params(parameter)) {
    auto bare = value.substr(value.starts_with('-') ? 1 : 0);
    if (bare.size() > 5 && bare[3] == '(' && bare.ends_with(')')) bare = bare.substr(4, bare.size() - 5);
    const bool is_name = table.has_hparam(value) || table.has_tag(value) || table.has_tag(bare);
    for (const auto name : is_name ? std::vector{value} : split(value, ',')) names.push_back(trim(name));
  }
  return names;
}

// TAG, min(TAG) or min:TAG.
Metric metric_named(std::string_view text, const RunTable& table) {
  if (table.has_tag(text)) return {.kind = Metric::Kind::kLast, .tag = std::string(text)};
  const auto end = text.find_first_of(":(");
  const auto kind = Metric::kind_named(text.substr(0, end));
  if (!kind || end == std::string_view::npos) throw table.unknown_name(text);
  auto tag = text.substr(end + 1);
  if (text[end] == '(' && tag.ends_with(')')) tag.remove_suffix(1);
  if (!table.has_tag(tag)) throw table.unknown_name(tag);
  return {.kind = *kind, .tag = std::string(tag)};
}

std::string title_of(const Metric& metric) {
  if (metric.kind == Metric::Kind::kLast) return metric.tag;
  return (metric.kind == Metric::Kind::kMin ? "min(" : "max(") + metric.tag + ')';
}

// What is missing or NaN comes last, whichever way the rest goes.
template <typename Item>
void sort_by(std::vector<Item>& items, bool descends, const auto& value_of) {
  std::vector<std::pair<std::optional<Value>, Item>> keyed;
  for (Item& item : items) {
    std::optional<Value> value = value_of(item);
    if (value && std::holds_alternative<double>(*value) && std::isnan(std::get<double>(*value))) value.reset();
    keyed.emplace_back(std::move(value), std::move(item));
  }
  std::ranges::stable_sort(keyed, [descends](const auto& one, const auto& other) {
    if (!one.first || !other.first) return one.first && !other.first;
    return descends ? *other.first < *one.first : *one.first < *other.first;
  });
  std::ranges::transform(keyed, items.begin(), [](auto& each) { return std::move(each.second); });
}

class RunsCommand {
 public:
  RunsCommand(const RunTable& table, const SeriousKinds& serious, const Request& request, std::size_t width)
      : table_(&table),
        serious_(&serious),
        request_(&request),
        format_(format_named(request.param("format").value_or("table"))),
        width_(width) {
    for (const auto name : names_in(request, "metric", table)) metrics_.push_back(metric_named(name, table));
    const auto tags = format_ == Format::kTable ? table.usual_tags() : all_tags();
    for (const auto& tag : metrics_.empty() ? tags : std::vector<std::string>())
      metrics_.push_back({Metric::Kind::kLast, tag});
    const auto admits = parse_condition(request.param("where").value_or(""), table);
    const auto ids = request.param("runs") ? std::optional(requested_runs(request)) : std::nullopt;
    for (const Row& row : table.rows()) {
      if (row.is_trial && (!ids || ids->contains(row.attempt->id)) && admits(row)) rows_.push_back(&row);
    }
  }

  Response answer() && {
    const auto names = names_in(*request_, "group_by", *table_);
    return names.empty() ? answer_jobs() : answer_groups(names);
  }

 private:
  using Group = std::pair<std::string, std::vector<const Row*>>;

  [[nodiscard]] std::vector<std::string> all_tags() const {
    const auto tags = table_->tags();
    return {tags.begin(), tags.end()};
  }

  // Calls `sort(name, descends)` from the last key to the first.
  void for_each_sort_key(const auto& sort) {
    const auto keys = names_in(*request_, "sort", *table_);
    for (auto key : std::views::reverse(keys)) {
      const bool descends = key.starts_with('-');
      key.remove_prefix(descends ? 1 : 0);
      sort(key, descends);
    }
  }

  [[nodiscard]] std::set<std::string> serious_kinds(const Row& row) const {
    const auto found = serious_->find(row.attempt->name);
    return found != serious_->end() ? found->second : std::set<std::string>();
  }

  [[nodiscard]] std::string serious_text(const Row& row) const {
    std::string text;
    for (const auto& kind : serious_kinds(row)) text += (text.empty() ? "" : " ") + kind;
    return text;
  }

  [[nodiscard]] bool shows_serious() const {
    const auto is_spoilt = [&](const Row* row) { return serious_->contains(row->attempt->name); };
    return format_ == Format::kCsv || std::ranges::any_of(rows_, is_spoilt);
  }

  // The members that have serious findings.
  [[nodiscard]] std::vector<std::string_view> spoilt_in(const Group& group) const {
    std::vector<std::string_view> names;
    for (const Row* row : group.second) {
      if (serious_->contains(row->attempt->name)) names.push_back(row->attempt->name);
    }
    return names;
  }

  // A metric that is sorted by is also shown.
  Metric show(std::string_view name) {
    Metric metric = metric_named(name, *table_);
    if (std::ranges::count(metrics_, title_of(metric), title_of) == 0) metrics_.push_back(metric);
    return metric;
  }

  Response answer_jobs() {
    std::erase_if(rows_, [](const Row* row) { return !row->attempt->is_latest(); });
    for_each_sort_key([&](std::string_view name, bool descends) {
      if (table_->has_hparam(name) || name == "run" || name == "status" || name == "step") {
        return sort_by(rows_, descends, [read = parse_column(name, *table_)](const Row* row) { return read(*row); });
      }
      sort_by(rows_, descends,
              [&, metric = show(name)](const Row* row) { return std::optional<Value>(table_->measure(*row, metric)); });
      std::ranges::stable_partition(rows_, [&](const Row* row) { return !serious_->contains(row->attempt->name); });
    });
    if (format_ == Format::kJson) return jobs_as_json();
    return printed(jobs_grid());
  }

  [[nodiscard]] Response printed(const Grid& grid) const {
    if (format_ == Format::kCsv) return {kCsvType, grid_as_csv(grid)};
    return {"text/plain; charset=utf-8",
            grid.front().cells.empty() ? "There are no such jobs.\n" : grid_as_text(grid, width_)};
  }

  [[nodiscard]] Response jobs_as_json() const {
    Json json;
    const auto write_row = [&](const Row& row) {
      const JobStanding& standing = table_->standing(row);
      json.field("run", row.attempt->name).field("label", table_->label(row));
      json.field("status", name_of(standing.status)).field("step", standing.step).field("serious", serious_kinds(row));
      write_values(json.key("hparams"), *row.hparams);
      json.key("metrics").object([&] {
        for (const Metric& metric : metrics_) {
          if (const auto value = table_->measure(row, metric)) json.field(title_of(metric), *value);
        }
      });
    };
    json.array([&] {
      for (const Row* row : rows_) json.object([&] { write_row(*row); });
    });
    return {"application/json", json.take() + '\n'};
  }

  [[nodiscard]] Grid jobs_grid() const {
    Grid grid;
    const auto add = [&](GridColumn column, const auto& cell_of) {
      for (const Row* row : rows_) column.cells.emplace_back(cell_of(*row));
      grid.push_back(std::move(column));
    };
    add({"run"}, [](const Row& row) { return std::string(row.attempt->name); });
    if (format_ == Format::kCsv) add({"label"}, [&](const Row& row) { return std::string(table_->label(row)); });
    add({"status"}, [&](const Row& row) { return std::string(name_of(table_->standing(row).status)); });
    if (shows_serious()) add({"serious"}, [&](const Row& row) { return serious_text(row); });
    add({"step"}, [&](const Row& row) { return std::optional<Value>(std::optional<double>(table_->step(row))); });
    for (const Metric& metric : metrics_) {
      add({.title = title_of(metric), .is_result = true},
          [&](const Row& row) { return std::optional<Value>(table_->measure(row, metric)); });
      if (format_ != Format::kTable || &metric != metrics_.data()) continue;
      add({""}, [&](const Row& row) {
        const auto series = table_->series_of(row, metric.tag);
        return series ? sparkline(*series) : "";
      });
    }
    for (const auto name : settings_to_show()) {
      const bool is_taken = std::ranges::count(grid, name, &GridColumn::title) != 0;
      add({.title = std::string(name) + (is_taken ? " (hparam)" : ""), .is_setting = true},
          [&](const Row& row) { return RunTable::hparam(row, name); });
    }
    return grid;
  }

  // A terminal gets those that differ, and first those that make a configuration.
  [[nodiscard]] std::vector<std::string_view> settings_to_show() const {
    std::vector<std::string_view> names;
    for (const auto& [name, values] : table_->hparams()) {
      std::set<Value> shown;
      for (const Row* row : rows_) {
        if (const auto value = RunTable::hparam(*row, name)) shown.insert(*value);
      }
      if (shown.size() > (format_ == Format::kCsv ? 0 : 1)) names.push_back(name);
    }
    if (format_ == Format::kCsv) return names;
    std::erase_if(names, is_named_like_a_place);
    std::ranges::stable_partition(
        names, [first = table_->all_but_seed()](auto name) { return std::ranges::count(first, name) != 0; });
    return names;
  }

  [[nodiscard]] GroupResult result_of(const Group& group, const Metric& metric) const {
    return summarise(*table_, group.second, metric);
  }

  Response answer_groups(std::vector<std::string_view> names) {
    if (names == std::vector{kAllButSeed}) names = table_->all_but_seed();
    if (names.empty() && !rows_.empty())
      throw BadRequest("these jobs differ in no hyperparameter but their seed, so all_but_seed makes no groups");
    for (const auto name : names) {
      if (table_->has_hparam(name)) continue;
      throw table_->has_tag(name)
          ? BadRequest(in_quotes(name) + " is a scalar, and jobs are grouped by hyperparameters")
          : table_->unknown_name(name);
    }
    const Groups found = group_by_hparams(rows_, names);
    std::vector<Group> groups(found.begin(), found.end());
    for_each_sort_key([&](std::string_view name, bool descends) {
      if (table_->has_hparam(name)) {
        return sort_by(groups, descends,
                       [&](const Group& group) { return RunTable::hparam(*group.second.front(), name); });
      }
      sort_by(groups, descends, [&, metric = show(name)](const Group& group) {
        return std::optional<Value>(result_of(group, metric).mean);
      });
      sort_by(groups, false, [&](const Group& group) {
        return std::optional<Value>(static_cast<double>(spoilt_in(group).size()) /
                                    static_cast<double>(group.second.size()));
      });
    });
    return format_ == Format::kJson ? groups_as_json(groups) : printed(groups_grid(groups));
  }

  [[nodiscard]] Response groups_as_json(std::span<const Group> groups) const {
    Json json;
    const auto write_result = [&](const GroupResult& result) {
      json.field("mean", result.mean).field("deviation", result.deviation);
      json.field("count", result.count).field("nonfinite", result.nonfinite);
    };
    const auto write_group = [&](const Group& group) {
      json.field("group", group.first).key("runs").array([&] {
        for (const Row* row : group.second) json.value(row->attempt->name);
      });
      json.field("serious", spoilt_in(group)).key("metrics").object([&] {
        for (const Metric& metric : metrics_)
          json.key(title_of(metric)).object([&] { write_result(result_of(group, metric)); });
      });
    };
    json.array([&] {
      for (const Group& group : groups) json.object([&] { write_group(group); });
    });
    return {"application/json", json.take() + '\n'};
  }

  [[nodiscard]] Grid groups_grid(std::span<const Group> groups) const {
    Grid grid{{"group"}, {"jobs"}};
    for (const Group& group : groups) {
      grid[0].cells.emplace_back(group.first);
      grid[1].cells.emplace_back(static_cast<double>(group.second.size()));
    }
    if (shows_serious()) {
      GridColumn& spoilt = grid.emplace_back(GridColumn{"serious"});
      for (const Group& group : groups) spoilt.cells.emplace_back(static_cast<double>(spoilt_in(group).size()));
    }
    for (const Metric& metric : metrics_) {
      GridColumn means{.title = title_of(metric), .is_result = true};
      GridColumn deviations{.title = format_ == Format::kCsv ? means.title + " deviation" : "\u00B1",
                            .is_result = true};
      GridColumn nonfinite{.title = format_ == Format::kCsv ? means.title + " not finite" : "not finite"};
      bool has_nonfinite = format_ == Format::kCsv;
      for (const Group& group : groups) {
        const GroupResult result = result_of(group, metric);
        means.cells.emplace_back(result.mean);
        deviations.cells.emplace_back(result.deviation);
        nonfinite.cells.emplace_back(static_cast<double>(result.nonfinite.size()));
        has_nonfinite = has_nonfinite || !result.nonfinite.empty();
      }
      grid.insert(grid.end(), {means, deviations});
      if (has_nonfinite) grid.push_back(nonfinite);
    }
    return grid;
  }

  const RunTable* table_;
  const SeriousKinds* serious_;
  const Request* request_;
  Format format_;
  std::size_t width_;
  std::vector<Metric> metrics_;
  std::vector<const Row*> rows_;
};

}  // namespace

Response answer_runs(const RunTable& table, const SeriousKinds& serious, const Request& request, std::size_t width) {
  return RunsCommand(table, serious, request, width).answer();
}

}  // namespace runboard::hparams
