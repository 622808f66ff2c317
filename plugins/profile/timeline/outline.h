// What the page needs before its first window: the lanes, in their groups, and where in time the events are.
#pragma once

#include "profile.h"
#include "runboard/json.h"

namespace runboard::profile::timeline {

struct Outline {
  explicit Outline(const Profile& profile);

  Json json;
};

}  // namespace runboard::profile::timeline
