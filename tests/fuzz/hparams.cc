#include "runboard/wire.h"
#include "settings/logged.h"
#include "settings/settings_text.h"
#include "table/condition.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

using wire::bytes_field;

const std::string& session_start() {
  const auto hparam = [](std::string_view name, const std::string& value) {
    return bytes_field(1, bytes_field(1, name) + bytes_field(2, value));
  };
  static const auto kContent =
      bytes_field(3, hparam("lr", wire::double_field(2, 0.1)) + hparam("optimizer", bytes_field(3, "adam")) +
                         hparam("bias", wire::integer_field(4, 1)));
  return kContent;
}

runboard_status visit_series(const runboard_snapshot* /*snapshot*/, const runboard_query* query,
                             runboard_status (*visit)(void*, const runboard_series*), void* context) {
  for (const auto& [plugin, tag] : {std::pair("hparams", "_hparams_/session_start_info"), {"scalars", "val/loss"}}) {
    if (view(query->plugin) != plugin || (query->tag.data != nullptr && view(query->tag) != tag)) continue;
    runboard_series series{};
    series.run = str("run");
    series.plugin = str(plugin);
    series.tag = str(tag);
    series.plugin_content = str(session_start());
    series.kind = RUNBOARD_SCALARS;
    visit(context, &series);
  }
  return RUNBOARD_OK;
}

runboard_status read_one_point(const runboard_series_handle* /*series*/, const runboard_selection* /*selection*/,
                               runboard_status (*visit)(void*, const runboard_point*, std::size_t), void* context) {
  const Point point{};
  return visit(context, &point, 1);
}

// One run, with three hyperparameters and one point of "val/loss".
Snapshot one_run() {
  static runboard_data data{};
  data.open = [](auto) -> const runboard_snapshot* { return nullptr; };
  data.close = [](auto) {};
  data.history = [](auto, runboard_history* history) -> runboard_status {
    history->current_count = 1;
    return RUNBOARD_OK;
  };
  static runboard_attempts attempts{};
  attempts.attempts = [](auto, auto, auto visit, void* context) {
    runboard_attempt attempt{};
    attempt.name = attempt.run.name = str("run");
    attempt.number = attempt.count = 1;
    return visit(context, &attempt);
  };
  attempts.attributes = [](auto...) -> runboard_status { return RUNBOARD_OK; };
  attempts.series = visit_series;
  attempts.read = read_one_point;
  attempts.contents = [](auto, auto visit, void* context) {
    const runboard_str content = str(session_start());
    return visit(context, &content);
  };
  return {data, attempts, {}};
}

void filter_runs(std::string_view input) {
  static const Snapshot kSnapshot = one_run();
  static const hparams::RunTable kTable(
      kSnapshot, 0, [](const Attempt& /*attempt*/) { return std::make_shared<const hparams::Values>(); },
      [](auto /*attempts*/) { return hparams::StandingsById{{kSnapshot.attempts().at(0).id, {}}}; });
  std::ignore = hparams::parse_condition(input, kTable)(kTable.rows().at(0));
}

auto settings_target(const auto& read) {
  return [read](std::string_view input) {
    hparams::Values values;
    read(input, values);
    require(values.size() <= hparams::kMaxSettings, "settings have a limit");
  };
}

void read_json(std::string_view text, hparams::Values& values) { hparams::read_json_settings(text, "", values); }

void mask(std::string_view input) {
  std::ignore = hparams::masked_settings_text(input);
  std::ignore = hparams::masked_metadata(input);
}

}  // namespace

std::vector<Target> targets() {
  return {{"filters",
           filter_runs,
           {"optimizer = adam and min(val/loss) < 1.2", "not (lr >= 1e-3 or bias != true)", R"(optimizer ~ "^a.*")"}},
          {"yaml_settings",
           settings_target(&hparams::read_yaml_settings),
           {"a: &a {b: 1e-3}\nc:\n  <<: [*a]\nd: !!python/tuple\n- '1'\n- [~]\n"}},
          {"json_settings",
           settings_target(&read_json),
           {R"({"a": {"api_key": "x"}, "b": [[1], {"c": NaN}], "u": "s3://a:b@c"})"}},
          {"masking", mask, {session_start(), R"({"a": {"api_key": ["x"]}, "b": NaN})", "|a|b|\n|-|-|\n|token|x|"}},
          {"table_settings", settings_target(&hparams::read_table_settings), {"|param|value|\n|-|-|\n|gamma|0.99|"}}};
}

}  // namespace runboard::fuzz
