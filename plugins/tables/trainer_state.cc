#include "trainer_state.h"

#include "runboard/detail/json_leaves.h"

namespace runboard::tables {
namespace {

// Only a checkpoint shows that the job is alive, and those may be hours apart.
constexpr const char* kSecondsBetweenCheckpoints = "86400";

std::string tag_in_event_files(std::string_view key) {
  for (const std::string phase : {"eval", "test"}) {
    if (key.starts_with(phase + '_')) return phase + '/' + std::string(key.substr(phase.size() + 1));
  }
  return "train/" + std::string(key);
}

// The last step that the job means to log. Nothing where a finished job would leave this checkpoint as its last.
std::optional<std::int64_t> planned_steps(const json::Value& state, std::int64_t last_logged) {
  const auto step = json::whole(json::member(state, "global_step"));
  const auto planned = json::whole(json::member(state, "max_steps"));
  const auto& callbacks = json::member(state, "stateful_callbacks");
  const auto& control = json::member(json::member(callbacks, "TrainerControl"), "args");
  if (!step || !planned) return std::nullopt;
  if (*step >= *planned || json::member(control, "should_training_stop").IsTrue()) return last_logged;
  // The Trainer may delete all but the best checkpoint at its end, and an old one saves none at the last step.
  const bool is_best = json::text(json::member(state, "best_model_checkpoint")).ends_with('-' + std::to_string(*step));
  return is_best || !callbacks.IsObject() ? std::nullopt : planned;
}

}  // namespace

std::size_t parse_trainer_state(const TextChunk& chunk, Output& output) {
  rapidjson::ParseResult fault;
  const auto state = json::parse(chunk.bytes, &fault);
  if (fault.IsError() && !chunk.is_final) return 0;
  if (fault.IsError()) throw NotALog("it is cut off or is not JSON, at byte " + std::to_string(fault.Offset()));
  if (!json::member(state, "log_history").IsArray()) throw NotALog();

  std::string path;
  std::int64_t last_logged = 0;
  for (const json::Value& entry : json::items(json::member(state, "log_history"))) {
    const auto step = json::whole(json::member(entry, "step"));
    if (!step) continue;
    last_logged = std::max(last_logged, *step);
    json::for_each_leaf(entry, path, '/', [&](std::string_view key, const json::Value& value) {
      if (key == "step" || !value.IsNumber()) return;
      output.add_scalar(output.scalars(tag_in_event_files(key)), *step, kNoTime, value.GetDouble());
    });
  }
  for (const char* name :
       {"max_steps", "num_train_epochs", "train_batch_size", "logging_steps", "eval_steps", "save_steps"}) {
    if (const auto& value = json::member(state, name); value.IsNumber()) output.hparam(name, json::written(value));
  }
  if (const auto& trial = json::member(state, "trial_params"); trial.IsObject())
    output.hparam("", json::written(trial));
  // 0 hides what an earlier checkpoint has planned.
  output.attribute(RUNBOARD_PLANNED_STEPS, std::to_string(planned_steps(state, last_logged).value_or(0)));
  output.attribute(RUNBOARD_QUIET_SECONDS, kSecondsBetweenCheckpoints);
  return chunk.used_by(chunk.bytes.size());
}

}  // namespace runboard::tables
