#include "analysis/analysis.h"
#include "formats/chrome_writer.h"
#include "formats/readers.h"
#include "hlo/module.h"
#include "tables/tables.h"
#include "tests/fuzz/fuzz.h"
#include "timeline/event.h"
#include "timeline/outline.h"

namespace runboard::fuzz {
namespace {

using profile::Index;

constexpr std::size_t kMemoryBytes = std::size_t{256} << 20U;
constexpr Index kEventsLookedAt = 20;

void use_timeline(const profile::Profile& parsed) {
  const auto& layout = parsed.derived<profile::timeline::Layout>();
  std::ignore = parsed.derived<profile::timeline::Outline>();
  for (const profile::timeline::Rows& rows : layout.tracks) {
    for (const Index event : rows.all().first(std::min<std::size_t>(rows.all().size(), kEventsLookedAt))) {
      std::ignore = profile::timeline::event_json(layout, event);
    }
  }
}

// Reads it, and runs the tools on it.
void use_trace(std::string_view input, profile::Format format) {
  const auto within_budget = [](double /*fraction*/, std::size_t bytes) {
    if (bytes > kMemoryBytes) throw profile::Unreadable("too large");
  };
  const profile::Profile parsed(read_trace(scratch_file("trace", input), format, within_budget), "");
  for (auto parts = profile::as_chrome_trace({std::shared_ptr<void>(), &parsed.trace()}); parts.next();) {
  }
  std::ignore = steps_json(parsed.trace());
  std::ignore = memory_json(parsed.trace());
  namespace analysis = profile::analysis;
  for (const auto write : {analysis::write_overview, analysis::write_steps, analysis::write_ops,
                           analysis::write_kernels, analysis::write_input}) {
    Json json;
    json.object([&] { write(json, parsed); });
  }
  use_timeline(parsed);
}

Target trace_target(const char* name, profile::Format format, Strings seeds) {
  return {name, [format](std::string_view input) { use_trace(input, format); }, std::move(seeds)};
}

void read_hlo(std::string_view input) {
  const profile::hlo::Module module(input);
  for (Index index = 0; index < module.instructions().size(); ++index) {
    std::ignore = module.shape_of(index);
    std::ignore = module.attributes_of(index);
  }
}

}  // namespace

std::vector<Target> targets() {
  Strings json = fixtures("torch_malformed");
  json.push_back(fixtures("gpu.pt.trace.json.gz").at(0));
  json.emplace_back(R"([{"ph":"M","name":"process_name","pid":1,"args":{"name":"GPU 0"}},
      {"ph":"X","name":"ProfilerStep#1","cat":"user_annotation","pid":0,"tid":1,"ts":1,"dur":90},
      {"ph":"B","name":"aten::mm","cat":"cpu_op","pid":0,"tid":1,"ts":2},{"ph":"E","pid":0,"tid":1,"ts":8.5},
      {"ph":"X","name":"ncclAllReduce","cat":"kernel","pid":1,"tid":7,"ts":9,"dur":4,"args":{"correlation":3}},
      {"ph":"s","id":3,"cat":"ac2g","pid":0,"tid":1,"ts":3},{"ph":"f","id":3,"cat":"ac2g","bp":"e","pid":1,"tid":7,"ts":9},
      {"ph":"C","name":"c","pid":0,"ts":4,"args":{"v":1}},
      {"ph":"i","name":"[memory]","pid":0,"tid":1,"ts":5,"args":{"Device Id":0,"Device Type":1,"Bytes":8,"Total Allocated":8}}])");
  const Strings spaces = fixtures(".xplane.pb");
  Strings programs;
  for (const auto& space : spaces) {
    const auto trace = read_trace(scratch_file("trace", space), profile::Format::kXSpace, [](double, std::size_t) {});
    for (const auto& module : trace.hlo_modules) programs.push_back(module.proto);
  }
  return {trace_target("trace_json", profile::Format::kChrome, json),
          trace_target("xspace", profile::Format::kXSpace, spaces),
          trace_target("legacy_trace", profile::Format::kLegacy, fixtures("local.trace")),
          {"hlo", read_hlo, programs}};
}

}  // namespace runboard::fuzz
