// A plugin as the manual of runboard 1.0 taught it, with the names that it gave. Later releases must build it as it is.
#include <runboard/batch_tab.h>
#include <runboard/csv.h>
#include <runboard/histogram.h>
#include <runboard/json_stream.h>
#include <runboard/markdown.h>
#include <runboard/media.h>
#include <runboard/plugin.h>
#include <runboard/recent.h>
#include <runboard/run_parent.h>
#include <runboard/scalar_chart.h>
#include <runboard/scalar_routes.h>
#include <runboard/series_folds.h>
#include <runboard/shaped.h>
#include <runboard/spread.h>
#include <runboard/step_routes.h>
#include <runboard/summary_tab.h>
#include <runboard/tag_routes.h>

#include <atomic>

#include "files.h"

namespace notes {
namespace {

using runboard::Exchange;
using runboard::Json;
using runboard::Point;
using runboard::Points;
using runboard::Request;
using runboard::Series;

constexpr const char* kName = "notes";

constexpr runboard::Flag<std::int64_t> kLimit{.name = "notes_limit", .default_value = "100", .help = "A number."};
constexpr runboard::Flag<bool> kOff{.name = "notes_off", .default_value = "false", .help = "A switch."};
constexpr runboard::Flag<double> kScale{.name = "notes_scale", .default_value = "1", .help = "A factor."};
constexpr runboard::Flag<std::vector<std::string>> kWords{
    .name = "notes_word", .default_value = nullptr, .help = "Text."};
constexpr runboard::Flag<std::optional<std::filesystem::path>> kFile{
    .name = "notes_file", .default_value = nullptr, .help = "A path."};

static_assert(std::derived_from<runboard::BatchTab, runboard::SummaryTab>);

std::string load_note(const Series& series, const Point& point) {
  return runboard::Shaped{"a note", runboard::Shaped::Of::kStrings, {1}}.load(series, point).strings.front();
}

std::vector<std::int64_t> steps_of(const std::vector<Point>& points) {
  std::vector<std::int64_t> steps;
  for (const Point& point : points) steps.push_back(point.step);
  return steps;
}

class Notes : public runboard::SummaryTab {
 public:
  static void describe(runboard::Description<Notes>& plugin) {
    with_cards(plugin).name(kName).version("1.0").tab("Notes", 5).shows(kName).needs(RUNBOARD_FILES_ID);
    plugin.flag(kLimit).flag(kOff).flag(kScale).flag(kWords).flag(kFile);
    plugin.get("tags", &Notes::tags).get("at", &Notes::at).get("notes", &Notes::notes).get("rows", &Notes::rows);
    plugin.get("scalar_index", &Notes::scalar_index).get("scalars", &Notes::scalars);
    plugin.get("chart", &Notes::chart).get("groups", &Notes::groups).get("series", &Notes::series);
    plugin.get("records", &Notes::records).get("samples", &Notes::samples).get("settings", &Notes::settings);
    plugin.route("GET,PUT", "echo/*", &Notes::echo).post("fail", &Notes::fail).action("GET,POST", "wait", &Notes::wait);
    plugin.command({.name = "rows", .help = "Print the rows.", .parameters = {{"tag", "Only this tag."}}});
  }

  explicit Notes(runboard::Host host) : SummaryTab(host, kName) {
    if (host.flag(kOff)) throw runboard::Decline("it was switched off");
    if (host.flag(kLimit) < 0) throw runboard::FlagError(kLimit, "must not be negative");
    host.post(std::chrono::milliseconds(0), [host](runboard::Wake why) {
      if (why != runboard::Wake::kStopping && !host.is_stopping()) host.info("started");
    });
  }

  [[nodiscard]] bool is_active() const { return !is_stopped_; }
  void stop() { is_stopped_ = true; }

 private:
  [[nodiscard]] Json at(const Request& request) const {
    return each_at_cursor(
        request, [](Json& json, const Series& series, const Point& point) { json.value(load_note(series, point)); });
  }

  void notes(Exchange& exchange) const {
    stream_series(exchange, [](Json& json, const Series& series, const Point& point) {
      json.value(runboard::markdown_to_safe_html(load_note(series, point)));
    });
  }

  // Each scalar's last value, and its sum.
  void rows(Exchange& exchange) {
    const auto snapshot = host().snapshot();
    sums_.drop_removed(snapshot);
    const auto all = snapshot.series({.plugin = "scalars", .tag = exchange.request().param("tag"), .changed_since = 0});
    const auto add = [](double& sum, const Point& point) { sum += point.value; };
    runboard::stream_json(exchange, [&](Json& json, const auto& send) {
      json.array([&] {
        for (const Series& series : all) {
          exchange.throw_if_cancelled();
          json.object([&] {
            json.field("run", series.run())
                .field("tag", series.tag())
                .field("last", series.at(series.size() - 1).value);
            json.field("sum", sums_.with(series, add, [](double sum) { return sum; }));
          });
          send();
        }
      });
    });
  }

  [[nodiscard]] Json series(const Request& request) const {
    const auto snapshot = host().snapshot();
    const auto found = snapshot.find("scalars", request.required("run"), request.required("tag"));
    if (!found) throw runboard::NotFound("there is no such series");
    const auto step = request.number_between<std::int64_t>("step", 0, 100);
    Json json;
    return json.object([&, &series = *found] {
      json.field("current", steps_of(series.points({})))
          .field("some", steps_of(series.points({.first = 1, .count = 2})));
      json.field("buckets", steps_of(series.points({.bucket_steps = 100})));
      json.field("superseded", steps_of(series.points({.points = Points::kSuperseded})));
      json.field("written", series.points({.points = Points::kWritten}).size()).key("restarts").array([&] {
        for (const auto& restart : series.restarts()) json.value(restart.step).value(restart.count);
      });
      json.field("before", series.seek(step)).field("has_step", series.at_step(step).has_value());
      json.field("is_stamped", series.version() >= series.epoch() && series.version() <= snapshot.version());
      json.field("content", series.plugin_content()).field("parent", runboard::parent_of(snapshot.runs().at(0).name));
    });
  }

  [[nodiscard]] Json scalar_index(const Request& /*request*/) const {
    return runboard::TagIndex(host().snapshot(), "scalars").json();
  }
  void scalars(Exchange& exchange) const { runboard::answer_scalars(exchange, host().snapshot(), 0); }
  void chart(Exchange& exchange) const { runboard::scalar_chart::answer_lines(exchange, host().snapshot()); }
  void groups(Exchange& exchange) const { runboard::scalar_chart::answer_groups(exchange, host().snapshot()); }
  [[nodiscard]] Json records(const Request& /*request*/) const { return list_records(host()); }

  [[nodiscard]] Json samples(const Request& /*request*/) {
    return *samples_.get("all", [] { return std::make_shared<Json>(parse_samples()); });
  }

  [[nodiscard]] Json settings(const Request& /*request*/) const {
    const std::vector<runboard::Bin> bins{{.left = 0, .right = 4, .count = 2}};
    std::vector<double> values{1, 2, 6};
    std::string cell;
    runboard::append_csv_text(cell, "=1");
    Json json;
    return json.array([&] {
      json.value(host().flag(kLimit)).value(host().flag(kScale)).value(host().flag(kWords));
      json.value(host().flag(kFile).has_value()).value(host().is_serving()).value(host().is_exposed());
      json.value(host().listen_address().has_value()).value(runboard::image_type("GIF89a")).value(cell);
      json.value(runboard::quantile(bins, 0.5)).value(runboard::mean_of(values)).value(runboard::median_of(values));
    });
  }

  [[nodiscard]] runboard::Response echo(const Request& request) const {
    host().warn("asked to echo");
    const auto words = std::to_string(request.params("word").size());
    return {"text/plain", std::string(request.method()) + ' ' + std::string(request.path()) + ' ' + words + ' ' +
                              std::string(request.header("x-word").value_or("")) + ' ' + std::string(request.body())};
  }

  static Json fail(const Notes& /*plugin*/, const Request& request) {
    const auto code = request.number<int>("code");
    if (!code) throw runboard::BadRequest("give a code");
    throw runboard::HttpError(*code, "as asked");
  }

  void wait(Exchange& exchange) const {
    const auto seen = exchange.request().number<std::uint64_t>("seen").value_or(0);
    host().on_change(seen, std::chrono::seconds(25), [waiting = std::move(exchange)](runboard::Wake) mutable {
      waiting.guard([&] { waiting.respond({"text/plain", "changed"}); });
    });
  }

  runboard::SeriesFolds<double> sums_;
  runboard::Recent<Json> samples_{1};
  std::atomic<bool> is_stopped_ = false;
};

}  // namespace
}  // namespace notes

RUNBOARD_PLUGIN(notes::Notes)
