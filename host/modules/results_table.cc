#include "host/modules/results_table.h"

#include <fmt/format.h>

#include <optional>

#include "host/ingest/cache.h"
#include "host/modules/running_plugin.h"
#include "host/modules/series_handle.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

// Only a series that begins in a file, or is on demand, has a name that lasts.
std::optional<std::string> lasting_name_of(const StoredSeries& series) {
  if (const OnDemandSeries* known = series.on_demand())
    return fmt::format("{} {}", view(known->source->location), known->id);
  const auto* origin = std::get_if<FileOrigin>(series.input().tracks.front().track->origin.get());
  return origin != nullptr ? std::optional(origin->path.text()) : std::nullopt;
}

std::optional<CachePaths> paths_of_result(const Cache* cache, const RunningPlugin& plugin, const StoredSeries& series,
                                          std::string_view name) {
  const auto place = lasting_name_of(series);
  if (cache == nullptr || !cache->is_on() || !place) return std::nullopt;
  const auto owner = fmt::format("{}\n{}\n{}\n{}\n{}", plugin.descriptor().name, plugin.descriptor().version, name,
                                 series.metadata().plugin, series.metadata().tag);
  return cache->paths_of(fmt::format("{}\nresult {:016x}", *place, stable_hash(owner)));
}

// Stands for the first `count` current points.
std::uint64_t fingerprint_of(const StoredSeries& series, std::uint64_t count) {
  if (const OnDemandSeries* known = series.on_demand()) return known->revision;
  return series.history().main_line.slice(0, count).fingerprint();
}

bool still_begins_with(const StoredSeries& series, std::uint64_t count, std::uint64_t fingerprint) {
  if (const OnDemandSeries* known = series.on_demand()) return known->unchanged_since_revision(fingerprint) >= count;
  return series.history().main_line.size() >= count && fingerprint_of(series, count) == fingerprint;
}

void save_result(const runboard_host* host, const runboard_series_handle* handle, runboard_str name,
                 std::uint64_t count, runboard_str bytes) noexcept {
  runboard_error unread{};
  std::ignore = status_of(&unread, [&] {
    const RunningPlugin& plugin = RunningPlugin::of(host);
    Cache* cache = plugin.services().shared->cache;
    const StoredSeries& series = *listed(handle);
    const auto paths = paths_of_result(cache, plugin, series, view(name));
    if (!paths) return RUNBOARD_OK;
    const auto fingerprint = fingerprint_of(series, count);
    cache->offer(paths->key(), [cache, paths = *paths, count, fingerprint, saved = std::string(view(bytes))] {
      cache->draft(paths.index()).finish_with(paths.key(), [&](ArchiveWriter& archive) {
        archive(count, fingerprint, saved);
      });
      return true;
    });
    return RUNBOARD_OK;
  });
}

runboard_status load_result(const runboard_host* host, const runboard_series_handle* handle, runboard_str name,
                            runboard_status (*visit)(void*, std::uint64_t, runboard_str), void* context) noexcept {
  std::uint64_t count = 0;
  std::string saved;
  try {
    const RunningPlugin& plugin = RunningPlugin::of(host);
    const StoredSeries& series = *listed(handle);
    const auto paths = paths_of_result(plugin.services().shared->cache, plugin, series, view(name));
    const auto is_of_these_points = [&](ArchiveReader& archive) {
      std::uint64_t fingerprint = 0;
      archive(count, fingerprint, saved);
      return still_begins_with(series, count, fingerprint);
    };
    if (!paths || !CacheFile(paths->index()).read_index(paths->key(), is_of_these_points)) return RUNBOARD_NOT_FOUND;
  } catch (const std::exception&) {
    return RUNBOARD_NOT_FOUND;
  }
  return visit(context, count, str(saved));
}

}  // namespace

const runboard_results& results_table() {
  static constexpr runboard_results kTable{.save = save_result, .load = load_result};
  return kTable;
}

}  // namespace runboard::host
