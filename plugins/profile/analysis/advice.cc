#include "analysis/advice.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>

#include "analysis/breakdown.h"
#include "tables/tables.h"

namespace runboard::profile::analysis {
namespace {

// Shares of the steps' time. Some idling is normal, and a host's Python counts as idle too.
constexpr double kNotableShare = 0.1;
constexpr double kNotableIdleShare = 0.25;
constexpr double kNotableHostIdleShare = 0.5;
// About what it costs to launch a kernel.
constexpr double kShortKernelMicros = 10;
constexpr int kSlowStepFactor = 2;
constexpr std::size_t kStepsForAMedian = 4;

std::string percent(double share) { return std::to_string(std::lround(share * 100)) + "%"; }

bool has_event(const Trace& trace, std::string_view prefix) {
  return std::ranges::any_of(trace.kinds, [&](const Kind& kind) { return kind.name.starts_with(prefix); });
}

std::string loading_remedy(const Trace& trace) {
  if (has_event(trace, "enumerate(DataLoader)#_SingleProcess")) {
    return "The DataLoader runs in the training process. Give it num_workers, so that batches are made ahead.";
  }
  if (has_event(trace, "enumerate(DataLoader)#")) {
    return "The DataLoader's workers fall behind. Raise num_workers, or do less for each sample.";
  }
  return "Make batches ahead with prefetch, and run the stage with the most self time in parallel or cache it.";
}

std::string copying_remedy(const Trace& trace) {
  if (has_event(trace, "Memcpy HtoD (Pageable")) {
    return "Some come from pageable memory. Pin it (pin_memory=True), and copy with non_blocking=True.";
  }
  return "Copy the next batch while this one is computed, or send it in a smaller type.";
}

// By the mean of each name.
double share_of_short_kernels(const KernelStats& kernels) {
  double all = 0;
  double brief = 0;
  for (const auto& row : kernels.rows) {
    const auto count = static_cast<double>(row.count);
    all += count;
    if (row.total_us < count * kShortKernelMicros) brief += count;
  }
  return all == 0 ? 0 : brief / all;
}

// Of the time of the accelerator's ops. A TPU that waits for an asynchronous copy looks busy with "copy-done".
double share_of_copy_waits(const Profile& profile) {
  double all = 0;
  double waits = 0;
  for (const auto& row : profile.derived<OpStats>().rows) {
    const Op& op = profile.trace().ops[row.op];
    if (!op.is_on_device) continue;
    all += row.self_us;
    if (op.category == "copy-done") waits += row.self_us;
  }
  return all == 0 ? 0 : waits / all;
}

std::string idle_remedy(const Profile& profile, const Breakdown& breakdown) {
  if (!breakdown.is_on_accelerator) {
    return "That time goes to Python, the framework, or waiting. Look at the gaps between ops in the timeline.";
  }
  if (breakdown.steps.empty()) {
    return "With no steps marked, that may include start-up and compilation. Mark the steps to tell them apart.";
  }
  if (const double brief = share_of_short_kernels(profile.derived<KernelStats>()); brief > 0.5) {
    return percent(brief) +
           " of launches are of kernels that take under 10 µs, about the cost of a launch. "
           "Try larger batches, or compile the step so that kernels are fused.";
  }
  return "Look in the timeline at what the host does during the gaps.";
}

}  // namespace

std::vector<Advice> advise(const Profile& profile) {
  const auto& breakdown = profile.derived<Breakdown>();
  const Split& total = breakdown.total;
  const double whole = total.duration();
  std::vector<Advice> advice;
  if (whole <= 0) return advice;

  const auto share = [&](double part) {
    return percent(part / whole) + (breakdown.steps.empty() ? " of the time" : " of step time");
  };
  if (total.loading >= kNotableShare * whole) {
    advice.push_back({"loading", "Waiting for input takes " + share(total.loading) + ".",
                      loading_remedy(profile.trace()), total.loading});
  }
  if (total.copying >= kNotableShare * whole) {
    advice.push_back({"copying",
                      "Copies to the accelerator, with no compute beside them, take " + share(total.copying) + ".",
                      copying_remedy(profile.trace()), total.copying});
  }
  if (total.communication >= kNotableShare * whole) {
    advice.push_back({"communication",
                      "Communication, with no compute beside it, takes " + share(total.communication) + ".",
                      "That includes waiting for other ranks, so compare them first. If none is late, overlap it with "
                      "compute, or communicate less often.",
                      total.communication});
  }
  if (const double waits = share_of_copy_waits(profile); waits * total.compute >= kNotableShare * whole) {
    advice.push_back(
        {"copy_waits",
         "Waiting for copies between memories takes " + percent(waits) +
             " of the time of the accelerator's ops, and counts as compute.",
         "See what the longest copy-done ops move. Keep that on the device, or give them compute to overlap.",
         waits * total.compute});
  }
  const double notable_idle = breakdown.is_on_accelerator ? kNotableIdleShare : kNotableHostIdleShare;
  if (!breakdown.devices.empty() && total.idle >= notable_idle * whole) {
    const std::string subject = breakdown.is_on_accelerator ? "The accelerator is idle for " : "No op runs for ";
    advice.push_back({"idle", subject + share(total.idle) + ".", idle_remedy(profile, breakdown), total.idle});
  }
  if (const double between = breakdown.between_steps_us; between >= kNotableIdleShare * (whole + between)) {
    advice.push_back(
        {"between_steps",
         percent(between / (whole + between)) + " of the time passes between steps, and is in none of these figures.",
         "Look there for input, logging, evaluation and checkpoints.", between});
  }
  if (breakdown.steps.size() >= kStepsForAMedian && breakdown.median_step_us > 0) {
    const auto& slowest = breakdown.steps[breakdown.slowest_step];
    const double duration = slowest.split.duration();
    if (duration >= kSlowStepFactor * breakdown.median_step_us) {
      advice.push_back({"slow_step",
                        "The step \"" + slowest.name + "\" takes " + percent(duration / breakdown.median_step_us - 1) +
                            " longer than the median.",
                        breakdown.slowest_step == 0
                            ? "It is the first, so it may be warming up. If so, begin the profile later."
                            : "Compare it with its neighbours in the timeline.",
                        duration - breakdown.median_step_us});
    }
  }
  std::ranges::stable_sort(advice, std::greater(), &Advice::lost_us);
  return advice;
}

}  // namespace runboard::profile::analysis
