#include "settings/settings_text.h"

#include <rapidjson/error/en.h>

#include <algorithm>

#include "runboard/detail/json_leaves.h"
#include "settings/credentials.h"

namespace runboard::hparams {
namespace {

// A classifier's config lists its classes twice.
bool is_class_list(std::string_view name) {
  return name.find("id2label.") != std::string_view::npos || name.find("label2id.") != std::string_view::npos;
}

Value value_of_leaf(const json::Value& leaf) {
  if (leaf.IsBool()) return leaf.GetBool();
  if (leaf.IsString()) return std::string(json::text(leaf));
  // A double cannot hold every seed of 64 bits.
  const bool is_long = (leaf.IsInt64() || leaf.IsUint64()) && std::abs(leaf.GetDouble()) >= 0x1p53;
  if (is_long) return leaf.IsInt64() ? std::to_string(leaf.GetInt64()) : std::to_string(leaf.GetUint64());
  return leaf.IsNumber() ? Value(leaf.GetDouble()) : Value(std::string("None"));
}

bool has_objects(const json::Value& list) {
  return std::ranges::any_of(json::items(list),
                             [](const json::Value& item) { return item.IsObject() || item.IsArray(); });
}

// NOLINTBEGIN(misc-no-recursion): bounded by json::kMaxDepth.
void add_json(const json::Value& value, std::string path, Values& values, int depth) {
  if (depth > json::kMaxDepth) return;
  json::for_each_leaf(value, path, '.', [&](std::string_view name, const json::Value& leaf) {
    if (!leaf.IsArray()) return put_setting(values, name, value_of_leaf(leaf));
    if (has_objects(leaf)) {
      for (std::size_t index = 0; const json::Value& item : json::items(leaf)) {
        add_json(item, std::string(name) + '.' + std::to_string(index++), values, depth + 1);
      }
      return;
    }
    std::string text;
    for (const json::Value& item : json::items(leaf)) text += (text.empty() ? "" : ", ") + text_of(value_of_leaf(item));
    put_setting(values, name, '[' + text + ']');
  });
}
// NOLINTEND(misc-no-recursion)

// Without spaces or line ends. `has_changed` is set if anything is masked.
// NOLINTNEXTLINE(misc-no-recursion): bounded by json::kMaxDepth.
std::string masked_json(const json::Value& value, const std::string& path, bool& has_changed, int depth) {
  Json out;
  if (value.IsObject() && depth < json::kMaxDepth) {
    for (const auto& each : value.GetObject()) {
      const auto name = path + '.' + std::string(json::text(each.name));
      out.key(json::text(each.name)).raw(masked_json(each.value, name, has_changed, depth + 1));
    }
    return '{' + out.take() + '}';
  }
  if (value.IsArray() && depth < json::kMaxDepth) {
    for (const json::Value& item : json::items(value)) out.raw(masked_json(item, path, has_changed, depth + 1));
    return '[' + out.take() + ']';
  }
  if (value.IsNumber() && std::isnan(value.GetDouble())) return "NaN";
  const Value logged = value_of_leaf(value);
  // Hugging Face has put "<HUB_TOKEN>" in the token's place already.
  const bool is_placeholder = json::text(value).starts_with('<') && json::text(value).ends_with("_TOKEN>");
  const Value shown = is_placeholder ? logged : masked(path, logged);
  has_changed = has_changed || shown != logged;
  return value.IsNull() ? "null" : json_text_of(shown);
}

// The name and the value in a row of two cells.
std::optional<std::pair<std::string_view, std::string_view>> cells_of(std::string_view line) {
  line = trim(line);
  const auto middle = line.find('|', 1);
  if (!line.starts_with('|') || !line.ends_with('|') || middle >= line.size() - 1) return std::nullopt;
  return std::pair(trim(line.substr(1, middle - 1)), trim(line.substr(middle + 1, line.size() - middle - 2)));
}

// The rows are masked by their names, and then the whole text by the forms that credentials have.
std::string masked_table(std::string_view text) {
  std::string result;
  const char* copied_to = text.begin();
  for (const auto line : split(text, '\n')) {
    const auto cells = cells_of(line);
    if (!cells) continue;
    const auto& [name, cell] = *cells;
    if (masked(name, value_of_plain_text(cell)) != Value(std::string(kMask))) continue;
    result.append(copied_to, cell.begin()).append(kMask);
    copied_to = cell.end();
  }
  return text_of(masked("", result.append(copied_to, text.end())));
}

}  // namespace

std::string masked_settings_text(std::string_view text) {
  const auto parsed = json::parse(text);
  if (!parsed.IsObject()) return masked_table(text);
  bool has_changed = false;
  auto written = masked_json(parsed, "", has_changed, 0);
  return has_changed ? written : std::string(text);
}

void put_setting(Values& values, std::string_view name, Value value) {
  if (name.empty() || name.size() > kMaxSettingBytes || is_class_list(name)) return;
  if (values.size() >= kMaxSettings && !values.contains(name)) return;
  if (const auto* number = std::get_if<double>(&value); number != nullptr && std::isnan(*number))
    value = std::string("NaN");
  value = masked(name, std::move(value));
  if (auto* text = std::get_if<std::string>(&value); text != nullptr && text->size() > kMaxSettingBytes) {
    text->replace(kMaxSettingBytes, std::string::npos, "\u2026");
  }
  values.insert_or_assign(std::string(name), std::move(value));
}

void read_json_settings(std::string_view text, std::string_view name, Values& values) {
  rapidjson::ParseResult fault;
  const auto parsed = json::parse(text, &fault);
  if (fault.IsError()) {
    const auto line = std::ranges::count(text.substr(0, fault.Offset()), '\n') + 1;
    std::string reason = rapidjson::GetParseError_En(fault.Code());
    throw BadSettings("line " + std::to_string(line) + ": " + lower_case(reason.substr(0, reason.size() - 1)));
  }
  add_json(parsed, std::string(name), values, 0);
}

void read_table_settings(std::string_view text, Values& values) {
  bool is_below_rule = false;
  for (const auto line : split(text, '\n')) {
    const auto cells = cells_of(line);
    if (!cells) continue;
    if (is_below_rule) put_setting(values, cells->first, value_of_plain_text(cells->second));
    is_below_rule = is_below_rule || trim(line).find_first_not_of("|-: ") == std::string_view::npos;
  }
}

Value value_of_plain_text(std::string_view text) {
  const auto word = text.size() <= 5 ? lower_case(text) : "";
  if (word == "true" || word == "false") return word == "true";
  if (word == "null" || word == "~") return std::string("None");
  if (word == ".inf" || word == "-.inf") return word == ".inf" ? HUGE_VAL : -HUGE_VAL;
  const bool is_padded = text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9';
  const bool is_long = text.size() > 15 && text.find_first_not_of("-0123456789") == std::string_view::npos;
  const auto number = is_padded || is_long ? std::nullopt : parse_number<double>(text);
  return number ? Value(*number) : Value(std::string(text));
}

}  // namespace runboard::hparams
