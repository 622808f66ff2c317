#include "grouping.h"

#include <re2/re2.h>

#include "runboard/http.h"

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

}  // namespace runboard::hparams
