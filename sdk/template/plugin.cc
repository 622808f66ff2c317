// Serves the last value of some scalars, which web/index.js shows as a table.
#include <runboard/plugin.h>

#include <string>
#include <string_view>

namespace {

constexpr runboard::Flag<std::string> kFilter{
    .name = "my_plugin_filter", .default_value = "loss", .help = "Shows the scalars whose tag contains this text."};

void write_row(runboard::Json& json, const runboard::Series& series) {
  const runboard::Point last = series.at(series.size() - 1);
  json.field("run", series.run()).field("tag", series.tag()).field("step", last.step).field("last", last.value);
}

// The host makes one of these, and calls its handlers on several threads at once.
class MyPlugin {
 public:
  static void describe(runboard::Description<MyPlugin>& plugin) {
    plugin.name("my_plugin").version("0.1").tab("MyPlugin").shows("scalars").flag(kFilter);
    plugin.get("rows", &MyPlugin::rows);
  }

  explicit MyPlugin(runboard::Host host) : host_(host), filter_(host.flag(kFilter)) {}

 private:
  // GET /data/plugin/my_plugin/rows
  [[nodiscard]] runboard::Json rows(const runboard::Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    runboard::Json json;
    json.array([&] {
      for (const auto& series : snapshot.series({.plugin = "scalars"})) {
        const bool matches = series.tag().find(filter_) != std::string_view::npos;
        if (matches && series.size() > 0) json.object([&] { write_row(json, series); });
      }
    });
    return json;
  }

  runboard::Host host_;
  std::string filter_;
};

}  // namespace

RUNBOARD_PLUGIN(MyPlugin)
