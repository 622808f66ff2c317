// Where the time of each step went. docs/profile-page.md defines the parts.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/coverage.h"
#include "profile.h"
#include "runboard/json.h"

namespace runboard::profile::analysis {

// In microseconds.
struct Split {
  [[nodiscard]] double input() const { return loading + copying; }
  [[nodiscard]] double duration() const { return compute + communication + input() + idle; }
  Split& operator+=(const Split& other);
  [[nodiscard]] Split operator/(std::size_t count) const;
  // As fields.
  void write(Json& json) const;

  double compute = 0;
  double communication = 0;
  double loading = 0;
  double copying = 0;
  double idle = 0;
};

struct Breakdown {
  struct Step {
    std::string name;
    Interval window;  // Around it on the host and on every device.
    Split split{};    // The mean of the devices.
  };

  struct Collective {
    Index event;
    Index step;  // Or kNone if the trace has no steps.
  };

  struct Device {
    std::string name;
    Split total{};
    double busy_us = 0;
    std::vector<Collective> collectives{};
  };

  explicit Breakdown(const Profile& profile);

  // Of a step; or of the whole, if there are none.
  [[nodiscard]] Split mean() const { return steps.empty() ? total : total / steps.size(); }

  std::vector<Device> devices;  // Empty if nothing in the trace is known to be work. Then all of a step is "idle".
  bool is_on_accelerator = false;
  std::vector<Step> steps;
  std::size_t unfinished_steps = 0;  // At the end, with next to no work in the trace. They are left out.
  Split total;                       // Of the steps. If there are none, from the first work to the last.
  double median_step_us = 0;
  std::size_t slowest_step = 0;
  double between_steps_us = 0;
  double input_wait_us = 0;  // On the host, in the whole trace.
};

}  // namespace runboard::profile::analysis
