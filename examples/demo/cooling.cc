// Writes the demo logs with the SDK's event writer: objects cool towards room temperature by Newton's law, in a sweep
// over their starting temperature, the room's, and the heat coefficient.
//
// Usage: cooling_demo LOGDIR
#include <runboard/event_writer.h>

#include <exception>
#include <filesystem>
#include <iostream>
#include <random>
#include <sstream>

namespace {

constexpr int kSteps = 5000;
constexpr double kSecondsPerStep = 0.5;
constexpr double kThermometerNoise = 0.25;

struct Experiment {
  double start;        // °C
  double ambient;      // °C
  double coefficient;  // The share of the difference that is lost in a step.
};

constexpr runboard::SummaryInfo kTemperature{
    .tag = "temperature/measured",
    .display_name = "Temperature",
    .description =
        "What a noisy thermometer reads, in °C. Each step moves the object towards the room by "
        "`coefficient × difference`."};
constexpr runboard::SummaryInfo kDifference{
    .tag = "temperature/above_ambient",
    .display_name = "Above the room",
    .description = "The true difference in °C. The decay is exponential, so it is **straight on a log axis**."};
constexpr runboard::SummaryInfo kHeatFlow{.tag = "thermal/cooling_rate",
                                          .display_name = "Cooling rate",
                                          .description = "Degrees lost in a minute, logged at every tenth step."};

std::string run_name(const Experiment& experiment) {
  std::ostringstream name;
  name << "start=" << experiment.start << ",ambient=" << experiment.ambient << ",k=" << experiment.coefficient;
  return name.str();
}

void simulate(const Experiment& experiment, const std::filesystem::path& logdir, std::mt19937& random) {
  const double began = runboard::EventWriter::now() - (kSteps * kSecondsPerStep);
  runboard::EventWriter writer(logdir / run_name(experiment), began);
  std::normal_distribution<double> noise(0, kThermometerNoise);
  double difference = experiment.start - experiment.ambient;
  for (int step = 0; step < kSteps; ++step) {
    const double time = began + (step * kSecondsPerStep);
    const double lost = experiment.coefficient * difference;
    writer.add_scalar(kTemperature, step, experiment.ambient + difference + noise(random), time);
    writer.add_scalar(kDifference, step, difference, time);
    if (step % 10 == 0) writer.add_scalar(kHeatFlow, step, lost * 60 / kSecondsPerStep, time);
    difference -= lost;
  }
  writer.flush();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: cooling_demo LOGDIR\n";
    return 2;
  }
  try {
    std::mt19937 random(1);
    for (const double start : {60.0, 95.0}) {
      for (const double ambient : {18.0, 25.0}) {
        for (const double coefficient : {0.0005, 0.001, 0.003}) {
          simulate({.start = start, .ambient = ambient, .coefficient = coefficient}, argv[1], random);
        }
      }
    }
  } catch (const std::exception& error) {
    std::cerr << "cooling_demo: " << error.what() << '\n';
    return 1;
  }
}
