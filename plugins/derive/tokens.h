// The words and signs of a formula.
#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::derive {

// Says what is wrong with a formula, and where.
struct FormulaError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Token {
  enum class Kind : std::uint8_t { kNumber, kTag, kName, kQuoted, kSign, kEnd };

  [[nodiscard]] bool is(std::string_view sign) const { return kind == Kind::kSign && text == sign; }
  // As it was typed, for a message.
  [[nodiscard]] std::string spelling() const;

  Kind kind;
  std::string text{};  // Without braces or quotes.
  double number = 0;
};

using Definitions = std::map<std::string, std::string, std::less<>>;  // Formulas by name.

// A tag that is the name of another formula is replaced by that. The last is of kind kEnd. Throws FormulaError.
[[nodiscard]] std::vector<Token> tokens_of(std::string_view formula, const Definitions& others);

}  // namespace runboard::derive
