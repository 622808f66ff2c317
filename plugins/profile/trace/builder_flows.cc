// The part of TraceBuilder that joins points into flows.
#include <algorithm>
#include <tuple>

#include "trace/builder.h"

namespace runboard::profile {

std::vector<Flow> TraceBuilder::joined(std::deque<FlowPoint>& flow_points) {
  std::vector<FlowPoint> points(flow_points.begin(), flow_points.end());
  flow_points = {};
  std::ranges::sort(points, {}, [](const FlowPoint& point) { return std::tuple(point.key, point.time, point.role); });
  std::vector<Flow> flows;
  for (auto first = points.begin(), last = first; first != points.end(); first = last) {
    last = std::ranges::find_if(first, points.end(), [&](const FlowPoint& point) { return point.key != first->key; });
    // A device's clock may run behind the host's, so an end may come before the first start.
    auto source = std::ranges::find(first, last, FlowRole::kStart, &FlowPoint::role);
    for (auto point = first; source != last && point != last; ++point) {
      if (point->role != FlowRole::kStart) {
        flows.push_back({.from = {source->time, source->track}, .to = {point->time, point->track}});
      }
      if (point->role != FlowRole::kEnd) source = point;
    }
  }
  return flows;
}

void TraceBuilder::join_flows() {
  const auto arrival = [](const Flow& flow) { return std::pair(flow.to.track, flow.to.time); };
  std::vector<Flow>& flows = trace_.flows = joined(flow_points_);
  std::ranges::stable_sort(flows, {}, arrival);
  auto implied = joined(implied_flow_points_);
  std::erase_if(implied,
                [&](const Flow& flow) { return std::ranges::binary_search(flows, arrival(flow), {}, arrival); });
  flows.insert(flows.end(), implied.begin(), implied.end());
  // Those to work that was not timed.
  std::erase_if(flows, [this](const Flow& flow) { return flow.to.time <= 0 && flow.to.time < trace_.begin; });
  std::ranges::stable_sort(flows, {}, [](const Flow& flow) { return flow.from.time; });
}

}  // namespace runboard::profile
