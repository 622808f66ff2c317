#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "analysis/analysis.h"
#include "analysis/breakdown.h"
#include "analysis/straggler.h"

namespace runboard::profile::analysis {
namespace {

// Of one device. Later ones play no part in finding the straggler.
constexpr std::size_t kMaxCollectives = 20'000;
constexpr std::size_t kTimestampDigits = 10;

Time on_shared_clock(const Trace& trace, Time time) { return std::min(time + trace.clock_offset, kMaxTime); }

Collectives collectives_of(const Trace& trace, const Breakdown& breakdown, const Breakdown::Device& device) {
  Collectives collectives;
  for (const auto& [event, step] : device.collectives | std::views::take(kMaxCollectives)) {
    collectives[{step == kNone ? "" : breakdown.steps[step].name, trace.kind_of(event).name}].push_back(
        {on_shared_clock(trace, trace.events.start[event]), on_shared_clock(trace, trace.events.end(event))});
  }
  return collectives;
}

// A host joins a collective when the last of its devices does.
void keep_shortest(Collectives& kept, const Collectives& others) {
  for (const auto& [key, list] : others) {
    Intervals& own = kept.try_emplace(key, list).first->second;
    if (own.size() != list.size()) continue;
    for (std::size_t nth = 0; nth < own.size(); ++nth) {
      own[nth] = std::ranges::min(own[nth], list[nth], {}, &Interval::length);
    }
  }
}

struct RankSummary {
  explicit RankSummary(const Profile& profile)
      : rank(profile.trace().rank), world_size(profile.trace().world_size), damage(profile.trace().damage) {
    const Trace& trace = profile.trace();
    const auto& breakdown = profile.derived<Breakdown>();
    begin_us = as_micros(trace.begin) + as_micros(trace.clock_offset);
    step_count = breakdown.steps.size();
    if (step_count > 0) first_step = breakdown.steps.front().name;
    if (!breakdown.devices.empty()) mean = breakdown.mean();
    span_us = breakdown.total.duration();
    for (const auto& device : breakdown.devices) keep_shortest(collectives, collectives_of(trace, breakdown, device));
  }

  std::optional<std::int64_t> rank;
  std::optional<std::int64_t> world_size;
  std::optional<std::string> damage;
  double begin_us = 0;
  std::size_t step_count = 0;
  std::string first_step;
  std::optional<Split> mean;
  double span_us = 0;
  Collectives collectives;
};

// PyTorch calls its files WORKER.TIMESTAMP, and writes one for each cycle of its schedule.
std::string_view worker_of(std::string_view host) {
  const auto dot = host.find_last_not_of("0123456789");
  const bool has_timestamp = dot != std::string_view::npos && host[dot] == '.' && host.size() - dot > kTimestampDigits;
  return has_timestamp ? host.substr(0, dot) : host;
}

// The files that may be of the same cycle as `host`. Where the names tell, the other cycles need not be parsed.
std::vector<std::string_view> candidates(const ProfileRun& run, std::string_view host) {
  std::map<std::string_view, std::vector<std::string_view>> cycles;
  for (const auto& [name, file] : run.traces) cycles[worker_of(name)].push_back(name);
  const auto& own = cycles[worker_of(host)];
  if (cycles.size() == 1) return own;
  const auto cycle = static_cast<std::size_t>(std::ranges::find(own, host) - own.begin());
  std::vector<std::string_view> hosts;
  for (const auto& [worker, files] : cycles) {
    if (files.size() == own.size()) {
      hosts.push_back(files.at(cycle));
    } else {
      hosts.insert(hosts.end(), files.begin(), files.end());
    }
  }
  return hosts;
}

struct Member {
  std::string_view host;
  std::shared_ptr<const RankSummary> summary;
};

// One for each rank, or else for each worker: that with the steps of `chosen`, and the nearest in time.
std::vector<Member> one_cycle(const std::vector<Member>& files, const Member& chosen) {
  const auto distance = [&](const Member& member) {
    return std::tuple(member.host != chosen.host, member.summary->first_step != chosen.summary->first_step,
                      std::abs(member.summary->begin_us - chosen.summary->begin_us));
  };
  std::map<std::pair<std::optional<std::int64_t>, std::string_view>, Member> nearest;
  for (const Member& file : files) {
    const auto& rank = file.summary->rank;
    Member& kept = nearest.try_emplace({rank, rank ? "" : worker_of(file.host)}, file).first->second;
    if (distance(file) < distance(kept)) kept = file;
  }
  const auto members = nearest | std::views::values;
  return {members.begin(), members.end()};
}

void write_member(Json& json, const Member& member, const Waiting::Rank& waiting) {
  const RankSummary& summary = *member.summary;
  json.field("host", member.host).field("rank", summary.rank).field("step_count", summary.step_count);
  json.field("span_us", summary.span_us).field("waited_us", waiting.waited_us).field("caused_us", waiting.caused_us);
  json.field("times_last", waiting.times_last);
  if (summary.mean) json.key("mean").object([&] { summary.mean->write(json); });
}

}  // namespace

void write_ranks(Json& json, Profiles& profiles, std::string_view run, std::string_view host) {
  const auto catalog = profiles.catalog();
  std::ignore = catalog->trace(run, host);
  const auto hosts = candidates(catalog->run(run), host);
  std::vector<Member> files;
  std::vector<std::pair<std::string_view, std::string>> left_out;
  for (const std::string_view name : hosts) {
    try {
      auto summary = profiles.summary<RankSummary>(run, name);
      if (const auto& damage = summary->damage; damage && name != host) {
        left_out.emplace_back(name, *damage);
      } else {
        files.push_back({name, std::move(summary)});
      }
    } catch (const StillWorking& loading) {
      throw StillWorking(loading.work, (static_cast<double>(files.size() + left_out.size()) + loading.progress) /
                                           static_cast<double>(hosts.size()));
    } catch (const std::exception& failure) {
      if (name == host) throw;
      left_out.emplace_back(name, failure.what());
    }
  }

  const Member& chosen = *std::ranges::find(files, host, &Member::host);
  const auto members = one_cycle(files, chosen);
  std::vector<const Collectives*> collectives;
  collectives.reserve(members.size());
  for (const Member& member : members) collectives.push_back(&member.summary->collectives);
  const auto world_size = chosen.summary->world_size;
  const Waiting waiting(collectives, chosen.summary->span_us, world_size.value_or(0) <= std::ssize(members));

  json.field("world_size", world_size);
  json.field("matched", waiting.matched).field("straggler", waiting.straggler).field("verdict", waiting.verdict);
  write_objects(json, "rows", std::views::iota(std::size_t{0}, members.size()),
                [&](std::size_t index) { write_member(json, members[index], waiting.ranks[index]); });
  write_objects(json, "left_out", left_out,
                [&](const auto& file) { json.field("host", file.first).field("reason", file.second); });
}

}  // namespace runboard::profile::analysis
