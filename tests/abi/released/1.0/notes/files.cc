#include "files.h"

#include <runboard/fields.h>
#include <runboard/file.h>
#include <runboard/file_system.h>
#include <runboard/folder_walk.h>
#include <runboard/graph/route.h>
#include <runboard/graph/viewed_graph.h>
#include <runboard/json_reader.h>
#include <runboard/path.h>
#include <runboard/pattern.h>
#include <runboard/record_reader.h>
#include <runboard/rpc.h>
#include <runboard/source.h>
#include <runboard/text_proto.h>
#include <runboard/wire.h>
#include <runboard/wire_shape.h>

namespace notes {
namespace {

namespace wire = runboard::wire;

// A source would replace the logs, so these two are only compiled.
struct NoRuns final : runboard::Source {
  NoRuns() : Source("nowhere") {}
  bool update(const runboard::Sink& /*sink*/) override { return false; }
  runboard::Tensor load(std::int64_t /*series_id*/, const runboard::Point& /*point*/) override {
    throw runboard::OutOfReach("there are no tensors");
  }
};

struct NoFiles final : runboard::FileSystem {
  void list(std::string_view /*url*/, const std::function<void(const runboard_file&)>& /*visit*/) override {}
  std::optional<std::size_t> read(std::string_view /*url*/, std::uint64_t /*offset*/,
                                  std::span<char> /*into*/) override {
    return std::nullopt;
  }
};

static_assert(std::default_initializable<NoRuns> && std::default_initializable<NoFiles>);
static_assert(std::is_class_v<runboard::rpc::ServerOptions>);

void write_records(runboard::Json& json, const runboard::Path& path) {
  constexpr std::uint32_t kStep = 2;
  const runboard::File file(path);
  runboard::RecordReader reader(file, 0, file.stamp().size);
  int count = 0;
  std::int64_t step = 0;
  for (auto record = reader.next(); record; record = reader.next()) {
    ++count;
    step = wire::field_in(record->payload, kStep).integer();
  }
  json.value(count).value(step);
}

}  // namespace

runboard::Json list_records(const runboard::Host& host) {
  runboard::Json json;
  return json.array([&] {
    for (const auto& root : host.log_directories()) {
      runboard::FolderWalk::run(host, host.path(root.path.text()), [&](const runboard::WalkedFolder& folder) {
        for (const auto& name : folder.files) {
          write_records(json.value(runboard::run_name(root.prefix, folder.names)), folder.path / name);
        }
        return true;
      });
    }
  });
}

runboard::Json parse_samples() {
  runboard::proto::Graph graph;
  const auto fault = runboard::parse_text_proto("node { name: 'x' op: 'Const' }", 10, graph);
  const runboard::graph::ViewedGraph viewed(std::move(graph), {});
  const auto document = runboard::json::parse(R"({"word": "deep"})");

  runboard::Json json;
  return json.object([&] {
    json.field("fault", fault).field("node", viewed.definition().node(0).name());
    json.field("shape", wire::shape_in(wire::bytes_field(2, wire::integer_field(1, 7)), 4));
    json.field("word", runboard::json::text(runboard::json::member(document, "word")));
    json.field("matches", runboard::Pattern("^LO")("loss"));
  });
}

}  // namespace notes
