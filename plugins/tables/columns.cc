#include "columns.h"

#include <algorithm>
#include <array>
#include <map>

#include "runboard/text.h"

namespace runboard::tables {
namespace {

constexpr std::size_t kLongestTextInLog = 200;

// The most specific first: a table that has two of them counts by the finer one.
constexpr std::array<std::string_view, 24> kStepNames{"training_iteration",
                                                      "time/total_timesteps",
                                                      "current_steps",
                                                      "global_step",
                                                      "trainer/global_step",
                                                      "train/global_step",
                                                      "step",
                                                      "_step",
                                                      "iteration",
                                                      "iter",
                                                      "steps",
                                                      "train_step",
                                                      "global_steps",
                                                      "total_timesteps",
                                                      "timesteps",
                                                      "timestep",
                                                      "itr",
                                                      "num_updates",
                                                      "update",
                                                      "epoch",
                                                      "epochs",
                                                      "episode",
                                                      "round",
                                                      "generation"};

constexpr std::array<std::string_view, 30> kMeasures{
    "loss", "losses",     "acc", "accuracy", "lr",        "reward", "rewards", "rew",     "return", "returns",
    "ppl",  "perplexity", "f1",  "auc",      "map",       "iou",    "miou",    "dice",    "psnr",   "bleu",
    "wer",  "mse",        "mae", "rmse",     "precision", "recall", "grad",    "entropy", "elbo",   "nll"};

std::string plain_name(std::string_view name) {
  auto plain = lower_case(name);
  std::ranges::replace(plain, ' ', '_');
  return plain;
}

bool names_a_measure(std::span<const std::string> names) {
  return std::ranges::any_of(names, [](const std::string& name) { return has_word(name, kMeasures); });
}

}  // namespace

bool has_word(std::string_view name, std::span<const std::string_view> words) {
  std::string spaced;
  bool follows_small_letter = false;
  for (const char letter : name) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    const bool is_small = letter >= 'a' && letter <= 'z';
    if (is_capital && follows_small_letter) spaced += ' ';
    spaced += is_capital || is_small || (letter >= '0' && letter <= '9') ? letter : ' ';
    follows_small_letter = is_small;
  }
  spaced = lower_case(spaced);
  return std::ranges::any_of(split(spaced, ' '), [&](std::string_view word) {
    const auto without_number = word.substr(0, word.find_last_not_of("0123456789") + 1);
    return std::ranges::count(words, word) != 0 || std::ranges::count(words, without_number) != 0;
  });
}

Role role_of(std::string_view name) {
  static const std::map<std::string_view, Role> kRoles{{"timestamp", Role::kTime},
                                                       {"_timestamp", Role::kTime},
                                                       {"wall_time", Role::kTime},
                                                       {"walltime", Role::kTime},
                                                       {"time", Role::kTime},
                                                       {"ts", Role::kTime},
                                                       {"unix_time", Role::kTime},
                                                       {"mode", Role::kPhase},
                                                       {"phase", Role::kPhase},
                                                       {"split", Role::kPhase},
                                                       {"stage", Role::kPhase},
                                                       {"tag", Role::kTag},
                                                       {"metric", Role::kTag},
                                                       {"key", Role::kTag},
                                                       {"name", Role::kTag},
                                                       {"total_steps", Role::kPlannedSteps},
                                                       {"max_steps", Role::kPlannedSteps},
                                                       {"done", Role::kDone},
                                                       {"pid", Role::kIgnored},
                                                       {"trial_id", Role::kIgnored},
                                                       {"hostname", Role::kIgnored},
                                                       {"", Role::kIgnored}};
  if (name.starts_with(kSettingPrefix)) return Role::kSetting;
  const auto found = kRoles.find(plain_name(name));
  return found != kRoles.end() ? found->second : Role::kValue;
}

std::optional<std::size_t> StepNames::rank_of(std::string_view name) const {
  if (!chosen_.empty() && name == chosen_) return 0;
  const auto* found = std::ranges::find(kStepNames, plain_name(name));
  return found != kStepNames.end() ? std::optional<std::size_t>(found - kStepNames.begin() + 1) : std::nullopt;
}

std::optional<std::size_t> StepNames::step_among(std::span<const std::string> names) const {
  const auto rank = [this](const std::string& name) { return rank_of(name).value_or(SIZE_MAX); };
  const auto best = std::ranges::min_element(names, {}, rank);
  if (best == names.end() || !rank_of(*best)) return std::nullopt;
  return static_cast<std::size_t>(best - names.begin());
}

bool looks_like_a_log(std::span<const std::string> names, std::size_t longest_text, Trust trust) {
  if (trust == Trust::kKnown) return true;
  return longest_text <= kLongestTextInLog && (trust == Trust::kLikely || names_a_measure(names));
}

NotALog refusal_without_steps(std::span<const std::string> names, Trust trust) {
  if (trust == Trust::kEndingOnly || !names_a_measure(names)) return NotALog();
  return NotALog("it has no column of steps; name one with --tables_step");
}

}  // namespace runboard::tables
