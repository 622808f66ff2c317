// A dashboard for a summary type of its own, which log_matrix.py writes:
//   plugin name     "confusion_matrix"
//   plugin content  the names of the classes, one a line
//   tensor          counts, with a row for each actual class and a column for each predicted one
#include <runboard/plugin.h>
#include <runboard/step_routes.h>

#include <cstdint>
#include <stdexcept>
#include <string>

#include "matrix.h"

namespace confusion {
namespace {

using runboard::Json;
using runboard::Request;

constexpr const char* kName = "confusion_matrix";

constexpr runboard::Flag<std::int64_t> kMaxClasses{
    .name = "confusion_matrix_max_classes",
    .default_value = "20",
    .help = "The most classes that a matrix shows. Of more, it shows those with the most mistakes."};

Matrix load_matrix(const runboard::Series& series, const runboard::Point& point) {
  try {
    return Matrix(series.load(point));
  } catch (const std::invalid_argument& fault) {
    throw runboard::HttpError(422, "step " + std::to_string(point.step) + " is no confusion matrix: " + fault.what());
  }
}

class Dashboard {
 public:
  static void describe(runboard::Description<Dashboard>& plugin) {
    plugin.name(kName).version("1.0").tab("Confusion").flag(kMaxClasses);
    plugin.get("index", &Dashboard::index).get("steps", &Dashboard::steps).get("matrix", &Dashboard::matrix);
  }

  explicit Dashboard(runboard::Host host) : host_(host), max_classes_(host.flag(kMaxClasses)) {
    if (max_classes_ < 2) throw runboard::FlagError(kMaxClasses, "a matrix needs at least 2 classes");
  }

 private:
  // One card for each tag of each run, in the form that the kit's TagCards takes.
  [[nodiscard]] Json index(const Request& /*request*/) const {
    const auto snapshot = host_.snapshot();
    Json json;
    json.array([&] {
      for (const auto& series : snapshot.series({.plugin = kName})) {
        json.object([&] {
          json.field("tag", series.tag()).field("run", series.run()).field("runs", std::to_string(series.run_id()));
        });
      }
    });
    return json;
  }

  // Steps are in memory, so this reads no file, and answers even if the matrices are faulty.
  [[nodiscard]] Json steps(const Request& request) const {
    const auto snapshot = host_.snapshot();
    const auto series = runboard::requested_series(snapshot, kName, request);
    Json json;
    json.array([&] { series.for_each({}, [&](const runboard::Point& point) { json.value(point.step); }); });
    return json;
  }

  [[nodiscard]] Json matrix(const Request& request) const {
    const auto snapshot = host_.snapshot();
    const auto series = runboard::requested_series(snapshot, kName, request);
    const auto matrix = load_matrix(series, runboard::requested_point(series, request));
    const auto shown = matrix.most_confused(static_cast<std::size_t>(max_classes_));
    const auto names = runboard::split(series.plugin_content(), '\n');

    Json json;
    const auto write_row = [&](std::size_t actual) {
      json.field("name", names.size() == matrix.class_count() ? std::string(names[actual]) : std::to_string(actual));
      json.field("total", matrix.total(actual)).key("counts").array([&] {
        for (const auto predicted : shown) json.value(matrix.count(actual, predicted));
      });
    };
    json.object([&] {
      json.field("accuracy", matrix.accuracy()).field("class_count", matrix.class_count());
      json.key("rows").array([&] {
        for (const auto actual : shown) json.object([&] { write_row(actual); });
      });
    });
    return json;
  }

  runboard::Host host_;
  std::int64_t max_classes_;
};

}  // namespace
}  // namespace confusion

RUNBOARD_PLUGIN(confusion::Dashboard)
