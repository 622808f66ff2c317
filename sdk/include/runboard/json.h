// Writes JSON that every parser accepts, whatever the logs held: NaN and the infinities become the strings that
// TensorBoard uses, and bytes that are not UTF-8 become U+FFFD. It needs no library, so neither does a plugin.
//
//   Json json;
//   json.object([&] {
//     json.field("run", name);
//     json.key("steps").array([&] { json.value(1).value(2); });
//   });
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

#include "runboard/text.h"

namespace runboard {

class Json {
 public:
  Json& object(const std::invocable auto& fill) { return nest('{', fill, '}'); }
  Json& array(const std::invocable auto& fill) { return nest('[', fill, ']'); }

  Json& key(std::string_view name) {
    value(name);
    text_ += ':';
    needs_comma_ = false;
    return *this;
  }

  Json& field(std::string_view name, const auto& content) { return key(name).value(content); }

  Json& value(std::nullptr_t) { return literal("null"); }
  Json& value(std::same_as<bool> auto truth) { return literal(truth ? "true" : "false"); }

  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Json& value(Integer number) {
    separate();
    append_number(text_, number);
    return *this;
  }

  Json& value(std::floating_point auto number) {
    if (std::isnan(number)) return value("NaN");
    if (std::isinf(number)) return value(number > 0 ? "Infinity" : "-Infinity");
    separate();
    append_real(text_, number);
    return *this;
  }

  Json& value(std::string_view text) {
    separate();
    text_ += '"';
    while (!text.empty()) text.remove_prefix(append_some(text));
    text_ += '"';
    return *this;
  }

  template <typename Value>
  Json& value(const std::optional<Value>& content) {
    return content ? value(*content) : value(nullptr);
  }

  template <std::ranges::range Range>
    requires(!std::convertible_to<Range, std::string_view>)
  Json& value(const Range& items) {
    return array([&] {
      for (const auto& item : items) value(item);
    });
  }

  // As an array of two.
  template <typename First, typename Second>
  Json& value(const std::pair<First, Second>& pair) {
    return array([&] { value(pair.first).value(pair.second); });
  }

  // Inserts a value, or fields, that another Json wrote.
  Json& raw(std::string_view written) { return literal(written); }

  [[nodiscard]] const std::string& text() const { return text_; }

  // Hands over what has been written so far. Writing can go on, which is how a long answer is streamed.
  [[nodiscard]] std::string take() { return std::exchange(text_, {}); }

 private:
  void separate() {
    const bool needed_comma = std::exchange(needs_comma_, true);
    if (needed_comma) text_ += ',';
  }

  Json& literal(std::string_view word) {
    separate();
    text_ += word;
    return *this;
  }

  Json& nest(char open, const auto& fill, char close) {
    separate();
    text_ += open;
    needs_comma_ = false;
    fill();
    text_ += close;
    needs_comma_ = true;
    return *this;
  }

  // Returns how many bytes of `text` it took.
  std::size_t append_some(std::string_view text) {
    const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    if (const auto plain = std::ranges::find_if_not(text, is_plain) - text.begin(); plain != 0) {
      text_.append(text.data(), static_cast<std::size_t>(plain));
      return static_cast<std::size_t>(plain);
    }
    const auto length = utf8_character_length(text);
    const auto byte = static_cast<unsigned char>(text.front());
    if (length == 0) {
      text_ += "\\ufffd";
      return 1;
    }
    if (byte < 0x20) {
      text_ += "\\u00";
      append_hex(text_, byte);
      return 1;
    }
    if (byte == '"' || byte == '\\') text_ += '\\';
    text_ += text.substr(0, length);
    return length;
  }

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace runboard
