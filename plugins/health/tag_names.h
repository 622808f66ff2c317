// What the names of tags tell about how their values may behave.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace runboard::health {

// What a tag's name says about its jumps.
enum class TagKind : std::uint8_t {
  kOrdinary,  // A jump either way is a spike if the series comes back.
  kLoss,      // Only a jump up is, but it need not come back.
  kErratic,   // Rewards, timings and schedules jump all the time, or on purpose.
};

[[nodiscard]] TagKind tag_kind_of(std::string_view tag);

enum class LossKind : std::uint8_t {
  kTraining,  // The whole objective, as in "train/loss".
  kHeldOut,   // The same on other data, where it rises by overfitting too.
  kTerm,      // One part of it, which may rise while the whole falls.
};

// Of a tag that is a loss.
[[nodiscard]] LossKind loss_kind_of(std::string_view tag);

// The mark of reinforcement learning, where the data changes with the model, and losses rise and jump in a healthy job.
[[nodiscard]] bool is_episode_return(std::string_view tag);
// A weaker sign of the same. The rewards of preference tuning are none.
[[nodiscard]] bool is_reward(std::string_view tag);

// The same for "ce_loss_step" and "ce_loss_epoch". Empty unless the tag is a loss on the training data.
[[nodiscard]] std::string training_loss_name(std::string_view tag);

}  // namespace runboard::health
