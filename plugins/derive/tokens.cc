#include "tokens.h"

#include <algorithm>
#include <charconv>

#include "runboard/text.h"

namespace runboard::derive {
namespace {

constexpr std::size_t kMostTokens = 1000;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_name(char letter) {
  return is_digit(letter) || letter == '_' || letter == '.' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

Token take_enclosed(std::string_view& text, Token::Kind kind, char closing) {
  const auto end = text.find(closing, 1);
  if (end == std::string_view::npos) throw FormulaError(std::string(text) + " is not closed with " + closing);
  Token token{.kind = kind, .text = std::string(text.substr(1, end - 1))};
  text.remove_prefix(end + 1);
  return token;
}

Token take_token(std::string_view& text) {
  if (text.front() == '{') return take_enclosed(text, Token::Kind::kTag, '}');
  if (text.front() == '"' || text.front() == '\'') return take_enclosed(text, Token::Kind::kQuoted, text.front());
  Token token{.kind = Token::Kind::kSign};
  std::size_t length = text.starts_with("**") ? 2 : std::max<std::size_t>(utf8_character_length(text), 1);
  if (is_digit(text.front()) || text.front() == '.') {
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), token.number);
    if (fault != std::errc()) throw FormulaError(std::string(text) + " does not begin with a number that can be held");
    token.kind = Token::Kind::kNumber;
    length = static_cast<std::size_t>(end - text.data());
  } else if (is_in_name(text.front())) {
    token.kind = Token::Kind::kName;
    length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin());
  }
  token.text = text.starts_with("**") ? "^" : text.substr(0, length);
  text.remove_prefix(length);
  return token;
}

std::vector<Token> own_tokens(std::string_view text) {
  std::vector<Token> tokens;
  for (text = trim(text); !text.empty() && tokens.size() <= kMostTokens; text = trim(text)) {
    Token token = take_token(text);
    // Text that is pasted from a chat may have no-break spaces.
    if (token.kind != Token::Kind::kSign || token.text != "\u00A0") tokens.push_back(std::move(token));
  }
  return tokens;
}

}  // namespace

std::string Token::spelling() const {
  if (kind == Kind::kEnd) return "the end";
  return kind == Kind::kTag ? '{' + text + '}' : '"' + text + '"';
}

std::vector<Token> tokens_of(std::string_view formula, const Definitions& others) {
  auto tokens = own_tokens(formula);
  std::string expanded;
  for (std::size_t at = 0; at < tokens.size() && tokens.size() <= kMostTokens; ++at) {
    const auto other = tokens[at].kind == Token::Kind::kTag ? others.find(tokens[at].text) : others.end();
    if (other == others.end()) continue;
    expanded = other->first;
    auto inner = own_tokens(other->second);
    inner.push_back({.kind = Token::Kind::kSign, .text = ")"});
    tokens[at] = {.kind = Token::Kind::kSign, .text = "("};
    tokens.insert(tokens.begin() + static_cast<std::ptrdiff_t>(at) + 1, inner.begin(), inner.end());
  }
  if (tokens.size() > kMostTokens) {
    throw FormulaError(expanded.empty()
                           ? "it has more than 1,000 parts"
                           : '{' + expanded + "} is derived from itself; give the result a name of its own");
  }
  tokens.push_back({.kind = Token::Kind::kEnd});
  return tokens;
}

}  // namespace runboard::derive
