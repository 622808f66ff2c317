// Answers with the step of the event that is posted to it.
#include <runboard/plugin.h>
#include <runboard/proto/event.pb.h>

namespace {

struct UsesProto {
  static void describe(runboard::Description<UsesProto>& plugin) {
    plugin.name("uses_proto").post("step", [](UsesProto& /*plugin*/, const runboard::Request& request) {
      runboard::proto::Event event;
      if (!event.ParseFromString(std::string(request.body()))) throw runboard::BadRequest("not an event");
      return runboard::Json().value(event.step());
    });
  }

  explicit UsesProto(runboard::Host /*host*/) {}
};

}  // namespace

RUNBOARD_PLUGIN(UsesProto)
