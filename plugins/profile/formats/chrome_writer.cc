#include "formats/chrome_writer.h"

#include <string>

#include "formats/micros.h"
#include "runboard/json_stream.h"
#include "trace/arguments.h"

namespace runboard::profile {
namespace {

// Writes the items of "traceEvents".
class EventList {
 public:
  explicit EventList(const Trace& trace) : trace_(&trace) {}

  // Both pause whenever a part is full.
  Parts copy_texts() {
    std::string text;
    for (Index number = 0; number < trace_->texts.size(); ++number) {
      text.clear();
      trace_->texts.append_to(text, number);
      json_.raw(text);
      if (is_full()) co_yield json_.take();
    }
    co_yield json_.take();
  }

  Parts make_from_columns() {
    for (const Process& process : trace_->processes)
      describe("process", process, [&] { json_.key("pid").raw(process.id); });
    for (const Track& track : trace_->tracks) {
      describe("thread", track, [&] { write_place(track); });
      for (const Index event : track.events()) {
        json_.object([&] { write_event(track, event); });
        if (is_full()) co_yield json_.take();
      }
    }
    for (std::size_t id = 0; const Flow& flow : trace_->flows) {
      add_flow_end("s", ++id, flow.from);
      add_flow_end("f", id, flow.to);
      if (is_full()) co_yield json_.take();
    }
    co_yield json_.take();
  }

 private:
  [[nodiscard]] bool is_full() const { return json_.text().size() >= kStreamedPartBytes; }

  void write_place(const Track& track) {
    json_.key("pid").raw(trace_->processes[track.process].id).key("tid").raw(track.id);
  }

  void describe(const std::string& noun, const auto& lane, const auto& write_ids) {
    const auto add_fact = [&](const char* fact, const auto& value) {
      json_.object([&] {
        json_.field("ph", "M").field("name", noun + '_' + fact);
        write_ids();
        json_.key("args").object([&] { json_.field(fact, value); });
      });
    };
    add_fact("name", lane.name);
    add_fact("sort_index", lane.sort_index);
  }

  void write_event(const Track& track, Index event) {
    json_.field("ph", "X").field("name", trace_->kind_of(event).name);
    write_place(track);
    json_.key("ts")
        .raw(micros_text(trace_->events.start[event]))
        .key("dur")
        .raw(micros_text(trace_->events.duration[event]));
    Arguments(*trace_, event).write(json_.key("args"));
  }

  void add_flow_end(const char* phase, std::size_t id, Moment moment) {
    json_.object([&] {
      json_.field("ph", phase).field("name", "flow").field("cat", "derived").field("id", id).field("bp", "e");
      write_place(trace_->tracks[moment.track]);
      json_.key("ts").raw(micros_text(moment.time));
    });
  }

  const Trace* trace_;
  Json json_;
};

Parts events_of(std::shared_ptr<const Trace> trace) {
  EventList list(*trace);
  auto parts = trace->format == Format::kXSpace ? list.make_from_columns() : list.copy_texts();
  while (auto part = parts.next()) co_yield std::move(*part);
}

}  // namespace

Parts as_chrome_trace(const std::shared_ptr<const Trace>& trace) {
  const auto fields = trace->header.substr(0, trace->header.size() - 1) + (trace->header == "{}" ? "" : ",");
  return enclosed(fields + R"("traceEvents":[)", events_of(trace), "]}");
}

}  // namespace runboard::profile
