// What the numbers of a profile suggest. A finding always quotes the figure that it rests on.
#pragma once

#include <string>
#include <vector>

#include "profile.h"

namespace runboard::profile::analysis {

struct Advice {
  std::string topic;  // loading, copying, communication, copy_waits, idle, between_steps or slow_step.
  std::string finding;
  std::string remedy;
  double lost_us;
};

// The most time lost first. It is empty if nothing stands out.
[[nodiscard]] std::vector<Advice> advise(const Profile& profile);

}  // namespace runboard::profile::analysis
