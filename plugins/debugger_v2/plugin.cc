// Debugger V2: the dumps that TensorFlow 2 writes after `enable_dump_debug_info`.

#include "runboard/plugin.h"

#include "library.h"
#include "routes.h"

namespace runboard::debugger_v2 {
namespace {

class DebuggerV2 {
 public:
  static void describe(Description<DebuggerV2>& plugin) {
    plugin.name("debugger-v2").version("1.0").tab("Debugger V2", 410).without_run_list();
    plugin.get("runs", &DebuggerV2::runs)
        .get("alerts", &DebuggerV2::answer<alerts>)
        .get("execution/digests", &DebuggerV2::stream<stream_execution_digests>)
        .get("execution/data", &DebuggerV2::stream<stream_executions>)
        .get("graph_execution/digests", &DebuggerV2::stream<stream_trace_digests>)
        .get("graph_execution/data", &DebuggerV2::stream<stream_traces>)
        .get("graphs/graph_info", &DebuggerV2::answer<graph_info>)
        .get("graphs/op_info", &DebuggerV2::answer<op_info>)
        .get("source_files/list", &DebuggerV2::answer<source_list>)
        .get("source_files/file", &DebuggerV2::answer<source_file>)
        .get("stack_frames/stack_frames", &DebuggerV2::answer<stack_frames>);
    plugin.get("dumps", &DebuggerV2::dumps)
        .get("overview", &DebuggerV2::answer<overview, &Library::open>)
        .get("rows", &DebuggerV2::answer<rows, &Library::open>)
        .get("seek", &DebuggerV2::answer<seek, &Library::open>)
        .get("step", &DebuggerV2::answer<step_details, &Library::open>);
  }

  explicit DebuggerV2(Host host) : library_(host) {}
  [[nodiscard]] bool is_active() const { return library_.has_dumps(); }
  void stop() { library_.stop(); }

 private:
  template <Json (*Answer)(const Dump&, const Request&), auto Open = &Library::open_whole>
  [[nodiscard]] Json answer(const Request& request) {
    const auto dump = (library_.*Open)(request.required("run"));
    const auto lock = dump->lock();
    return Answer(*dump, request);
  }

  template <void (*Stream)(const DumpRef&, Exchange&)>
  void stream(Exchange& exchange) {
    Stream(library_.open_whole(exchange.request().required("run")), exchange);
  }

  [[nodiscard]] Json runs(const Request& /*request*/) const {
    Json json;
    json.object([&] {
      for (const FoundDump& dump : library_.list()) {
        json.key(dump.run).object([&] { json.field("start_time", dump.files.start_time); });
      }
    });
    return json;
  }

  [[nodiscard]] Json dumps(const Request& /*request*/) const {
    Json json;
    json.array([&] {
      for (const auto& dump : library_.list()) {
        json.object([&] {
          json.field("run", dump.run).field("folder", dump.folder).field("start_time", dump.files.start_time);
          json.field("tensorflow_version", dump.files.tensorflow_version).field("hosts", dump.files.sets.size());
        });
      }
    });
    return json;
  }

  Library library_;
};

}  // namespace
}  // namespace runboard::debugger_v2

RUNBOARD_PLUGIN(runboard::debugger_v2::DebuggerV2)
