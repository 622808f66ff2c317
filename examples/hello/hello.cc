// The smallest useful plugin: a flag, a route that reads the logs, and a tab (web/index.js).
#include <runboard/plugin.h>

#include <string>

namespace {

constexpr runboard::Flag<std::string> kGreeting{
    .name = "hello_greeting", .default_value = "Hello", .help = "What the Hello tab says."};

class Hello {
 public:
  static void describe(runboard::Description<Hello>& plugin) {
    plugin.name("hello").version("1.0").tab("Hello").flag(kGreeting);
    plugin.get("greeting", &Hello::greeting);
  }

  explicit Hello(runboard::Host host) : host_(host), greeting_(host.flag(kGreeting)) {}

  // Without this, the tab would wait for summaries that name this plugin.
  [[nodiscard]] static bool is_active() { return true; }

 private:
  // GET /data/plugin/hello/greeting
  [[nodiscard]] runboard::Json greeting(const runboard::Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    runboard::Json json;
    json.object([&] { json.field("greeting", greeting_).field("runs", snapshot.runs().size()); });
    return json;
  }

  runboard::Host host_;
  std::string greeting_;
};

}  // namespace

RUNBOARD_PLUGIN(Hello)
