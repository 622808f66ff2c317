#include "tests/support/json.h"

#include <stdexcept>

// RapidJSON's hook for a value of the wrong type.
#define RAPIDJSON_ASSERT(condition) ((condition) ? void() : throw std::runtime_error("JSON: expected " #condition))
#define RAPIDJSON_NOEXCEPT
// Keeps these templates apart from the host's, which were compiled without the hook.
#define RAPIDJSON_NAMESPACE checked_json
#include <rapidjson/document.h>

namespace runboard::testing {

struct Parsed::Node {
  std::shared_ptr<const checked_json::Document> document;
  const checked_json::Value* value;
};

Parsed::Parsed(std::string_view json) {
  auto document = std::make_shared<checked_json::Document>();
  document->Parse<checked_json::kParseValidateEncodingFlag | checked_json::kParseFullPrecisionFlag>(json.data(),
                                                                                                    json.size());
  if (document->HasParseError()) throw std::runtime_error("not JSON: " + std::string(json.substr(0, 500)));
  node_ = std::make_shared<const Node>(Node{.document = document, .value = document.get()});
}

Parsed Parsed::operator[](std::string_view key) const {
  if (!has(key)) throw std::runtime_error("JSON: no key " + std::string(key));
  const auto& member = node_->value->FindMember(std::string(key).c_str())->value;
  return Parsed(std::make_shared<const Node>(Node{.document = node_->document, .value = &member}));
}

bool Parsed::has(std::string_view key) const { return node_->value->HasMember(std::string(key).c_str()); }

std::vector<Parsed> Parsed::items() const {
  std::vector<Parsed> items;
  for (const auto& item : node_->value->GetArray()) {
    items.push_back(Parsed(std::make_shared<const Node>(Node{.document = node_->document, .value = &item})));
  }
  return items;
}

std::vector<std::string> Parsed::keys() const {
  std::vector<std::string> keys;
  for (const auto& member : node_->value->GetObject()) keys.emplace_back(member.name.GetString());
  return keys;
}

std::vector<std::int64_t> Parsed::integers() const {
  std::vector<std::int64_t> integers;
  for (const auto& item : node_->value->GetArray()) integers.push_back(item.GetInt64());
  return integers;
}

std::vector<double> Parsed::numbers() const {
  std::vector<double> numbers;
  for (const auto& item : node_->value->GetArray()) numbers.push_back(item.GetDouble());
  return numbers;
}

std::vector<std::string> Parsed::texts() const {
  std::vector<std::string> texts;
  for (const Parsed& item : items()) texts.push_back(item.text());
  return texts;
}

std::string Parsed::text() const { return {node_->value->GetString(), node_->value->GetStringLength()}; }
double Parsed::number() const { return node_->value->GetDouble(); }
std::int64_t Parsed::integer() const { return node_->value->GetInt64(); }
bool Parsed::truth() const { return node_->value->GetBool(); }

}  // namespace runboard::testing
