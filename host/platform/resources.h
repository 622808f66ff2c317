// How many cores and threads, and how much memory, this process may use. The limits are read once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace runboard::host {

// Under a batch scheduler or in a container, they are fewer than the machine has.
[[nodiscard]] std::size_t usable_cores();

// Of the limit on memory that is nearest to being reached.
struct MemoryUse {
  [[nodiscard]] static MemoryUse now();

  // What logs may still take. A share of the limit is left for answering requests.
  [[nodiscard]] std::uint64_t left_for_logs() const;
  // Such as "the limit of 512 MiB on address space (ulimit -v)".
  [[nodiscard]] std::string limit_in_words() const;

  std::uint64_t used;
  std::uint64_t limit;
  const char* name;
};

// With the pages of mapped files.
[[nodiscard]] std::uint64_t resident_bytes();

// Whether memory counts against a limit even if it is never touched.
[[nodiscard]] bool is_address_space_limited();

// Fits heaps and stacks to those limits. Call it before any thread starts.
void tune_memory();

// The limits that may keep a thread from starting, for a message.
[[nodiscard]] std::string thread_limits_in_words();

}  // namespace runboard::host
