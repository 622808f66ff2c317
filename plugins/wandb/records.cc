#include "records.h"

#include <algorithm>
#include <utility>

#include "console.h"
#include "framing.h"
#include "history.h"
#include "media.h"
#include "runboard/fields.h"

namespace runboard::wandb {
namespace {

using wire::field_in;

// W&B writes a block only when it is full.
constexpr const char* kSecondsUnflushed = "3600";

std::optional<double> scalar_in(const json::Value& value) {
  if (value.IsNumber()) return value.GetDouble();
  const auto text = json::text(value);
  return text == "NaN" || text.ends_with("Infinity") ? parse_number<double>(text) : std::nullopt;
}

class RecordParser {
 public:
  RecordParser(Output& output, std::string_view state) : output_(&output) {
    if (state.empty()) return;
    has_console_entry_ = state.front() == '+';
    step_ = parse_number<std::int64_t>(state.substr(1)).value_or(0);
  }

  [[nodiscard]] std::string state() const { return (has_console_entry_ ? '+' : ' ') + std::to_string(step_); }

  void read(std::uint64_t offset, std::string_view record) {
    wire::for_each_field(record, [&](const wire::Field& field) {
      if (field.number == schema::Record::kHistoryFieldNumber) read_history(offset, field.bytes);
      if (field.number == schema::Record::kOutputFieldNumber || field.number == schema::Record::kRawOutputFieldNumber)
        read_console(offset, field.bytes);
      if (field.number == schema::Record::kConfigFieldNumber) read_config(field.bytes);
      if (field.number == schema::Record::kStatsFieldNumber) read_stats(field.bytes);
      if (field.number == schema::Record::kRunFieldNumber) read_run(field.bytes);
      if (field.number == schema::Record::kExitFieldNumber) read_exit(field.bytes);
    });
  }

 private:
  void read_history(std::uint64_t offset, std::string_view history) {
    const HistoryRow row(history);
    const auto [step, step_key] = row.step();
    const double wall_time = row.wall_time();
    std::vector<std::string_view> objects;
    for (const auto& [key, value] : row.leaves()) {
      if (key.ends_with("/_type")) objects.push_back(std::string_view(key).substr(0, key.rfind('/') + 1));
    }
    for (const auto object : objects) {
      const auto tag = object.substr(0, object.size() - 1);
      if (const auto plugin = plugin_for(row.type_of(tag)); !plugin.empty()) {
        output_->add(output_->tensors(plugin, tag), {.step = step, .wall_time = wall_time, .value = 0, .item = offset});
      }
    }
    for (const auto& [key, value] : row.leaves()) {
      const auto lies_in = [&name = key](std::string_view object) { return name.starts_with(object); };
      if (key.starts_with('_') || key == step_key || std::ranges::any_of(objects, lies_in)) continue;
      if (const auto number = scalar_in(*value)) output_->add_scalar(output_->scalars(key), step, wall_time, *number);
    }
    step_ = std::max(step_, step);
    has_console_entry_ = false;
  }

  void read_console(std::uint64_t offset, std::string_view line) {
    const bool had_console_entry = std::exchange(has_console_entry_, true);
    if (had_console_entry) return;
    const double wall_time = seconds_in(field_in(line, schema::ConsoleLine::kTimeFieldNumber).bytes);
    output_->add(output_->tensors("text", kConsoleTag),
                 {.step = step_, .wall_time = wall_time, .value = 0, .item = offset});
  }

  // They have times but no steps, and so get the step that training had reached.
  void read_stats(std::string_view stats) {
    const double wall_time = seconds_in(field_in(stats, schema::Stats::kTimeFieldNumber).bytes);
    for_each_item(stats, schema::Stats::kItemsFieldNumber, '.', [&](const std::string& key, std::string_view value) {
      if (const auto number = parse_number<double>(value)) {
        output_->add_scalar(output_->scalars("system/" + key), step_, wall_time, *number);
      }
    });
  }

  void read_config(std::string_view config) {
    for_each_item(config, schema::Config::kUpdatesFieldNumber, '.',
                  [this](const std::string& key, std::string_view value) {
                    if (!key.starts_with("_wandb")) output_->hparam(key, value);
                  });
  }

  void read_run(std::string_view run) {
    const auto id = field_in(run, schema::Run::kIdFieldNumber).bytes;
    const auto name = field_in(run, schema::Run::kNameFieldNumber).bytes;
    output_->attribute(RUNBOARD_JOB_ID, id);
    output_->attribute(RUNBOARD_LABEL, name.empty() ? id : name);
    output_->attribute(RUNBOARD_JOB_NAME, "./" + std::string(name.empty() ? id : name));
    output_->attribute(RUNBOARD_QUIET_SECONDS, kSecondsUnflushed);
    output_->attribute("project", field_in(run, schema::Run::kProjectFieldNumber).bytes);
    output_->attribute("group", field_in(run, schema::Run::kGroupFieldNumber).bytes);
    read_config(field_in(run, schema::Run::kConfigFieldNumber).bytes);
  }

  void read_exit(std::string_view exit) {
    const auto code = static_cast<std::int32_t>(field_in(exit, schema::Exit::kCodeFieldNumber).integer());
    output_->attribute("exit_code", std::to_string(code));
    output_->attribute(RUNBOARD_OUTCOME, code == 0 ? "finished" : "died");
  }

  Output* output_;
  std::int64_t step_ = 0;           // The highest so far.
  bool has_console_entry_ = false;  // Since the last row of the history.
};

}  // namespace

std::size_t parse_records(const Chunk& chunk, Output& output) {
  const std::size_t start = chunk.offset == 0 ? kFileHeaderBytes : 0;
  if (chunk.bytes.size() < start) return 0;
  if (start != 0 && !chunk.bytes.starts_with(kFileStart)) throw NotALog("it does not begin as W&B's files do");
  RecordParser parser(output, chunk.state);
  const auto on_damage = [&](std::uint64_t offset, std::uint64_t length, std::string_view reason) {
    output.damage(offset, length, reason);
  };
  const auto on_record = [&](std::uint64_t offset, std::string_view record) {
    try {
      parser.read(offset, record);
    } catch (const wire::Malformed& fault) {
      on_damage(offset, record.size(), fault.what());
    }
    return true;
  };
  const auto used = for_each_record(chunk.bytes.substr(start), chunk.offset + start, {on_record, on_damage});
  output.keep(parser.state());
  return start + used;
}

}  // namespace runboard::wandb
