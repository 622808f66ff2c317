// A parsed trace, with what the tools have worked out from it. Any thread may use it.
#pragma once

#include <cstdint>
#include <memory>
#include <typeinfo>
#include <utility>

#include "runboard/recent.h"
#include "trace/trace.h"

namespace runboard::profile {

// Keeps one value of each type, which is made as in Recent.
class Memo {
 public:
  template <typename Value>
  [[nodiscard]] std::shared_ptr<const Value> get(const auto& make) {
    const auto kept = values_.get(typeid(Value).name(), [&] { return std::make_shared<const Value>(make()); });
    return std::static_pointer_cast<const Value>(kept);
  }

 private:
  Recent<const void> values_{SIZE_MAX};
};

class Profile {
 public:
  Profile(Trace trace, std::string version) : trace_(std::move(trace)), version_(std::move(version)) {}

  // Differs once the file has changed.
  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] const Trace& trace() const { return trace_; }

  // Made at the first call, from the Trace or from this Profile, and kept as long as this is.
  template <typename Value>
  [[nodiscard]] const Value& derived() const {
    return *memo_.get<Value>([this] {
      if constexpr (std::constructible_from<Value, const Trace&>) {
        return Value(trace_);
      } else {
        return Value(*this);
      }
    });
  }

 private:
  Trace trace_;
  std::string version_;
  mutable Memo memo_;
};

}  // namespace runboard::profile
