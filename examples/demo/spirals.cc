// Trains a sweep of small classifiers, and logs something for every dashboard. One job crashes and resumes, one meets
// an example that is NaN, and some meet a batch with wrong labels.
//
// Usage: spirals_demo LOGDIR
#include <chrono>
#include <iomanip>
#include <iostream>
#include <optional>
#include <sstream>

#include "summaries.h"

namespace demo {
namespace {

namespace fs = std::filesystem;

constexpr int kSteps = 2000, kCheckpointStep = 1000, kCrashStep = 1300, kBadBatchStep = 1500;
constexpr std::size_t kBatchSize = 64, kValidationSize = 1500;
constexpr double kSecondsPerStep = 0.5;
constexpr std::array<std::array<double, 3>, kClasses> kColors{{{37, 99, 235}, {238, 125, 17}, {22, 160, 74}}};

struct Trial {
  double rate;
  std::size_t width;
  unsigned seed;

  [[nodiscard]] std::string name() const {
    std::ostringstream text;
    text << "lr" << rate << "_w" << width << "_s" << seed;
    return text.str();
  }
  [[nodiscard]] bool logs_media() const { return seed == 0; }
};

std::vector<Example> draw_examples(std::size_t count, std::mt19937& random) {
  std::vector<Example> examples(count);
  std::ranges::generate(examples, [&] { return Example::draw(random); });
  return examples;
}

// What the network believes over the plane: the colour of the likeliest arm, and how sure it is as a height.
struct Landscape {
  Landscape(const Network& network, int side) {
    for (int at = 0; at < side * side; ++at) {
      const auto [row, column] = std::div(at, side);
      const double x = (2.0 * column / (side - 1)) - 1;
      const double y = 1 - (2.0 * row / (side - 1));
      const auto odds = network.predict(network.features(x, y));
      const auto* best = std::ranges::max_element(odds);
      vertices.insert(vertices.end(), {x, *best / 2, -y});
      for (const double channel : kColors.at(static_cast<std::size_t>(best - odds.begin()))) {
        colors.push_back(static_cast<std::uint8_t>(std::lerp(255, channel, (3 * *best - 1) / 2)));
      }
    }
  }

  std::vector<double> vertices;
  std::vector<std::uint8_t> colors;
};

struct Evaluation {
  Evaluation(const Network& network, std::span<const Example> examples) {
    for (const auto& [x, y, label] : examples) {
      const auto odds = network.predict(network.features(x, y));
      loss -= std::log(odds.at(label)) / static_cast<double>(examples.size());
      ++confusion.at(label).at(static_cast<std::size_t>(std::ranges::max_element(odds) - odds.begin()));
      for (std::size_t arm = 0; arm < kClasses; ++arm) cases.at(arm).emplace_back(odds.at(arm), arm == label);
    }
    for (std::size_t arm = 0; arm < kClasses; ++arm) {
      const Odds& row = confusion.at(arm);
      recalls.at(arm) = row.at(arm) / (row[0] + row[1] + row[2]);
      accuracy += row.at(arm) / static_cast<double>(examples.size());
    }
  }

  [[nodiscard]] std::string report() const {
    std::ostringstream text;
    text << "### Validation\n\n**" << std::lround(100 * accuracy) << " %** of the points are on the right arm.\n\n"
         << "| Arm | Called first | Called second | Called third |\n| --- | ---: | ---: | ---: |\n";
    for (std::size_t arm = 0; const Odds& row : confusion) {
      text << "| " << kClassNames.at(arm++) << " | " << row[0] << " | " << row[1] << " | " << row[2] << " |\n";
    }
    return text.str();
  }

  double loss = 0;
  double accuracy = 0;
  Odds recalls{};
  std::array<Odds, kClasses> confusion{};
  std::array<std::vector<std::pair<double, bool>>, kClasses> cases;
};

std::string predictions_of(const Network& network) {
  std::mt19937 random(7);
  std::ostringstream text;
  text << std::setprecision(2) << "| Point | Arm | Prediction | Confidence |\n| --- | --- | --- | --- |\n";
  for (const auto& [x, y, label] : draw_examples(24, random)) {
    const auto odds = network.predict(network.features(x, y));
    const auto* best = std::ranges::max_element(odds);
    text << "| (" << x << ", " << y << ") | " << kClassNames.at(label) << " | "
         << kClassNames.at(static_cast<std::size_t>(best - odds.begin())) << " | " << *best << " |\n";
  }
  return text.str();
}

void log_media(const Log& log, const Network& network, const Evaluation& evaluation, std::span<const double> pitches) {
  log.histogram("weights/hidden", network.hidden);
  log.histogram("weights/output", network.output);
  log.image("decisions", Landscape(network, 128).colors);
  const Landscape coarse(network, 40);
  log.surface("confidence", coarse.vertices, coarse.colors);
  log.text("report", evaluation.report());
  log.text("predictions", predictions_of(network));
  log.tune("loss", pitches.first(std::min<std::size_t>(pitches.size(), 24)), "The *validation loss* so far, as pitch");
  for (std::size_t arm = 0; arm < kClasses; ++arm)
    log.pr_curve(std::string("arm/") + kClassNames.at(arm), evaluation.cases.at(arm));
}

// Real timings of some steps, as a Chrome trace.
void write_profile(const fs::path& run, Network network, std::mt19937& random) {
  std::ofstream trace(run / "worker.pt.trace.json");
  const auto timed = [&, origin = std::chrono::steady_clock::now()](const std::string& name, const char* category,
                                                                    const auto& work) {
    const auto micros = [&] {
      return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - origin).count();
    };
    const double start = micros();
    work();
    trace << R"({"ph":"X","pid":1,"tid":1,"name":")" << name << R"(","cat":")" << category << R"(","ts":)" << start
          << R"(,"dur":)" << micros() - start << "},\n";
  };
  trace << std::fixed << R"({"traceEvents":[)";
  for (int step = 0; step < 20; ++step) {
    timed("ProfilerStep#" + std::to_string(step), "user_annotation", [&] {
      std::vector<Example> batch;
      timed("enumerate(DataLoader)#draw_examples", "user_annotation",
            [&] { batch = draw_examples(kValidationSize, random); });
      timed("learn", "cpu_op", [&] { network.learn(batch, 0.1); });
      timed("evaluate", "cpu_op", [&] { Evaluation(network, batch); });
    });
  }
  trace << R"({"ph":"M","pid":1,"tid":1,"name":"thread_name","args":{"name":"main"}}]})";
}

void train(const Trial& trial, const fs::path& run, std::span<const Example> validation) {
  std::mt19937 random(trial.seed);
  Network network(trial.width, random);
  Network checkpoint = network;
  bool will_crash = trial.rate == 0.1 && trial.width == 16 && trial.seed == 1;
  double time = runboard::EventWriter::now() - (2 * kSteps * kSecondsPerStep);
  std::optional<runboard::EventWriter> writer(std::in_place, run, time);
  const Log start{&*writer, 0, time};
  start.hparams({{"lr", trial.rate}, {"width", static_cast<double>(trial.width)}, {"seed", trial.seed}});
  start.layout();
  if (trial.logs_media()) start.graph();

  std::vector<double> pitches;
  for (int step = 0; step <= kSteps; ++step) {
    if (step == kCheckpointStep) checkpoint = network;
    if (step == kCrashStep && will_crash) {
      will_crash = false;
      writer.emplace(run, time += 20);
      network = checkpoint;
      step = kCheckpointStep;
    }
    auto batch = draw_examples(kBatchSize, random);
    if (step == kBadBatchStep && trial.seed == 2 && trial.width == 64) {
      for (Example& example : batch) example.label = (example.label + 1) % kClasses;
    }
    if (step == kBadBatchStep && trial.seed == 1 && trial.width == 64 && trial.rate < 0.1)
      batch.front().x = std::nan("");
    const Log log{&*writer, step, time += kSecondsPerStep};
    log.scalar("train/loss", network.learn(batch, trial.rate));
    if (step % 50 != 0) continue;
    const Evaluation evaluation(network, validation);
    log.scalar("train/examples", static_cast<double>(kBatchSize) * step);
    log.scalar("val/loss", evaluation.loss);
    log.scalar("val/accuracy", evaluation.accuracy);
    log.scalar("recall/worst", std::ranges::min(evaluation.recalls));
    log.scalar("recall/best", std::ranges::max(evaluation.recalls));
    for (std::size_t unit = 0; unit < trial.width; ++unit)
      log.scalar("weight_norm/unit_" + std::to_string(unit),
                 std::hypot(network.hidden[3 * unit], network.hidden[(3 * unit) + 1]));
    pitches.push_back(220 + (600 * evaluation.loss));
    if (trial.logs_media()) log_media(log, network, evaluation, pitches);
  }
  if (!trial.logs_media()) return;
  write_embedding(run, network, validation);
  write_profile(run, network, random);
}

void sweep(const fs::path& logdir) {
  std::mt19937 random(99);
  const auto validation = draw_examples(kValidationSize, random);
  std::vector<Trial> trials;
  for (const double rate : {0.03, 0.1, 0.5}) {
    for (unsigned variant = 0; variant < 6; ++variant) trials.push_back({rate, variant < 3 ? 16U : 64U, variant % 3});
  }
  for (const Trial& trial : trials) train(trial, logdir / trial.name(), validation);
}

}  // namespace
}  // namespace demo

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: spirals_demo LOGDIR\n";
    return 2;
  }
  try {
    demo::sweep(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << "spirals_demo: " << error.what() << '\n';
    return 1;
  }
}
