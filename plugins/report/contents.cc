#include "contents.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "cards.h"
#include "runboard/annotations.h"
#include "runboard/detail/format.h"
#include "runboard/detail/id_ranges.h"
#include "runboard/detail/workspace_table.h"
#include "runboard/http.h"
#include "runboard/json_reader.h"
#include "runboard/scalar_routes.h"

namespace runboard::report {
namespace {

constexpr std::size_t kMostCharts = 60;
constexpr std::size_t kMostBins = 512;
constexpr std::size_t kFewestBins = 32;
constexpr std::size_t kBinsOfAllLines = 4096;
constexpr std::size_t kMostFamilyLines = 32;
constexpr std::size_t kFamilyColumns = 128;
constexpr std::size_t kFamilyRows = 64;

std::string parameter(std::string_view name, std::string_view value) {
  return '&' + std::string(name) + '=' + percent_encoded(value);
}

// A job, or a group of them.
struct LinePlan {
  std::string name;
  std::string ids;
  std::vector<std::string_view> jobs{};
};

class Gatherer {
 public:
  Gatherer(const Host& host, const View& view)
      : host_(host), view_(&view), snapshot_(host.snapshot()), attempts_(view.attempts(host, snapshot_)) {
    if (attempts_.empty()) throw BadRequest("the view shows no job");
    std::vector<std::uint64_t> ids;
    for (const Attempt& attempt : attempts_) {
      ids.push_back(attempt.id);
      names_.insert(attempt.name);
      for (const Series& series : snapshot_.series({.plugin = kScalarType, .run = attempt.name, .each_attempt = true}))
        tags_.insert(series.tag());
    }
    ids_ = format_id_ranges(ids);
    const auto columns = json::parse(fetch(host, "data/plugin/hparams/columns"));
    for (const auto& tag : json::items(json::member(columns, "usual_tags"))) {
      if (tags_.contains(json::text(tag))) usual_.emplace_back(json::text(tag));
    }
    for (const auto& tag : json::items(json::member(columns, "less_is_better"))) costs_.emplace(json::text(tag));
  }

  void write(Json& json) const {
    write_jobs(json);
    write_annotations(json);
    const auto plans = view_->charts(cards_of(fetch(host_, "data/plugin/scalars/index"), tags_, usual_));
    const auto lines = lines_of_view();
    json.field("charts_left_out", plans.size() - std::min(plans.size(), kMostCharts));
    json.key("lines").array([&] {
      for (const LinePlan& line : lines) json.object([&] { json.field("name", line.name).field("jobs", line.jobs); });
    });
    json.key("charts").array([&] {
      for (const ChartPlan& plan : plans | std::views::take(kMostCharts))
        json.object([&] {
          json.field("title", plan.title).field("tags", plan.tags);
          if (plan.is_family) return write_family(json, plan);
          write_chart(json, plan, lines);
        });
    });
  }

 private:
  void write_jobs(Json& json) const {
    auto metrics = view_->all("table.metric");
    std::erase(metrics, "");
    for (const auto& tag : metrics.empty() ? usual_ : std::vector<std::string>()) metrics.push_back("last:" + tag);
    std::string target = "data/plugin/hparams/table?runs=" + ids_;
    for (const auto& metric : metrics) target += parameter("metric", metric);
    json.field("metrics", metrics).key("jobs").raw(fetch(host_, target));
    json.field("less_is_better",
               !metrics.empty() && costs_.contains(metrics.front().substr(metrics.front().find(':') + 1)));
    // Colours follow from all jobs, shown or not. One without times counts as the newest.
    auto all = snapshot_.attempts();
    std::erase_if(all, [](const Attempt& attempt) { return !attempt.is_latest(); });
    std::ranges::stable_sort(all, {}, [](const Attempt& attempt) { return attempt.run.start_time; });
    json.field("oldest_first", all | std::views::transform(&Attempt::name));
    for (const char* section : {"labels", "notes"}) {
      json.key(section).object([&] {
        for (const auto& [job, text] : detail::workspace_section(host_, section)) {
          if (names_.contains(job)) json.field(job, text);
        }
      });
    }
  }

  void write_annotations(Json& json) const {
    std::ignore = read_findings(host_);
    json.key("annotations").array([&] {
      for (const JobAnnotation& each : read_annotations(host_, {}).items) {
        if (!names_.contains(each.attempt)) continue;
        json.object([&] {
          json.field("run", each.attempt).field("kind", each.kind).field("severity", name_of(each.severity));
          json.field("tag", each.tag).field("step", each.step).field("text", each.text);
        });
      }
    });
  }

  [[nodiscard]] std::vector<LinePlan> lines_of_view() const {
    std::string grouping = view_->one("group.pattern").empty() ? "" : parameter("pattern", view_->one("group.pattern"));
    for (const auto& name : view_->all("group.by")) grouping += parameter("by", name);
    std::vector<LinePlan> lines;
    std::vector<IdRanges> grouped;
    if (!grouping.empty() && view_->one("scalars.center") != "runs") {
      const auto groups = json::parse(fetch(host_, "data/plugin/hparams/groups?runs=" + ids_ + grouping));
      for (const auto& group : json::items(groups)) {
        lines.push_back({std::string(json::text(json::member(group, "name"))),
                         std::string(json::text(json::member(group, "runs")))});
        grouped.push_back(parse_run_ids(lines.back().ids));
      }
    }
    for (const Attempt& attempt : attempts_) {
      const auto group =
          std::ranges::find_if(grouped, [&](const IdRanges& ids) { return ids.contains(attempt.run.id); });
      if (group != grouped.end()) lines[static_cast<std::size_t>(group - grouped.begin())].jobs.push_back(attempt.name);
      if (group == grouped.end() || attempt.name == view_->one("baseline"))
        lines.push_back({std::string(attempt.name), std::to_string(attempt.id), {attempt.name}});
    }
    const auto is_only_baseline = [&](const LinePlan& line) {
      return line.jobs.size() == 1 && line.jobs.front() == view_->one("baseline") && line.name != line.jobs.front();
    };
    std::erase_if(lines, is_only_baseline);
    return lines;
  }

  // A job alone is a group of one.
  void write_chart(Json& json, const ChartPlan& plan, std::span<const LinePlan> lines) const {
    const auto axis = plan.axis.empty() ? "step" : plan.axis;
    const auto zoom = view_->one("scalars.zoom." + axis + '.' + plan.title);
    std::string query =
        parameter("width", std::to_string(std::clamp(kBinsOfAllLines / lines.size(), kFewestBins, kMostBins)));
    query += axis.starts_with("tag:") ? "&axis=tag" + parameter("x_tag", axis.substr(4)) : parameter("axis", axis);
    if (const auto ends = split(zoom, ','); ends.size() >= 2 && !ends[0].empty())
      query += parameter("from", ends[0]) + parameter("to", ends[1]);
    for (const char* key : {"smoothing", "center", "band", "log_x"}) {
      const auto value = view_->one("scalars." + std::string(key));
      if (!value.empty() && value != "runs") query += parameter(key, value);
    }
    for (const LinePlan& line : lines) query += "&group=" + line.ids;
    json.field("axis", axis).field("is_less_better", plan.is_less_better).key("answers").array([&] {
      for (const auto& tag : plan.tags)
        json.raw(fetch(host_, "data/plugin/scalars/groups?tag=" + percent_encoded(tag) + query));
    });
  }

  // Of one job, as in the page.
  void write_family(Json& json, const ChartPlan& plan) const {
    const auto has_it = [&](const Attempt& attempt) {
      return std::ranges::any_of(plan.tags, [&](const std::string& tag) {
        return !snapshot_.series({.plugin = kScalarType, .run = attempt.name, .tag = tag, .each_attempt = true})
                    .empty();
      });
    };
    auto shown = std::ranges::find(attempts_, view_->one("scalars.family_run"), &Attempt::name);
    if (shown == attempts_.end() || !has_it(*shown)) shown = std::ranges::find_if(attempts_, has_it);

    const std::string_view title = plan.title;
    const auto star = static_cast<std::size_t>(std::ranges::mismatch(title, plan.tags.front()).in1 - title.begin());
    std::string query = parameter("prefix", title.substr(0, star)) + parameter("suffix", title.substr(star + 1));
    const bool as_heat_map = (plan.tags.size() > kMostFamilyLines) != view_->lists("scalars.flip", title);
    query += parameter("width", std::to_string(kFamilyColumns));
    if (as_heat_map) query += parameter("rows", std::to_string(kFamilyRows));
    json.field("run", shown->name).key("family");
    json.raw(fetch(host_, "data/plugin/scalars/family?run=" + percent_encoded(shown->name) + query));
  }

  Host host_;
  const View* view_;
  Snapshot snapshot_;
  std::vector<Attempt> attempts_;
  std::string ids_;
  std::set<std::string_view> names_;
  std::set<std::string_view> tags_;
  std::vector<std::string> usual_;
  std::set<std::string> costs_;
};

}  // namespace

std::string fetch(const Host& host, std::string_view target) {
  RouteAnswer answer = host.ask(target);
  if (answer.code < 400) return std::move(answer.body);
  throw HttpError(answer.code, std::string(json::text(json::member(json::parse(answer.body), "error"))));
}

std::string contents_of(const Host& host, const View& view, std::string_view title) {
  Json json;
  json.object([&] {
    json.field("title", title).field("time", detail::seconds_since_1970()).field("view", view.fragment());
    Gatherer(host, view).write(json);
  });
  return json.take();
}

}  // namespace runboard::report
