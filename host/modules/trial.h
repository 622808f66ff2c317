// Loads a module in a child process first, where a crash, a hang or a clash with another module harms nobody.
#pragma once

#include <span>
#include <stop_token>
#include <string>
#include <string_view>

namespace runboard::host {

// The first argument with which runboard starts itself for a trial.
inline constexpr std::string_view kTrialArgument = "--internal-trial-load";

// Loads `loaded` and then `candidate` in a child. Throws Refusal unless that goes well.
void try_in_child(std::span<const std::string> loaded, const std::string& candidate, const std::stop_token& stop);

// The child's whole work.
[[noreturn]] void run_trial(std::span<const std::string> paths);

}  // namespace runboard::host
