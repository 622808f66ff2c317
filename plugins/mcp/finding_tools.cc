// The tool that says what went wrong.
#include "call.h"
#include "runboard/detail/format.h"

namespace runboard::mcp {
namespace {

constexpr std::int64_t kUsualFindings = 30;
constexpr std::size_t kLongestFinding = 600;

void list_findings(Call& call, Json& json) {
  const auto job = call.text("job").empty() ? "" : call.job("job");
  const auto severity = call.text("severity");
  if (!severity.empty() && severity != "serious" && severity != "notice")
    throw std::runtime_error(R"("severity" must be serious or notice)");
  auto findings = read_findings(call.host());
  std::erase_if(findings, [&](const JobAnnotation& each) {
    return (!job.empty() && each.attempt != job) || (!severity.empty() && name_of(each.severity) != severity);
  });
  std::ranges::stable_partition(findings, &JobAnnotation::is_serious);
  json.field("serious", std::ranges::count_if(findings, &JobAnnotation::is_serious));
  call.page(json, "findings", findings, kUsualFindings, [&](const JobAnnotation& each) {
    json.object([&] {
      json.field("job", each.attempt).field("kind", each.kind).field("severity", name_of(each.severity));
      json.field("tag", each.tag).field("step", each.step).field("text", detail::shortened(each.text, kLongestFinding));
    });
  });
}

}  // namespace

std::vector<Tool> finding_tools() {
  return {{.name = "list_findings",
           .description = "What went wrong, the serious first: divergence, NaN (nonfinite), jobs that died (stall), "
                          "spikes, restarts and damaged logs. A serious finding means that the job's results cannot be "
                          "used. Start here to learn whether anything diverged or died.",
           .parameters =
               {{"job", "Only this job's."}, {"severity", "Only those that are serious, or notice."}, kLimit, kOffset},
           .answer = list_findings}};
}

}  // namespace runboard::mcp
