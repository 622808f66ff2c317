#include "table/table_routes.h"

#include "runboard/detail/tag_meaning.h"
#include "runboard/step_routes.h"
#include "table/condition.h"
#include "table/grouping.h"

namespace runboard::hparams {
namespace {

constexpr std::size_t kMaxMetrics = 100;

std::vector<Metric> requested_metrics(const Request& request) {
  std::vector<Metric> metrics;
  for (const auto text : request.params("metric")) metrics.push_back(Metric::parse(text));
  if (metrics.size() > kMaxMetrics) throw BadRequest("a table has at most 100 metrics");
  return metrics;
}

// Those among the `runs`, if that is given, which meet the condition `where`.
std::vector<const Row*> requested_rows(const RunTable& table, const Request& request) {
  const auto admits = parse_condition(request.param("where").value_or(""), table);
  const auto runs = request.param("runs") ? std::optional(requested_runs(request)) : std::nullopt;
  std::vector<const Row*> rows;
  for (const Row& row : table.rows()) {
    if ((!runs || runs->contains(row.attempt->id)) && admits(row)) rows.push_back(&row);
  }
  return rows;
}

void write_result(Json& json, const GroupResult& result) {
  json.field("count", result.count).field("nonfinite", result.nonfinite);
  if (result.mean) json.field("mean", result.mean);
  if (result.deviation) json.field("deviation", result.deviation);
}

}  // namespace

Json answer_columns(const RunTable& table) {
  Json json;
  return json.object([&] {
    const auto tags = table.tags();
    std::vector<std::string_view> costs;
    std::ranges::copy_if(tags, std::back_inserter(costs),
                         [](std::string_view tag) { return detail::TagMeaning(tag).is_less_better; });
    json.field("tags", tags).field("less_is_better", costs);
    json.field("declared_tags", table.declared_tags()).field("usual_tags", table.usual_tags());
    json.key("labels").object([&] {
      for (const Row& row : table.rows()) {
        if (const auto label = table.label(row); label != row.attempt->name) json.field(row.attempt->name, label);
      }
    });
    json.field("all_but_seed", table.all_but_seed()).key("hparams").array([&] {
      for (const auto& hparam : table.hparams()) {
        const bool is_text = std::holds_alternative<std::string>(*hparam.second.begin());
        json.object(
            [&] { json.field("name", hparam.first).field("values", hparam.second.size()).field("is_text", is_text); });
      }
    });
  });
}

Json answer_table(const RunTable& table, const Request& request) {
  const auto metrics = requested_metrics(request);
  const bool with_hparams = request.param("hparams") != "0";
  Json json;
  const auto write_row = [&](const Row& row) {
    json.field("run", row.attempt->name)
        .field("step", table.step(row))
        .field("status", name_of(table.standing(row).status));
    if (const auto label = table.label(row); label != row.attempt->name) json.field("label", label);
    if (row.attempt->count > 1) json.field("attempt", row.attempt->number);
    if (!row.attempt->is_latest()) json.field("earlier_of", row.attempt->run.name);
    if (!row.part.empty()) json.field("part", row.part);
    if (with_hparams && (row.session != nullptr || !row.hparams->empty()))
      write_values(json.key("hparams"), *row.hparams);
    json.key("metrics").array([&] {
      for (const Metric& metric : metrics) json.value(table.measure(row, metric));
    });
  };
  return json.array([&] {
    for (const Row* row : requested_rows(table, request)) json.object([&] { write_row(*row); });
  });
}

Json answer_groups(const RunTable& table, const Request& request) {
  const auto metrics = requested_metrics(request);
  auto rows = requested_rows(table, request);
  std::erase_if(rows, [](const Row* row) { return !row->is_trial; });
  const auto pattern = request.param("pattern");
  Json json;
  const auto write_group = [&](const std::string& name, const std::vector<const Row*>& members) {
    std::vector<std::uint64_t> ids;
    ids.reserve(members.size());
    for (const Row* row : members) ids.push_back(row->attempt->id);
    json.field("name", name)
        .field("size", members.size())
        .field("runs", format_id_ranges(ids))
        .key("results")
        .array([&] {
          for (const Metric& metric : metrics)
            json.object([&] { write_result(json, summarise(table, members, metric)); });
        });
  };
  return json.array([&] {
    for (const auto& group :
         pattern ? group_by_pattern(rows, *pattern) : group_by_hparams(rows, request.params("by"))) {
      json.object([&] { write_group(group.first, group.second); });
    }
  });
}

}  // namespace runboard::hparams
