// Starts the host's threads.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <thread>

namespace runboard::host {

// If `body` throws, as when memory has run out, that is logged and it is run again after a pause.
// Throws StartupError, which names the limit, if there is no room for a thread.
[[nodiscard]] std::jthread start_thread(std::function<void(const std::stop_token&)> body);

// Adds the limit to a message that says that memory has run out. Any other stays as it is.
[[nodiscard]] std::string with_memory_limit(std::string message);

// Call it only inside a catch block. It gives up in silence if there is no memory even for that.
void log_failed_work() noexcept;

}  // namespace runboard::host
