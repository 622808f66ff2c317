// TensorBoard's table: the sessions that share a group name, filtered, sorted and sliced as a JSON request says.
#pragma once

#include "experiment.h"
#include "runboard/http.h"
#include "runboard/json_reader.h"

namespace runboard::hparams {

// From the body of a POST, or the parameter `request`. Throws BadRequest.
[[nodiscard]] rapidjson::Document parse_request(const Request& request);

// A member of a request, which protobuf's JSON lets clients spell in camel case or with underscores.
[[nodiscard]] const json::Value& request_field(const json::Value& object, std::string_view camel_case);
[[nodiscard]] MetricName parse_metric_name(const json::Value& name);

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

// The route `download_data`: the slice as "csv", "json" or "latex". `visible` has an entry for each column, or none.
[[nodiscard]] Response download(const SessionGroups& groups, std::string_view format, const json::Value& visible);

}  // namespace runboard::hparams
