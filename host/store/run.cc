#include "host/store/run.h"

#include <algorithm>
#include <utility>

#include "host/base/limits.h"
#include "host/store/attempt_assembly.h"
#include "host/store/copies.h"
#include "host/store/file_order.h"
#include "host/store/lost_files.h"
#include "host/store/reruns.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

void add_file_facts(StoredRun& run, const FileContents& file) {
  run.start_time = std::min(run.start_time, file.earliest_time);
  run.damage_count += file.damage_count;
  for (const auto& stretch : file.damage) {
    if (run.damage.size() < kMaxListedDamage) run.damage.push_back(stretch);
  }
}

// If an attempt loses a file, a tag may fall back to an earlier attempt's series, whose old version would hide the
// change. So then all are made anew.
bool can_build_on(const StoredRun& previous, std::span<const AttemptFiles> attempts, const Labels& labels) {
  if (previous.labels != labels || previous.attempts.size() > attempts.size()) return false;
  return std::ranges::equal(previous.attempts, attempts.first(previous.attempts.size()),
                            [](const NamedAttempt& known, std::span<const FileRef> files) {
                              return known.stored->files.size() <= files.size();
                            });
}

Metadata::Key key_of(const ListedSeries& series) { return series->metadata().key(); }

std::shared_ptr<const SeriesList> joined_series(std::span<const NamedAttempt> attempts) {
  std::map<Metadata::Key, std::vector<SeriesRef>> by_key;
  for (const NamedAttempt& attempt : attempts) {
    for (const ListedSeries& series : attempt.stored->series) by_key[key_of(series)].push_back(series.latest);
  }
  auto list = std::make_shared<SeriesList>();
  for (auto& [key, all] : by_key) {
    SeriesRef latest = all.back();
    list->push_back({.latest = std::move(latest), .earlier = std::make_shared<std::vector<SeriesRef>>(std::move(all))});
  }
  return list;
}

SeriesList laid_over(const SeriesList& earlier, const SeriesList& latest) {
  SeriesList list;
  auto next = earlier.begin();
  for (const ListedSeries& series : latest) {
    for (; next != earlier.end() && key_of(*next) < key_of(series); ++next) list.push_back(*next);
    list.push_back(series);
    if (next == earlier.end() || key_of(*next) != key_of(series)) continue;
    list.back().earlier = next->earlier;
    ++next;
  }
  list.insert(list.end(), next, earlier.end());
  return list;
}

std::vector<AttemptFiles> attempts_in(std::span<const FileRef> files) {
  std::map<std::int32_t, std::vector<FileRef>> by_precedence;
  for (const FileRef& file : files) {
    if (!is_pinned(file)) by_precedence[file->precedence].push_back(file);
  }
  std::vector<AttemptFiles> attempts;
  for (const auto& [precedence, of_format] : by_precedence) {
    const bool is_best = attempts.empty();
    const auto ordered = in_order_of_writing(of_format);
    for (const auto attempt : split_into_attempts(ordered)) {
      if (is_best) {
        attempts.emplace_back(attempt.begin(), attempt.end());
      } else {
        add_lesser_format(attempts, attempt);
      }
    }
  }
  if (attempts.empty()) attempts.emplace_back();
  add_pinned_files(attempts, files);
  return attempts;
}

bool has_same_attributes(std::span<const FileRef> files, const StoredRun& previous) {
  return std::ranges::equal(files, previous.files, {}, &FileContents::attributes, &FileContents::attributes) ||
         std::ranges::none_of(files, [](const FileRef& file) { return file->attributes != nullptr; });
}

}  // namespace

std::map<std::string_view, std::string_view> StoredAttempt::attributes() const {
  auto worst_first = files;
  std::ranges::stable_sort(worst_first, std::greater{}, &FileContents::precedence);
  std::map<std::string_view, std::string_view> all;
  for (const FileRef& file : worst_first) {
    if (!file->attributes) continue;
    for (const auto& [key, value] : *file->attributes) {
      if (!value.empty()) all[key] = value;
    }
  }
  return all;
}

void StoredRun::set_derived(NamedAttempt& attempt, SeriesList own, std::uint64_t as_of) {
  auto made = std::make_shared<Derived>(Derived{.version = as_of, .own = std::move(own)});
  std::ranges::set_union(attempt.stored->series, made->own, std::back_inserter(made->with_logged), {}, key_of, key_of);
  attempt.derived = std::move(made);
  if (attempts.size() > 1 && &attempt == &attempts.back()) joined = laid_over(*earlier, attempt.series());
}

void join_attempts(StoredRun& run, const StoredRun* previous) {
  const auto all_but_last = [](const StoredRun& of) { return std::span(of.attempts).first(of.attempts.size() - 1); };
  const bool is_known = previous != nullptr && std::ranges::equal(all_but_last(run), all_but_last(*previous), {},
                                                                  &NamedAttempt::stored, &NamedAttempt::stored);
  run.earlier = is_known ? previous->earlier : joined_series(all_but_last(run));
  run.joined = laid_over(*run.earlier, run.attempts.back().stored->series);
}

runboard_run describe(const StoredRun& run) {
  return {.name = str(run.name),
          .directory = str(run.directory),
          .id = run.id,
          .version = run.version,
          .start_time = run.start_time,
          .last_time = run.last_time,
          .damage_count = run.damage_count};
}

RunDraft assemble_run(std::string name, std::string directory, std::span<const FileRef> files,
                      const StoredRun* previous) {
  RunDraft draft{.run = {.name = std::move(name), .directory = std::move(directory)}};
  StoredRun& run = draft.run;
  for (const FileRef& file : files) add_file_facts(run, *file);
  run.last_time = last_time_of(files);
  run.labels = find_labels(files);

  run.files.assign(files.begin(), files.end());
  if (!files.empty()) run.precedence = std::ranges::min(files, {}, &FileContents::precedence)->precedence;

  const auto attempts = attempts_in(files);
  if (previous != nullptr && !can_build_on(*previous, attempts, run.labels)) previous = nullptr;
  draft.has_other_tags =
      previous == nullptr || previous->attempts.size() != attempts.size() || !has_same_attributes(files, *previous);
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const bool is_known = previous != nullptr && index < previous->attempts.size();
    auto stored = assemble_attempt(attempts[index], is_known ? previous->attempts[index].stored : nullptr, draft);
    run.attempts.push_back({.name = {}, .id = 0, .stored = std::move(stored)});
  }
  if (attempts.size() > 1) join_attempts(run, previous);
  return draft;
}

}  // namespace runboard::host
