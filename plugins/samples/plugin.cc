// The samples dashboard: the text summaries that are tables, of all runs in one.
#include <atomic>
#include <map>
#include <mutex>

#include "runboard/summary_tab.h"
#include "table.h"

namespace runboard::samples {
namespace {

constexpr const char* kTextType = "text";
constexpr std::string_view kSettingsTag = "hyperparameters/text_summary";  // CleanRL's, which the run table has.
constexpr std::size_t kRunsTriedPerTag = 3;

class Samples : public SummaryTab {
 public:
  static void describe(Description<Samples>& plugin) {
    plugin.name("samples").version("1.0").tab("Samples", 52);
    plugin.get("index", &Samples::table_index).get("steps", &Samples::table_steps).get("at", &Samples::at);
  }

  explicit Samples(Host host) : SummaryTab(host, kTextType) {}

  // Telling takes a look at the disk, which is done in the background.
  [[nodiscard]] bool is_active() {
    if (has_tables_ || host().snapshot().version() == searched_version_) return has_tables_;
    const bool was_searching = is_searching_.exchange(true);
    if (!was_searching) {
      host().post({}, [this](Wake why) {
        const auto snapshot = host().snapshot();
        const bool has_new_texts =
            !snapshot.series({.plugin = kTextType, .changed_since = searched_version_, .each_attempt = true}).empty();
        if (why == Wake::kReady && has_new_texts) has_tables_ = !table_series(snapshot).empty();
        searched_version_ = snapshot.version();
        is_searching_ = false;
      });
    }
    return has_tables_;
  }

 private:
  struct Verdict {
    bool is_table = false;
    std::map<std::uint64_t, std::uint64_t> tried;  // The version of each series that had none, by its run.
  };

  // A tag counts if its latest entry is a table in one of its first few runs.
  bool is_table(const Series& series) {
    Verdict& verdict = verdicts_[std::string(series.tag())];
    const bool is_tried = verdict.tried.contains(series.run_id());
    if (verdict.is_table || series.tag() == kSettingsTag || (!is_tried && verdict.tried.size() == kRunsTriedPerTag))
      return verdict.is_table;
    std::uint64_t& tried_version = verdict.tried[series.run_id()];
    if (tried_version == series.version()) return false;
    tried_version = series.version();
    try {
      verdict.is_table = !table_in(series.load(series.at(series.size() - 1))).empty();
    } catch (const std::exception&) {
      return false;  // The Text tab says why.
    }
    return verdict.is_table;
  }

  std::vector<Series> table_series(const Snapshot& snapshot) {
    auto all = snapshot.series({.plugin = kTextType, .each_attempt = true});
    const std::scoped_lock lock(mutex_);
    for (const Series& series : all) is_table(series);
    std::erase_if(all, [&](const Series& series) { return !verdicts_.find(series.tag())->second.is_table; });
    return all;
  }

  [[nodiscard]] Json table_index(const Request& /*request*/) {
    const auto snapshot = host().snapshot();
    TagIndex tables;
    for (const Series& series : table_series(snapshot)) tables.add(series.tag(), series);
    return tables.json();
  }

  [[nodiscard]] Json table_steps(const Request& request) const {
    const auto snapshot = host().snapshot();
    return step_stretches(series_of_runs(snapshot, kTextType, request));
  }

  [[nodiscard]] Json at(const Request& request) const {
    return each_at_cursor(request, [](Json& json, const Series& series, const Point& point) {
      const Rows rows = table_in(series.load(point));
      if (rows.empty()) throw std::runtime_error("the text at step " + std::to_string(point.step) + " has no table");
      json.value(rows);
    });
  }

  std::atomic<bool> has_tables_ = false;
  std::atomic<bool> is_searching_ = false;
  std::atomic<std::uint64_t> searched_version_ = 0;
  std::mutex mutex_;
  std::map<std::string, Verdict, std::less<>> verdicts_;
};

}  // namespace
}  // namespace runboard::samples

RUNBOARD_PLUGIN(runboard::samples::Samples)
