// The pause of a background thread.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace runboard::host {

// Returns false, and at once, if the thread is asked to stop.
inline bool sleep_unless_stopped(std::chrono::steady_clock::duration time, const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock(unshared);
  return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

}  // namespace runboard::host
