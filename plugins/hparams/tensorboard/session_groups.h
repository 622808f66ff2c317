// TensorBoard's table: the sessions that share a group name, filtered, sorted and sliced as a JSON request says.
#pragma once

#include "runboard/json_reader.h"
#include "tensorboard/experiment.h"

namespace runboard::hparams {

// The last point of each of the experiment's metrics, in their order.
using MetricValues = std::vector<std::optional<Point>>;

struct SessionGroup {
  struct Member {
    std::string_view run;
    const Session* session;
    MetricValues metrics;
  };

  [[nodiscard]] const Values& hparams() const { return members.front().session->hparams; }

  std::string name;
  std::vector<Member> members;
  MetricValues metrics;
};

struct SessionGroups {
  // Throws BadRequest. It is valid while the snapshot is.
  SessionGroups(const Snapshot& snapshot, const json::Value& request);
  SessionGroups(const SessionGroups&) = delete;
  SessionGroups& operator=(const SessionGroups&) = delete;

  [[nodiscard]] Json json() const;

  Sessions sessions;
  Experiment experiment;
  std::vector<SessionGroup> slice;
  std::size_t total = 0;
};

}  // namespace runboard::hparams
