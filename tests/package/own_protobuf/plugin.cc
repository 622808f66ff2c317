// Links the system's protobuf, which is of another version than a portable package's.
#include "runboard/plugin.h"

#include <google/protobuf/text_format.h>
#include <google/protobuf/wrappers.pb.h>

#include "runboard/scalar_chart.h"

namespace {

runboard::Json decoded() {
  google::protobuf::Int64Value number;
  std::string written;
  if (number.ParseFromString("\x08\x2A")) google::protobuf::TextFormat::PrintToString(number, &written);
  return runboard::Json().value(written);
}

class OwnProtobuf {
 public:
  static void describe(runboard::Description<OwnProtobuf>& plugin) {
    plugin.name("own_protobuf").get("chart", &OwnProtobuf::chart);
    plugin.get("text", [](OwnProtobuf& /*plugin*/, const runboard::Request& /*request*/) { return decoded(); });
  }

  explicit OwnProtobuf(runboard::Host host) : host_(host) {}

 private:
  void chart(runboard::Exchange& exchange) const { runboard::scalar_chart::answer_lines(exchange, host_.snapshot()); }

  runboard::Host host_;
};

}  // namespace

RUNBOARD_PLUGIN(OwnProtobuf)
