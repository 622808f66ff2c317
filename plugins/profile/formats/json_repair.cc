#include "formats/json_repair.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "formats/bounds.h"
#include "formats/chrome_fields.h"
#include "runboard/json.h"

namespace runboard::profile {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kSpace = " \t\r\n";

std::string quoted(std::string_view text) { return Json().value(text).take(); }

// Up to a hole in the file, or the phase of a second event. A string that ran on past either would hide lost events.
std::string_view within_one_event(std::string_view text) {
  static const RE2 phase(R"("ph":\s*"\w")", RE2::Latin1);
  re2::StringPiece rest(text.data(), text.size());
  int phases = 0;
  while (phases < 2 && RE2::FindAndConsume(&rest, phase)) ++phases;
  if (phases == 2) text.remove_suffix(rest.size());
  constexpr std::string_view kHole("\0\0\0\0", 4);
  return text.substr(0, text.find(kHole));
}

std::string_view after_space(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kSpace), text.size()));
}

class Repairer {
 public:
  explicit Repairer(std::string_view text) : rest_(text) {}

  std::optional<Repaired> run() && {
    const auto size = rest_.size();
    do {
      rest_ = after_space(rest_);
      if (rest_.empty() || open_.size() > kMaxJsonDepth || !take_token()) return std::nullopt;
    } while (!open_.empty());
    return Repaired{.json = std::move(json_), .length = size - rest_.size()};
  }

 private:
  bool take_token() {
    const char mark = rest_.front();
    if (mark == '"') return take_pasted_name() || take_string();
    if (std::string_view("{}[]:,").find(mark) == kNowhere) return take_word();
    const bool closes = mark == '}' || mark == ']';
    if (closes && open_.empty()) return false;
    if ((closes || mark == ',') && json_.ends_with(':')) json_ += "null";
    if (closes && json_.ends_with(',')) json_.pop_back();
    if (closes) open_.pop_back();
    if (mark == '{' || mark == '[') open_ += mark;
    return take(1, std::string(1, mark));
  }

  // An event's name may hold anything, and is all that comes before its pid.
  bool take_pasted_name() {
    if (open_ != "{" || !json_.ends_with(R"("name":)") || has_name_) return false;
    has_name_ = true;
    const auto end = rest_.find(R"(", "pid":)", 1);
    if (end == kNowhere) return false;
    const auto name = rest_.substr(1, end - 1);
    // Unless this event has its fields in another order.
    static const RE2 other_field(R"re(",\s*"(ph|cat|ts|dur|tid|id|args|s)":)re");
    return !RE2::PartialMatch({name.data(), name.size()}, other_field) && take(end + 1, quoted(name));
  }

  // It ends at the first quote after which the JSON can go on.
  bool take_string() {
    for (auto end = rest_.find('"', 1); end != kNowhere; end = rest_.find('"', end + 1)) {
      if (!can_follow_string(after_space(rest_.substr(end + 1)))) continue;
      const auto token = rest_.substr(0, end + 1);
      return take(token.size(), is_valid(token) ? std::string(token) : quoted(token.substr(1, end - 1)));
    }
    return false;
  }

  [[nodiscard]] bool can_follow_string(std::string_view text) const {
    static const RE2 next_member(R"(,\s*("[^"\n]*"\s*:|\})|\}\s*([,}\]]|$))", RE2::Latin1);
    static const RE2 next_item(R"(,|\]\s*[,}\]])", RE2::Latin1);
    if (open_.ends_with('{') && !json_.ends_with(':')) return text.starts_with(':');
    re2::StringPiece start(text.data(), std::min<std::size_t>(text.size(), 1000));
    return RE2::Consume(&start, open_.ends_with('[') ? next_item : next_member);
  }

  // A number, true, false or null. Any other word becomes a string.
  bool take_word() {
    const auto end = rest_.find_first_of(",:{}[]\"\n");
    if (end == kNowhere) return false;
    const auto word = trim(rest_.substr(0, end));
    return take(end, is_valid(word) ? std::string(word) : quoted(word));
  }

  bool is_valid(std::string_view token) {
    const auto result = parser_.parse(std::string(token).c_str(), ignored_);
    return result.is_valid && result.length == token.size();
  }

  bool take(std::size_t length, const std::string& replacement) {
    rest_.remove_prefix(length);
    json_ += replacement;
    return true;
  }

  std::string_view rest_;
  std::string json_;
  std::string open_;  // The brackets that are open.
  bool has_name_ = false;
  FieldParser parser_;
  ChromeFields ignored_;
};

}  // namespace

std::optional<Repaired> repair_json(std::string_view text) {
  return Repairer(within_one_event(text.substr(0, kMaxRepairedBytes))).run();
}

}  // namespace runboard::profile
