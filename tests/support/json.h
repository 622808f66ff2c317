// Reads answers with a strict parser that shares no code with our writer.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::testing {

// Every method throws if the value is not what it is taken for.
class Parsed {
 public:
  explicit Parsed(std::string_view json);

  [[nodiscard]] Parsed operator[](std::string_view key) const;
  [[nodiscard]] Parsed at(std::size_t index) const { return items().at(index); }
  [[nodiscard]] bool has(std::string_view key) const;

  [[nodiscard]] std::vector<Parsed> items() const;
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::vector<std::int64_t> integers() const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t integer() const;
  [[nodiscard]] bool truth() const;

 private:
  struct Node;
  explicit Parsed(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

}  // namespace runboard::testing
