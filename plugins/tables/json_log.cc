#include "json_log.h"

#include <algorithm>
#include <unordered_map>

#include "cells.h"
#include "rollouts.h"
#include "row_writer.h"
#include "runboard/detail/json_leaves.h"

namespace runboard::tables {
namespace {

// A log may begin with its settings and its environment.
constexpr std::size_t kMostLinesBeforeRows = 20;
constexpr std::size_t kMaxFirstLinesBytes = std::size_t{1} << 20U;

// With its line end, unless the text ends before one.
std::string_view first_line(std::string_view text) {
  const auto end = text.find('\n');
  if (end != std::string_view::npos) return text.substr(0, end + 1);
  return text.substr(0, std::min(text.find('\r'), text.size() - 1) + 1);
}

bool has_end(std::string_view line) { return line.ends_with('\n') || line.ends_with('\r'); }

// A data set may have a key "step" too.
bool may_be_rollouts(const TextChunk& chunk, Trust trust) {
  return trust != Trust::kEndingOnly || is_named_like_rollouts(tag_of_rollouts(chunk.path));
}

// Returns false if too little has been written to tell. Throws NotALog.
bool begins_like_a_log(const TextChunk& chunk, const StepNames& steps, Trust trust) {
  if (trust == Trust::kKnown && trim(chunk.bytes).starts_with('[')) {
    throw NotALog("it is one JSON array; write one object on each line");
  }
  std::vector<std::string> seen;
  std::size_t lines = 0;
  std::string path;
  for (auto rest = chunk.bytes; !rest.empty() && lines < kMostLinesBeforeRows;) {
    const auto line = first_line(rest);
    rest.remove_prefix(line.size());
    if (trim(line).empty()) continue;
    const auto row = json::parse(line);
    ++lines;
    // Other JSON is spread over lines.
    if (lines == 1 && has_end(line) && !row.IsObject() && trim(line).size() < 8) throw NotALog();
    if (may_be_rollouts(chunk, trust) && step_of_sample(row, steps, chunk.path)) return true;
    std::vector<std::string> names;
    std::size_t longest_text = 0;
    json::for_each_leaf(row, path, '/', [&](std::string_view name, const json::Value& value) {
      names.emplace_back(name);
      longest_text = std::max(longest_text, json::text(value).size());
    });
    const auto step = steps.step_among(names);
    if (step && looks_like_a_log(names, longest_text, trust)) return true;
    if (!step && lines > 1) seen = std::move(names);
  }
  if (lines < kMostLinesBeforeRows && !chunk.is_final && chunk.bytes.size() < kMaxFirstLinesBytes) return false;
  throw refusal_without_steps(seen, trust);
}

class JsonParser {
 public:
  JsonParser(Output& output, const StepNames& steps) : output_(&output), writer_(output), steps_(&steps) {}

  // Returns what is wrong with it, if anything.
  std::string read_row(const json::Value& row) {
    if (!row.IsObject()) return "is not a JSON object";
    leaves_.clear();
    json::for_each_leaf(row, path_, '/', [this](std::string_view name, const json::Value& value) {
      leaves_.push_back({&key_named(name), &value});
    });
    const auto step = std::ranges::min_element(leaves_, {}, [](const Leaf& leaf) { return leaf.key->step_rank; });
    const bool has_step = step != leaves_.end() && step->key->step_rank != SIZE_MAX;
    if (!has_step) return has_rows && std::ranges::any_of(leaves_, is_number) ? "has no step" : "";
    const auto at = step_in(*step->value);
    if (!at) return "has no whole number as its step, under \"" + step->key->column.name + '"';
    for (const Leaf& leaf : leaves_) {
      if (&leaf != &*step) add(leaf.key->column, *leaf.value);
    }
    writer_.end_row(*at);
    has_rows = true;
    return "";
  }

  bool has_rows = false;

 private:
  struct Key {
    Column column;
    std::size_t step_rank;
  };

  struct Leaf {
    Key* key;
    const json::Value* value;
  };

  static bool is_number(const Leaf& leaf) { return leaf.value->IsNumber(); }

  static std::optional<std::int64_t> step_in(const json::Value& value) {
    return value.IsString() ? parse_number<std::int64_t>(json::text(value)) : json::whole(value);
  }

  Key& key_named(std::string_view name) {
    // Most rows have the keys of the row before.
    const auto place = leaves_.size();
    if (place < latest_keys_.size() && latest_keys_[place]->column.name == name) return *latest_keys_[place];
    auto found = keys_.find(std::string(name));
    if (found == keys_.end()) {
      found = keys_.emplace(name, Key{Column(std::string(name)), steps_->rank_of(name).value_or(SIZE_MAX)}).first;
    }
    latest_keys_.resize(std::max(latest_keys_.size(), place + 1));
    return *(latest_keys_[place] = &found->second);
  }

  void add(Column& column, const json::Value& value) {
    if (column.role == Role::kSetting) {
      output_->hparam(replace_all(column.name.substr(kSettingPrefix.size()), "/", "."), json::written(value));
    } else if (value.IsNumber()) {
      writer_.add(column, value.GetDouble());
    } else if (value.IsBool() && column.role == Role::kDone) {
      writer_.add(column, value.GetBool() ? "true" : "false");
    } else if (const auto number =
                   column.role == Role::kValue && value.IsString() ? number_in(json::text(value)) : std::nullopt) {
      writer_.add(column, *number);
    } else if (value.IsString()) {
      writer_.add(column, json::text(value));
    }
  }

  Output* output_;
  RowWriter writer_;
  const StepNames* steps_;
  std::unordered_map<std::string, Key> keys_;
  std::vector<Key*> latest_keys_;
  std::vector<Leaf> leaves_;
  std::string path_;
};

}  // namespace

std::size_t parse_json_lines(const TextChunk& chunk, Output& output, const StepNames& steps, Trust trust) {
  if (chunk.offset == 0 && !begins_like_a_log(chunk, steps, trust)) return 0;
  JsonParser parser(output, steps);
  parser.has_rows = chunk.offset != 0;
  // The count of lines, and after a space the step of the last sample.
  const auto space = std::min(chunk.state.find(' '), chunk.state.size());
  auto lines = parse_number<std::uint64_t>(chunk.state.substr(0, space)).value_or(0);
  auto sample_step = parse_number<std::int64_t>(trim(chunk.state.substr(space)));
  const bool seeks_samples = may_be_rollouts(chunk, trust);
  std::size_t used = 0;
  while (used < chunk.bytes.size()) {
    const auto line = first_line(chunk.bytes.substr(used));
    rapidjson::ParseResult fault;
    const auto row = json::parse(line, &fault);
    // An object that is closed is whole, with or without a line end.
    if (!has_end(line) && !row.IsObject()) break;
    std::string complaint;
    if (const auto step = seeks_samples ? step_of_sample(row, steps, chunk.path) : std::nullopt;
        step && step != sample_step) {
      sample_step = step;
      output.add(output.tensors("text", tag_of_rollouts(chunk.path)),
                 {.step = *step, .wall_time = kNoTime, .value = 0, .item = chunk.offset_of(used)});
    }
    if (!fault.IsError()) {
      complaint = parser.read_row(row);
    } else if (fault.Code() != rapidjson::kParseErrorDocumentEmpty || !trim(line).empty()) {
      complaint = "is not JSON, at byte " + std::to_string(fault.Offset() + 1) + " of the line";
    }
    if (!complaint.empty()) {
      const auto begin = chunk.offset_of(used);
      output.damage(begin, chunk.offset_of(used + line.size()) - begin,
                    "line " + std::to_string(lines + 1) + ' ' + complaint);
    }
    lines += line.ends_with('\n') ? 1 : 0;
    used += line.size();
  }
  chunk.keep(output, std::to_string(lines) + (sample_step ? ' ' + std::to_string(*sample_step) : ""));
  return chunk.used_by(used);
}

}  // namespace runboard::tables
