// Derived metrics: formulas over logged scalars, from --derive and from the page.
#include "runboard/plugin.h"

#include <map>
#include <set>

#include "computation.h"
#include "runboard/detail/nearest_name.h"
#include "runboard/detail/workspace_table.h"
#include "runboard/scalar_routes.h"

namespace runboard::derive {
namespace {

constexpr Flag<std::vector<std::string>> kDerive{
    .name = "derive",
    .default_value = nullptr,
    .help = "Add a scalar as NAME=FORMULA, such as 'perplexity=exp({eval/loss})'."};

Definitions definitions_in_flags(const Host& host) {
  Definitions given;
  for (const std::string& text : host.flag(kDerive)) {
    const auto equals = text.find('=');
    const auto name = trim(std::string_view(text).substr(0, equals));
    if (equals == std::string::npos || name.empty() || name.find('{') != std::string_view::npos)
      throw FlagError(kDerive, "expected NAME=FORMULA, such as 'perplexity=exp({eval/loss})', not " + in_quotes(text));
    given.insert_or_assign(std::string(name), trim(std::string_view(text).substr(equals + 1)));
  }
  for (const auto& [name, text] : given) {
    try {
      std::ignore = Formula::parse(text, given);
    } catch (const FormulaError& fault) {
      throw FlagError(kDerive, "in " + in_quotes(name) + ", " + fault.what());
    }
  }
  return given;
}

std::string unknown(std::string_view what, const std::string& name, const std::vector<std::string>& known) {
  const auto nearest = nearest_name(name, known);
  return std::string(what) + ' ' + in_quotes(name) + (nearest ? "; did you mean " + in_quotes(*nearest) + '?' : "");
}

// Why no job has all that the formula needs.
std::string what_is_missing(const Formula& formula, const Snapshot& snapshot, const std::optional<JobTable>& jobs) {
  std::set<std::string_view> distinct;
  for (const Series& series : snapshot.series({.plugin = kScalarType, .each_attempt = true}))
    distinct.insert(series.tag());
  const std::vector<std::string> tags(distinct.begin(), distinct.end());
  std::vector<std::string> names;
  for (const Attempt& attempt : snapshot.attempts()) names.emplace_back(attempt.name);
  for (const auto& [tag, job] : formula.inputs) {
    if (!distinct.contains(tag)) return unknown("no job has the tag", tag, tags);
    if (!job.empty() && snapshot.attempts(job).empty()) return unknown("there is no job", job, names);
  }
  for (const std::string& name : formula.hparams) {
    const auto has_it = [&](const std::string& job) {
      return parse_number<double>(jobs->hparam(snapshot, job, name).value_or(""));
    };
    if (jobs && std::ranges::any_of(names, [&](const std::string& job) { return has_it(job).has_value(); })) continue;
    return "no job has a number as its hyperparameter " + in_quotes(name) +
           (distinct.contains(name) ? "; for the tag, write {" + name + '}' : "");
  }
  if (formula.needs_times()) return "rate and time need logs with times, and no job that has its tags has those";
  return "no job has all of its tags and hyperparameters";
}

class Derive : public Deriver {
 public:
  static void describe(Description<Derive>& plugin) {
    plugin.name("derive").version("1.0").needs(RUNBOARD_PROCESS_ID).uses(kJobTableId).uses(detail::kWorkspaceId);
    plugin.flag(kDerive).get("formulas", &Derive::formulas).get("check", &Derive::check);
  }

  explicit Derive(Host host) : Deriver(host), given_(definitions_in_flags(host)) {}

  [[nodiscard]] static bool is_active() { return true; }
  [[nodiscard]] Deriver* deriver() { return this; }

  void derive(const Snapshot& snapshot, std::uint64_t since, const DerivedSink& sink) override {
    const Definitions now = definitions();
    if (now.empty() && compiled_from_.empty()) return;
    if (since == 0 || now != compiled_from_) {
      compile(now);
      since = 0;
    }
    const auto attempts = snapshot.attempts();
    const auto is_changed_baseline = [&](const Attempt& each) {
      return baselines_.contains(each.name) && each.has_changed_since(since);
    };
    if (std::ranges::any_of(attempts, is_changed_baseline)) since = 0;
    const auto jobs = JobTable::find(host());
    for (const Attempt& attempt : attempts) {
      if (attempt.has_changed_since(since)) derive_for(snapshot, attempt, jobs, sink);
    }
    report_unused(snapshot, jobs);
  }

 private:
  struct Compiled {
    Formula formula;
    std::string description;
    std::map<std::string, Computation, std::less<>> by_attempt{};
  };

  // A flag wins over what was typed in the page.
  [[nodiscard]] Definitions definitions() const {
    Definitions all = given_;
    all.merge(detail::workspace_section(host(), "formulas"));
    return all;
  }

  void compile(const Definitions& all) {
    compiled_from_ = all;
    compiled_.clear();
    baselines_.clear();
    faults_.clear();
    for (const auto& [name, text] : all) {
      try {
        const auto& added =
            compiled_[name] = {.formula = Formula::parse(text, all), .description = "Derived as `` " + text + " ``"};
        for (const Input& input : added.formula.inputs) baselines_.insert(input.job);
      } catch (const FormulaError& fault) {
        faults_ += "In the formula of " + in_quotes(name) + ", " + fault.what() + ". ";
      }
    }
  }

  void derive_for(const Snapshot& snapshot, const Attempt& attempt, const std::optional<JobTable>& jobs,
                  const DerivedSink& sink) {
    sink.attempt(attempt.name);
    const auto key = std::to_string(attempt.id) + ' ' + std::to_string(attempt.number);
    for (auto& [name, compiled] : compiled_) {
      if (const auto operands = Operands::find(compiled.formula, snapshot, attempt, jobs)) {
        compiled.by_attempt[key].update(compiled.formula, *operands, name, compiled.description, sink);
      } else {
        compiled.by_attempt.erase(key);
      }
    }
  }

  // A tag may still come, so a flag that names an unknown one is no reason to refuse.
  void report_unused(const Snapshot& snapshot, const std::optional<JobTable>& jobs) const {
    std::string all = faults_;
    for (const auto& [name, compiled] : compiled_) {
      if (compiled.by_attempt.empty() && given_.contains(name) && !snapshot.attempts().empty())
        all += "--derive " + in_quotes(name) + " gives nothing: " + what_is_missing(compiled.formula, snapshot, jobs) +
               ' ';
    }
    host().set_problem(trim(all));
  }

  [[nodiscard]] Json formulas(const Request& /*request*/) const {
    Json json;
    return json.array([&] {
      for (const auto& each : definitions()) {
        json.object([&] {
          json.field("name", each.first).field("formula", each.second).field("is_flag", given_.contains(each.first));
        });
      }
    });
  }

  // Answers for how many jobs a formula gives something, or else why it gives nothing.
  [[nodiscard]] Json check(const Request& request) const {
    const std::string name(request.param("name").value_or(""));
    const auto snapshot = host().snapshot();
    const auto same_named = snapshot.series({.plugin = kScalarType, .tag = name, .each_attempt = true});
    if (!std::ranges::all_of(same_named, &Series::is_derived))
      throw BadRequest(in_quotes(name) + " is a logged tag; choose another name");
    if (given_.contains(name)) throw BadRequest(in_quotes(name) + " is given by --derive; choose another name");
    Definitions all = definitions();
    if (!name.empty()) all[name] = request.required("formula");
    try {
      const auto formula = Formula::parse(request.required("formula"), all);
      const auto jobs = JobTable::find(host());
      const auto count = std::ranges::count_if(snapshot.attempts(), [&](const Attempt& attempt) {
        return attempt.is_latest() && Operands::find(formula, snapshot, attempt, jobs);
      });
      if (count == 0) throw FormulaError(what_is_missing(formula, snapshot, jobs));
      Json json;
      return json.object([&] { json.field("jobs", count); });
    } catch (const FormulaError& fault) {
      throw BadRequest(fault.what());
    }
  }

  Definitions given_;
  // These belong to derive().
  Definitions compiled_from_;
  std::map<std::string, Compiled, std::less<>> compiled_;
  std::set<std::string, std::less<>> baselines_;
  std::string faults_;
};

}  // namespace
}  // namespace runboard::derive

RUNBOARD_PLUGIN(runboard::derive::Derive)
