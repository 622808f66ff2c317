#include <algorithm>
#include <string>

#include "analysis/analysis.h"
#include "analysis/op_table.h"
#include "tables/tables.h"
#include "trace/arguments.h"

namespace runboard::profile::analysis {
namespace {

// From an XSpace's "regs:32 grid:8,1,1 …", which older versions break into lines.
std::string_view detail_in(std::string_view details, std::string_view label) {
  const auto start = details.find(label);
  if (start == std::string_view::npos) return {};
  details.remove_prefix(start + label.size());
  return details.substr(0, details.find_first_of(" \n"));
}

void write_launch(Json& json, const Trace& trace, Index event) {
  const Arguments arguments(trace, event);
  const std::string details = arguments.text("kernel_details");
  const auto copy = [&](std::string_view key, std::string_view argument, std::string_view label) {
    std::string text = details.empty() ? arguments.text(argument) : std::string(detail_in(details, label));
    std::erase_if(text, [](char character) { return character == '[' || character == ']' || character == ' '; });
    if (!text.empty()) json.field(key, text);
  };
  copy("grid", "grid", "grid:");
  copy("block", "block", "block:");
  copy("registers", "registers per thread", "regs:");
  copy("occupancy", "est. achieved occupancy %", "occ_pct:");
}

}  // namespace

void write_kernels(Json& json, const Profile& profile) {
  const auto& rows = profile.derived<KernelStats>().rows;
  json.field("omitted", rows.size() - std::min(rows.size(), kMaxTableRows));
  write_objects(json, "rows", rows | std::views::take(kMaxTableRows), [&](const KernelStats::Row& row) {
    write_kernel(json, row);
    write_launch(json, profile.trace(), row.example);
  });
}

}  // namespace runboard::profile::analysis
