#include "table/grouping.h"

#include <re2/re2.h>

#include "runboard/detail/zeroed_loss.h"
#include "runboard/http.h"
#include "runboard/spread.h"

namespace runboard::hparams {
namespace {

void append_part(std::string& name, std::string_view part) { (name += name.empty() ? "" : ", ") += part; }

}  // namespace

Groups group_by_hparams(std::span<const Row* const> rows, std::span<const std::string_view> names) {
  Groups groups;
  for (const Row* row : rows) {
    std::string group;
    for (const auto name : names) {
      if (const auto value = RunTable::hparam(*row, name))
        append_part(group, std::string(name) + '=' + text_of(*value));
    }
    if (group.empty()) continue;
    if (!row->part.empty()) append_part(group, row->part);
    groups[group].push_back(row);
  }
  return groups;
}

Groups group_by_pattern(std::span<const Row* const> rows, std::string_view pattern) {
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  const RE2 compiled({pattern.data(), pattern.size()}, options);
  if (!compiled.ok()) throw BadRequest("the pattern is faulty: " + compiled.error());
  const int captures = compiled.NumberOfCapturingGroups();
  std::vector<re2::StringPiece> found(static_cast<std::size_t>(captures) + 1);
  Groups groups;
  for (const Row* row : rows) {
    const auto name = row->attempt->run.name;
    if (!compiled.Match({name.data(), name.size()}, 0, name.size(), RE2::UNANCHORED, found.data(), captures + 1))
      continue;
    std::string group;
    for (const auto part : std::span(found).subspan(captures > 0 ? 1 : 0))
      append_part(group, {part.data(), part.size()});
    if (!group.empty()) groups[group].push_back(row);
  }
  return groups;
}

GroupResult summarise(const RunTable& table, std::span<const Row* const> rows, const Metric& metric) {
  GroupResult result;
  std::vector<double> values;
  for (const Row* row : rows) {
    const auto value = table.measure(*row, metric);
    if (!value) continue;
    const auto series = *value == 0 ? table.series_of(*row, metric.tag) : std::nullopt;
    const bool stands_for_nan = series && detail::count_before_zeroed(*series) < series->size();
    if (std::isfinite(*value) && !stands_for_nan) {
      values.push_back(*value);
    } else {
      result.nonfinite.push_back(row->attempt->name);
    }
  }
  result.count = values.size();
  if (!values.empty()) result.mean = mean_of(values);
  if (values.size() > 1) result.deviation = deviation_of(values);
  return result;
}

}  // namespace runboard::hparams
