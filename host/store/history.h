// The rule for steps that go back. A series restarts at step S when
//
//   1. a Start has step S;
//   2. a file gives it a step S that the same file has given it before, and that is still current;
//   3. a file's first entry has step S, and a later wall time than all entries in earlier files.
//
// A restart supersedes the earlier entries from S on. Any other entry is merged by step, and on a tie the later file
// wins. The result depends on the tracks alone, so a run that was followed live looks like one that was opened later.
#pragma once

#include <span>
#include <vector>

#include "host/store/column.h"
#include "host/store/track.h"
#include "runboard/abi.h"

namespace runboard::host {

struct History {
  Column current;
  Column superseded;  // Restart after restart.
  std::vector<runboard_restart> restarts;
};

// `tracks` are in the name order of their files. Blocks that need no change are shared with them.
[[nodiscard]] History replay(std::span<const TrackRef> tracks);

}  // namespace runboard::host
