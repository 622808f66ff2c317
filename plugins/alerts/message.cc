#include "message.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "runboard/detail/format.h"
#include "runboard/detail/json_leaves.h"

namespace runboard::alerts {
namespace {

constexpr std::size_t kMostLines = 10;
constexpr std::size_t kMostListedAlerts = 100;
constexpr std::size_t kLongestName = 200;
constexpr std::size_t kLongestSentence = 600;

std::string with_entities(const std::string& text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

// No chat formats what is in backticks. Some still find mentions and links there, which a zero-width space prevents.
std::string as_code(std::string_view text) {
  std::string inert = replace_all(with_entities(std::string(text)), "`", "'");
  inert = replace_all(replace_all(inert, "@", "@\u200B"), "://", ":\u200B//");
  return '`' + inert + '`';
}

bool is_letter_or_digit(char character) {
  return (character >= '0' && character <= '9') || (character >= 'a' && character <= 'z') ||
         (character >= 'A' && character <= 'Z');
}

// Such as "train/grad_norm", "1,200" and "3.2e+12".
bool is_plain_word(std::string_view word) {
  for (std::size_t at = 0; at < word.size(); ++at) {
    const char next = at + 1 < word.size() ? word[at + 1] : ' ';
    const bool is_inside = at > 0 && is_letter_or_digit(word[at - 1]) && is_letter_or_digit(next);
    const bool is_in_number = next >= '0' && next <= '9';
    const bool is_harmless = std::string_view("/-+=,").find(word[at]) != std::string_view::npos;
    if (!is_letter_or_digit(word[at]) && !is_harmless && !(word[at] == '_' && is_inside) &&
        !(word[at] == '.' && is_in_number))
      return false;
  }
  return true;
}

// A sentence has tags in it, which are the user's text.
std::string as_chat_text(std::string_view sentence) {
  const std::string whole = detail::shortened(detail::printable(sentence), kLongestSentence);
  std::string text;
  for (const auto word : split(whole, ' ')) {
    const auto core = word.substr(0, word.find_last_not_of(".,;") + 1);
    text += (text.empty() ? "" : " ") + (is_plain_word(core) ? std::string(core) : as_code(core));
    text += word.substr(core.size());
  }
  return text;
}

std::string chat_line_of(const json::Value& alert) {
  const auto field = [&](const char* key) { return json::text(json::member(alert, key)); };
  return (field("severity") == "serious" ? "*Serious:* " : "") +
         as_code(detail::shortened(detail::printable(field("run")), kLongestName)) + ": " +
         as_chat_text(field("text")) + " <" + with_entities(std::string(field("link"))) + "|Show>";
}

std::string chat_text_of(std::span<const std::string_view> alerts, std::uint64_t total) {
  std::string text = total > 1 ? "runboard has " + detail::count_of(total, "alert") + ".\n" : "";
  for (const auto alert : alerts | std::views::take(kMostLines)) text += chat_line_of(json::parse(alert)) + '\n';
  if (total > kMostLines) text += "The other " + std::to_string(total - kMostLines) + " are not shown.\n";
  text.pop_back();
  return text;
}

}  // namespace

std::string alert_of(const Event& event, std::string_view page_url) {
  std::string link = std::string(page_url) + "#at.run=" + percent_encoded(event.attempt);
  if (event.tag) link += "&at.tag=" + percent_encoded(*event.tag);
  if (event.step && event.kind != kEnded) link += "&at.step=" + std::to_string(*event.step);
  const auto id = detail::hash_as_text(event.launch + '\n' + event.topic + '\n' + event.text);
  Json json;
  json.object([&] {
    event.write(json);
    json.field("link", link).field("id", id);
  });
  return json.take();
}

bool is_serious(std::string_view alert) {
  return json::text(json::member(json::parse(alert), "severity")) == "serious";
}

std::string message_of(std::span<const std::string> alerts, std::uint64_t dropped) {
  std::vector<std::string_view> gravest_first(alerts.begin(), alerts.end());
  std::ranges::stable_partition(gravest_first, is_serious);
  const auto total = alerts.size() + dropped;
  const auto first = json::parse(gravest_first.front());
  Json json;
  json.object([&] {
    json.field("text", chat_text_of(gravest_first, total)).field("unfurl_links", false).field("count", total);
    for (const char* key : {"run", "attempt", "kind", "severity", "tag", "step", "link", "id"})
      json.key(key).raw(json::written(json::member(first, key)));
    json.key("alerts").array([&] {
      for (const auto alert : gravest_first | std::views::take(kMostListedAlerts)) json.raw(alert);
    });
  });
  return json.take() + '\n';
}

}  // namespace runboard::alerts
