// A coroutine that makes its values one at a time, when they are asked for. C++23 has it as std::generator.
#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace runboard {

// The coroutine outlives its call, so it must take what it needs by value, and must not be a lambda with captures.
template <typename Value>
class Generator {
 public:
  struct promise_type {  // NOLINT(readability-identifier-naming): the language's name.
    Generator get_return_object() { return Generator(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { thrown = std::current_exception(); }
    std::suspend_always yield_value(Value yielded) {
      value = std::move(yielded);
      return {};
    }

    std::optional<Value> value;
    std::exception_ptr thrown;
  };

  Generator(Generator&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;
  Generator& operator=(Generator&&) = delete;
  ~Generator() {
    if (handle_) handle_.destroy();
  }

  // Nothing at the end. Throws what the coroutine does.
  [[nodiscard]] std::optional<Value> next() {
    if (!handle_.done()) handle_.resume();
    promise_type& promise = handle_.promise();
    if (promise.thrown) std::rethrow_exception(promise.thrown);
    return std::exchange(promise.value, std::nullopt);
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Generator(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace runboard
