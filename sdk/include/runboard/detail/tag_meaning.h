// What the name of a scalar says about its worth as a result. Link re2.
#pragma once

#include <re2/re2.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace runboard::detail {

struct TagMeaning {
  // The most interesting first. A minor tag is a timing or a counter.
  enum class Role : std::uint8_t { kLoss, kReward, kAccuracy, kScore, kPlain, kMinor };

  explicit TagMeaning(std::string_view tag);

  [[nodiscard]] bool is_result() const { return role < Role::kPlain; }
  [[nodiscard]] std::string_view role_name() const {
    return std::array{"loss", "reward", "accuracy", "score", "plain", "minor"}.at(static_cast<std::size_t>(role));
  }

  Role role = Role::kPlain;
  bool is_held_out = false;  // It is measured on validation or test data.
  bool is_aside = false;     // It is a copy, a summary or a term of a result, and so not the one to judge a job by.
  bool is_less_better = false;
};

inline bool has_match(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

inline TagMeaning::TagMeaning(std::string_view tag) {
  // Ignoring case, `anywhere`, or else one of `words` with no letter beside it.
  const auto pattern = [](const std::string& anywhere, const std::string& words) {
    return "(?i)" + anywhere + "|(^|[^a-z])(" + words + ")([^a-z]|$)";
  };
  static const RE2 kLoss(R"((?i)^loss/|(loss|perplexity|(\b|_)(r?mse|mae|ppl)(\b|_))[^/]*$)");
  static const RE2 kReward(pattern("reward|return", "rew"));
  static const RE2 kAccuracy(pattern("accuracy", "acc|map|m?iou|f1|auc|auroc|bleu"));
  static const RE2 kScore(pattern("score|error", "wer|cer|fid"));
  static const RE2 kMinor(pattern(
      "^(system|time|timers?|perf)/|_per_sec|^hp_metric$|(^|/)(epoch|step|global_step|iteration|iter|episode)s?$",
      "runtime|time|elapsed|duration|fps|sps|flos|flops|throughput|timesteps|n_updates|tokens_seen|memory"));
  static const RE2 kHeldOut(pattern("validation|evaluation", "e?val|valid|test|dev"));
  static const RE2 kAside(
      R"((?i)^(hparam|losses|system)/|^train/train_|(_vs_iterations|(_|\b)(std|min|max))$|(entropy|value|gradient)_loss)");
  static const RE2 kCost(pattern("loss|err|perplexity|cross_?entropy|divergence|distance",
                                 "ppl|lpips|kid|ece|b?ce|r?mse|mae|mape|wer|cer|fid|nll|bpc|bpb|cost"));

  const std::array<std::pair<const RE2*, Role>, 5> signs{{{&kLoss, Role::kLoss},
                                                          {&kReward, Role::kReward},
                                                          {&kAccuracy, Role::kAccuracy},
                                                          {&kMinor, Role::kMinor},
                                                          {&kScore, Role::kScore}}};
  for (const auto& [sign, its_role] : signs) {
    if (role == Role::kPlain && has_match(tag, *sign)) role = its_role;
  }
  is_held_out = has_match(tag, kHeldOut);
  is_aside = has_match(tag, kAside);
  is_less_better = has_match(tag, kCost);
}

}  // namespace runboard::detail
