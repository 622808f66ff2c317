#include "tag_names.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <ranges>
#include <string>
#include <vector>

#include "runboard/text.h"

namespace runboard::health {
namespace {

constexpr std::array<std::string_view, 26> kErraticWords{
    "variance", "reward", "rewards", "rew",    "return",  "returns", "episode",    "episodic", "lr",
    "learning", "time",   "seconds", "second", "sec",     "ms",      "duration",   "latency",  "fps",
    "speed",    "memory", "mem",     "scale",  "runtime", "mfu",     "throughput", "tflops"};

// "train/epRewMean" has train, ep, rew and mean.
std::vector<std::string> words_in(std::string_view tag) {
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  std::vector<std::string> words(1);
  char before = ' ';
  for (const char letter : tag) {
    const bool is_upper = letter >= 'A' && letter <= 'Z';
    if (!is_lower(letter) && (!is_upper || is_lower(before))) words.emplace_back();
    if (is_lower(letter) || is_upper) words.back() += lower_case({&letter, 1});
    before = letter;
  }
  std::erase(words, "");
  return words;
}

using Words = std::initializer_list<std::string_view>;

constexpr std::array<std::string_view, 7> kHeldOut{"val", "valid", "validation", "eval", "evaluation", "test", "dev"};
constexpr std::array<std::string_view, 6> kRewards{"rew", "reward", "rewards", "return", "returns", "ret"};

template <typename List = Words>
auto is_among(List known) {
  return [known](const std::string& word) { return std::ranges::count(known, word) != 0; };
}

}  // namespace

TagKind tag_kind_of(std::string_view tag) {
  if (tag.starts_with("system/")) return TagKind::kErratic;  // Trackers' samples of the machine.
  const auto words = words_in(tag);
  // The last telling word decides: "reward_loss" is a loss, and "loss_scale" is not.
  for (const std::string& word : std::views::reverse(words)) {
    if (word == "loss" || word == "losses" || word == "perplexity" || word == "ppl") return TagKind::kLoss;
    if (word == "nll" || word == "crossentropy" || (word == "cross" && words.back() == "entropy"))
      return TagKind::kLoss;
    if (std::ranges::count(kErraticWords, word) > 0) return TagKind::kErratic;
  }
  return TagKind::kOrdinary;
}

LossKind loss_kind_of(std::string_view tag) {
  static const Words kOfTheWhole{"loss",  "losses", "train", "training", "total", "step",    "batch", "iter",
                                 "epoch", "avg",    "mean",  "running",  "lm",    "metrics", "charts"};
  auto words = words_in(tag);
  const bool is_held_out = std::erase_if(words, is_among(kHeldOut)) != 0;
  if (!std::ranges::all_of(words, is_among(kOfTheWhole))) return LossKind::kTerm;
  return is_held_out ? LossKind::kHeldOut : LossKind::kTraining;
}

bool is_episode_return(std::string_view tag) {
  const auto words = words_in(tag);
  return std::ranges::any_of(words, is_among({"ep", "episode", "episodic", "cumulative"})) &&
         std::ranges::any_of(words, is_among(kRewards));
}

bool is_reward(std::string_view tag) {
  const auto words = words_in(tag);
  const bool is_of_preferences = std::ranges::any_of(words, is_among({"chosen", "rejected", "margins", "accuracies"}));
  return std::ranges::any_of(words, is_among(kRewards)) && !is_of_preferences && tag_kind_of(tag) != TagKind::kLoss;
}

std::string training_loss_name(std::string_view tag) {
  auto words = words_in(tag);
  if (tag_kind_of(tag) != TagKind::kLoss || std::ranges::any_of(words, is_among(kHeldOut))) return "";
  std::erase_if(words, is_among({"step", "epoch", "batch", "iter"}));
  std::string name;
  for (const std::string& word : words) name += word;
  return name;
}

}  // namespace runboard::health
