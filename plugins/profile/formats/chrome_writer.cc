#include "formats/chrome_writer.h"

#include <string>

#include "formats/micros.h"
#include "runboard/json.h"
#include "trace/arguments.h"

namespace runboard::profile {
namespace {

using Write = std::function<void(std::string_view)>;

class EventList {
 public:
  EventList(const Trace& trace, const Write& write) : trace_(&trace), write_(&write) {}

  void copy_texts() {
    std::string text;
    for (Index number = 0; number < trace_->texts.size(); ++number) {
      text.clear();
      trace_->texts.append_to(text, number);
      json_.raw(text);
      pass_on_if_full();
    }
  }

  void make_from_columns() {
    for (const Process& process : trace_->processes)
      describe("process", process, [&] { json_.key("pid").raw(process.id); });
    for (const Track& track : trace_->tracks) {
      describe("thread", track, [&] { write_place(track); });
      for (const Index event : track.events()) add([&] { write_event(track, event); });
    }
    for (std::size_t id = 0; const Flow& flow : trace_->flows) {
      add_flow_end("s", ++id, flow.from);
      add_flow_end("f", id, flow.to);
    }
  }

  void pass_on() { (*write_)(json_.take()); }

 private:
  void pass_on_if_full() {
    constexpr std::size_t kPartBytes = std::size_t{256} * 1024;
    if (json_.text().size() >= kPartBytes) pass_on();
  }

  void add(const auto& write_fields) {
    json_.object(write_fields);
    pass_on_if_full();
  }

  void write_place(const Track& track) {
    json_.key("pid").raw(trace_->processes[track.process].id).key("tid").raw(track.id);
  }

  void describe(const std::string& noun, const auto& lane, const auto& write_ids) {
    const auto add_fact = [&](const char* fact, const auto& value) {
      add([&] {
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
    add([&] {
      json_.field("ph", phase).field("name", "flow").field("cat", "derived").field("id", id).field("bp", "e");
      write_place(trace_->tracks[moment.track]);
      json_.key("ts").raw(micros_text(moment.time));
    });
  }

  const Trace* trace_;
  const Write* write_;
  Json json_;
};

}  // namespace

void write_chrome_trace(const Trace& trace, const Write& write) {
  write(std::string_view(trace.header).substr(0, trace.header.size() - 1));
  write(trace.header == "{}" ? R"("traceEvents":[)" : R"(,"traceEvents":[)");
  EventList list(trace, write);
  trace.format == Format::kXSpace ? list.make_from_columns() : list.copy_texts();
  list.pass_on();
  write("]}");
}

}  // namespace runboard::profile
