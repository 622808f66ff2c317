// A parsed trace, with what the tools have worked out from it. Any thread may use it.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>
#include <utility>

#include "trace/trace.h"

namespace runboard::profile {

// Keeps one value of each type.
class Memo {
 public:
  // The first caller runs `make()`, and others of that type wait for it. If it throws, the next one tries again.
  template <typename Value>
  [[nodiscard]] std::shared_ptr<const Value> get(const auto& make) {
    Slot& slot = slot_of(typeid(Value));
    const std::scoped_lock lock(slot.mutex);
    if (!slot.value) slot.value = std::make_shared<const Value>(make());
    return std::static_pointer_cast<const Value>(slot.value);
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const void> value;
  };

  Slot& slot_of(std::type_index type) {
    const std::scoped_lock lock(mutex_);
    return slots_[type];
  }

  std::mutex mutex_;
  std::map<std::type_index, Slot> slots_;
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
