// Joins the folders that a framework makes for one training, which it knows by their names and tags.
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "rules.h"
#include "runboard/run_parent.h"
#include "runboard/text.h"

namespace runboard::jobs {
namespace {

std::string child_of(std::string_view folder, std::string_view name) {
  return folder == "." ? std::string(name) : std::string(folder) + '/' + std::string(name);
}

// Hugging Face gives each launch a folder NAME/runs/Dec29_21-17-08_HOST. So does plain PyTorch, for unrelated scripts.
void join_launch(Plan& plan, const Facts& run, std::string_view folder) {
  const std::string launch(last_part(name_of(run)));
  if (last_part(folder) != "runs" ||
      ::fnmatch("[A-Z][a-z][a-z][0-3][0-9]_[0-2][0-9]-[0-5][0-9]-[0-6][0-9]_*", launch.c_str(), 0) != 0)
    return;
  if (plan.has_tag(run, "text", "args/text_summary") || plan.has_tag(run, "scalars", "train/epoch")) {
    plan.join(name_of(run), parent_of(folder).value_or("."));
  }
}

bool is_from_keras(const Plan& plan, const Facts& run) {
  return view(run.file).ends_with(".v2") && std::ranges::any_of(plan.series_of(run), [](const Series& series) {
           return series.tag().starts_with("epoch_") || series.tag() == "keras";
         });
}

// Both folders use the same tags, which stay on one chart.
void join_keras(Plan& plan, const Facts& run, std::string_view folder) {
  const auto part = last_part(name_of(run));
  if (part != "train" && part != "validation") return;
  const Facts* train = plan.find(child_of(folder, "train"));
  if (!is_from_keras(plan, run) && (train == nullptr || !is_from_keras(plan, *train))) return;
  std::set<std::string_view> taken;
  if (const Facts* above = plan.find(folder)) {
    for (const Series& series : plan.series_of(*above, "scalars")) taken.insert(series.tag());
  }
  for (const Series& series : plan.series_of(run)) {
    const bool is_taken = taken.contains(series.tag()) && plan.find(folder)->precedence == run.precedence;
    if ((part == "train" && !is_taken) || series.plugin() == "hparams") continue;
    plan.rename(run, {.tag = std::string(series.tag()), .new_tag = child_of(part, series.tag()), .keeps_chart = true});
  }
  plan.join(name_of(run), folder);
}

// add_scalars("Loss", {"train": ...}) logs "Loss" alone, in Loss_train; or with tensorboardX in Loss/train.
void join_line(Plan& plan, const Facts& run) {
  const auto name = name_of(run);
  std::vector<Series> own;
  for (auto folder = parent_of(name); folder; folder = parent_of(*folder)) {
    if (plan.find(*folder) == nullptr) continue;
    if (own.empty()) own = plan.series_of(run);
    if (own.size() != 1 || !own.front().holds_scalars()) return;
    const std::string tag(own.front().tag());
    const auto below = *folder == "." ? name : name.substr(folder->size() + 1);
    if (!below.starts_with(replace_all(tag, "/", "_") + '_') && !below.starts_with(tag + '/')) continue;
    plan.rename(run, {.tag = tag, .new_tag = child_of(tag, below.substr(tag.size() + 1)), .keeps_chart = true});
    plan.join(name, *folder);
    return;
  }
}

bool has_only_results(const Plan& plan, const Facts& run) {
  return plan.has_tag(run, "hparams", "_hparams_/session_end_info") &&
         std::ranges::all_of(plan.series_of(run, "scalars"), [](const Series& series) { return series.size() <= 1; });
}

// add_hparams writes a whole session at once, in a folder below the writer's. Where one attempt makes several such
// folders, they are the trials of a sweep, and stay apart.
void join_results(Plan& plan, const Facts& writer, std::span<const Facts* const> sub_runs) {
  if (sub_runs.size() > writer.attempt_count || !plan.series_of(writer, "hparams").empty()) return;
  std::set<std::string_view> curves;
  for (const Series& series : plan.series_of(writer, "scalars")) curves.insert(series.tag());
  for (const Facts* run : sub_runs) {
    // Its results are logged at step 0, where they would become part of the curve.
    for (const Series& series : plan.series_of(*run, "scalars")) {
      if (curves.contains(series.tag()))
        plan.rename(*run, {std::string(series.tag()), child_of("hparam", series.tag())});
    }
    plan.join(name_of(*run), name_of(writer));
  }
}

}  // namespace

void join_layouts(Plan& plan) {
  std::map<const Facts*, std::vector<const Facts*>> results;
  for (const Facts& run : plan.runs()) {
    const auto name = name_of(run);
    const auto folder = parent_of(name);
    if (!folder || plan.is_joined(name)) continue;
    if (last_part(name) == "vis_data") plan.join(name, *folder);  // MMEngine's.
    if (run.precedence != 0) continue;
    join_launch(plan, run, *folder);
    join_keras(plan, run, *folder);
    if (!plan.is_joined(name)) join_line(plan, run);
    const Facts* writer = plan.is_joined(name) ? nullptr : plan.find(*folder);
    if (writer != nullptr && has_only_results(plan, run)) results[writer].push_back(&run);
  }
  for (const auto& [writer, sub_runs] : results) join_results(plan, *writer, sub_runs);
}

}  // namespace runboard::jobs
