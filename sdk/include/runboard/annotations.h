// Findings and marks. Any plugin may read those of all plugins. To make some, see annotator.h.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/abi.h"
#include "runboard/host.h"
#include "runboard/interop.h"
#include "runboard/json.h"

namespace runboard {

enum class Severity : std::uint8_t { kMark = RUNBOARD_MARK, kNotice = RUNBOARD_NOTICE, kSerious = RUNBOARD_SERIOUS };

[[nodiscard]] inline std::string_view name_of(Severity severity) {
  return std::array<std::string_view, 3>{"mark", "notice", "serious"}.at(static_cast<std::size_t>(severity));
}

// See runboard_annotation.
struct Annotation {
  [[nodiscard]] static Annotation copy_of(const runboard_annotation& plain) {
    Annotation copy{.kind = std::string(view(plain.kind)),
                    .severity = static_cast<Severity>(std::clamp<int>(plain.severity, RUNBOARD_MARK, RUNBOARD_SERIOUS)),
                    .text = std::string(view(plain.text)),
                    .wall_time = plain.wall_time};
    if (plain.tag.data != nullptr) copy.tag = view(plain.tag);
    if (plain.has_step != 0) copy.step = plain.step;
    if (plain.details.size != 0) copy.details.raw(view(plain.details));
    return copy;
  }

  // It points into this.
  [[nodiscard]] runboard_annotation plain() const {
    return {.kind = str(kind),
            .text = str(text),
            .tag = tag ? str(*tag) : runboard_str{},
            .step = step.value_or(0),
            .has_step = step ? 1 : 0,
            .severity = static_cast<std::int32_t>(severity),
            .wall_time = wall_time,
            .details = str(details.text())};
  }

  std::string kind{};
  Severity severity = Severity::kNotice;
  std::string text{};
  std::optional<std::string> tag{};
  std::optional<std::int64_t> step{};
  double wall_time = std::numeric_limits<double>::quiet_NaN();
  Json details{};  // Write further fields into it.
};

// See runboard_job_annotation.
struct JobAnnotation : Annotation {
  explicit JobAnnotation(const runboard_job_annotation& plain)
      : Annotation(copy_of(plain.annotation)),
        source(view(plain.source)),
        job(view(plain.job)),
        attempt(view(plain.attempt)),
        attempt_id(plain.attempt_id),
        attempt_number(plain.attempt_number) {}

  [[nodiscard]] bool is_serious() const { return severity == Severity::kSerious; }

  // The members of its JSON object, the same in every route, command and alert.
  void write(Json& json) const {
    json.field("run", job).field("attempt", attempt_number).field("kind", kind).field("severity", name_of(severity));
    json.field("tag", tag).field("step", step).field("text", text).field("source", source);
    if (!std::isnan(wall_time)) json.field("wall_time", wall_time);
    if (!details.text().empty()) json.raw(details.text());
  }

  std::string source;
  std::string job;
  std::string attempt;
  std::uint64_t attempt_id;
  std::uint64_t attempt_number;
};

struct Annotations {
  std::vector<JobAnnotation> items;  // By job.
  bool is_pending = false;           // An annotator is still at work.
  std::string failure;               // Of an annotator, if one has failed.
};

[[nodiscard]] inline Annotations read_annotations(const Host& host, std::chrono::milliseconds wait) {
  Annotations found;
  Visitor visitor([&](const runboard_job_annotation* each) { found.items.emplace_back(*each); });
  runboard_error error{};
  const auto status =
      host.table<runboard_annotations>(RUNBOARD_ANNOTATIONS_ID)
          .read(host.handle(), static_cast<std::uint32_t>(wait.count()), &decltype(visitor)::call, &visitor, &error);
  visitor.rethrow();
  found.is_pending = status == RUNBOARD_TIMEOUT;
  if (status == RUNBOARD_FAILED) found.failure = message_of(error);
  return found;
}

// All but the marks. It waits for every annotator, and throws if one fails or `is_cancelled()`.
[[nodiscard]] std::vector<JobAnnotation> read_findings(const Host& host, const auto& is_cancelled) {
  constexpr std::chrono::milliseconds kBetweenLooks{250};
  Annotations found = read_annotations(host, kBetweenLooks);
  while (found.is_pending) {
    if (is_cancelled() || host.is_stopping()) throw std::runtime_error("the search for findings was cancelled");
    found = read_annotations(host, kBetweenLooks);
  }
  if (!found.failure.empty()) throw std::runtime_error(found.failure);
  std::erase_if(found.items, [](const JobAnnotation& each) { return each.severity == Severity::kMark; });
  return std::move(found.items);
}

[[nodiscard]] inline std::vector<JobAnnotation> read_findings(const Host& host) {
  return read_findings(host, [] { return false; });
}

}  // namespace runboard
