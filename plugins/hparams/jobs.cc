#include "jobs.h"

#include "settings/settings_text.h"
#include "table/condition.h"

namespace runboard::hparams {

RunTable Jobs::table(const Snapshot& snapshot, std::uint64_t since) {
  return {snapshot, since, [&](const Attempt& attempt) { return settings_.of(snapshot, attempt); },
          [this, &snapshot](std::span<const Attempt> attempts) { return standings_.of(snapshot, attempts); }};
}

runboard_status Jobs::give_standings(void* self, const runboard_snapshot* lent, std::int32_t only_dead,
                                     runboard_status (*visit)(void*, const JobStanding*), void* context,
                                     runboard_error* error) {
  return status_of(error, [&]() -> runboard_status {
    auto& jobs = *static_cast<Jobs*>(self);
    const Snapshot snapshot = jobs.host_.snapshot(lent);
    const auto attempts = only_dead != 0 ? jobs.standings_.dead(snapshot) : snapshot.attempts();
    const StandingsById standings = jobs.standings_.of(snapshot, attempts);
    for (const Attempt& attempt : attempts) {
      if (!attempt.is_latest()) continue;
      if (const auto status = visit(context, &standings.at(attempt.id)); status != RUNBOARD_OK) return status;
    }
    return RUNBOARD_OK;
  });
}

runboard_status Jobs::select(void* self, const runboard_snapshot* lent, runboard_str condition,
                             runboard_status (*visit)(void*, std::uint64_t), void* context, runboard_error* error) {
  return status_of(error, [&]() -> runboard_status {
    auto& jobs = *static_cast<Jobs*>(self);
    const Snapshot snapshot = jobs.host_.snapshot(lent);
    const RunTable table = jobs.table(snapshot);
    std::string unknown_name;
    Condition admits;
    try {
      admits = parse_condition(view(condition), table, &unknown_name);
    } catch (const BadRequest& fault) {
      set_error(error, fault.what());
      return RUNBOARD_INVALID;
    }
    for (const Row& row : table.rows()) {
      if (!row.attempt->is_latest() || !admits(row)) continue;
      if (const auto status = visit(context, row.attempt->id); status != RUNBOARD_OK) return status;
    }
    set_error(error, unknown_name);
    return unknown_name.empty() ? RUNBOARD_OK : RUNBOARD_NOT_FOUND;
  });
}

runboard_status Jobs::give_hparam(void* self, const runboard_snapshot* lent, runboard_str attempt, runboard_str name,
                                  runboard_status (*visit)(void*, runboard_str), void* context, runboard_error* error) {
  return status_of(error, [&]() -> runboard_status {
    auto& jobs = *static_cast<Jobs*>(self);
    const Snapshot snapshot = jobs.host_.snapshot(lent);
    const auto attempts = snapshot.attempts(view(attempt));
    if (attempts.empty()) return RUNBOARD_OK;
    const auto session = session_of_attempt(snapshot, view(attempt));
    auto value = session ? value_in(session->hparams, view(name)) : std::nullopt;
    if (!value) value = value_in(*jobs.settings_.of(snapshot, attempts.back()), view(name));
    return value ? visit(context, str(text_of(*value))) : RUNBOARD_OK;
  });
}

runboard_status Jobs::give_settings(void* self, const runboard_snapshot* lent, runboard_str attempt,
                                    runboard_status (*visit)(void*, const runboard_pair*), void* context,
                                    runboard_error* error) {
  return status_of(error, [&]() -> runboard_status {
    auto& jobs = *static_cast<Jobs*>(self);
    const Snapshot snapshot = jobs.host_.snapshot(lent);
    const auto attempts = snapshot.attempts(view(attempt));
    if (attempts.empty()) return RUNBOARD_OK;
    const SettingsRef settings = jobs.settings_.of(snapshot, attempts.back());
    for (const auto& [name, value] : *settings) {
      const auto text = json_text_of(value);
      const runboard_pair setting{.name = str(name), .value = str(text)};
      if (const auto status = visit(context, &setting); status != RUNBOARD_OK) return status;
    }
    return RUNBOARD_OK;
  });
}

runboard_status Jobs::mask(void* /*self*/, runboard_str plugin, runboard_str tag, runboard_str bytes,
                           runboard_status (*visit)(void*, runboard_str), void* context, runboard_error* error) {
  return status_of(error, [&]() -> runboard_status {
    std::optional<std::string> shown;
    if (view(plugin) == kName) shown = masked_metadata(view(bytes));
    if (is_settings_text(view(plugin), view(tag))) shown = masked_settings_text(view(bytes));
    return shown ? visit(context, str(*shown)) : RUNBOARD_OK;
  });
}

}  // namespace runboard::hparams
