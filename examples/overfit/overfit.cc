// A finding of one's own: the validation loss has risen well above its best. runboard shows it in Health and on the
// chart, counts it in `runboard check`, and sends an alert.
#include <runboard/annotator.h>
#include <runboard/plugin.h>

#include <string>

namespace {

constexpr double kTolerance = 1.5;

class Overfit : public runboard::Annotator {
 public:
  static void describe(runboard::Description<Overfit>& plugin) { plugin.name("overfit").version("1.0"); }

  using Annotator::Annotator;
  runboard::Annotator* annotator() { return this; }

  std::vector<runboard::Annotation> annotate(const runboard::Snapshot& snapshot,
                                             const runboard::Attempt& attempt) override {
    const auto found =
        snapshot.series({.plugin = "scalars", .run = attempt.name, .tag = "val/loss", .each_attempt = true});
    if (found.empty()) return {};
    const auto points = found.front().points();
    runboard::Point best = points.front();
    for (const runboard::Point& point : points) {
      if (point.value < best.value) best = point;
    }
    const bool has_risen = best.value > 0 && points.back().value > kTolerance * best.value;
    if (!has_risen) return {};
    return {{.kind = "overfit",
             .severity = runboard::Severity::kSerious,
             .text = "val/loss has risen by over half since its best, at step " + std::to_string(best.step) + '.',
             .tag = "val/loss",
             .step = best.step,
             .wall_time = best.wall_time}};
  }
};

}  // namespace

RUNBOARD_PLUGIN(Overfit)
