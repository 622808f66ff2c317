#include "findings.h"

#include <cmath>
#include <string>

#include "runboard/detail/format.h"

namespace runboard::health {
namespace {

using detail::count_of;
using detail::with_commas;

std::string figure(double value) { return detail::rounded(value, 4); }
std::string whole(double steps) { return with_commas(as_whole(steps).value_or(0)); }

Annotation finding_at(std::string_view kind, std::string_view tag, std::int64_t step, double wall_time) {
  return {.kind = std::string(kind), .tag = std::string(tag), .step = step, .wall_time = wall_time};
}

// Ends the sentence.
void make_serious(Annotation& finding, std::span<const Precursor> moved_first) {
  finding.severity = Severity::kSerious;
  Json& json = finding.details;
  json.key("moved_first").array([&] {
    for (const Precursor& each : moved_first) {
      json.object([&] {
        json.field("tag", each.tag).field("step", each.departure.step).field("value", each.departure.value);
        json.field("usual", each.usual);
      });
    }
  });
  for (const Precursor& each : moved_first) {
    if (&each == &moved_first.front()) {
      finding.text += "; " + std::string(each.tag) + " moved first, from about " + figure(each.usual) + " to " +
                      figure(each.departure.value) + " at step " + with_commas(each.departure.step);
    } else {
      finding.text += (&each == &moved_first[1] ? ", and then " : " and ") + std::string(each.tag);
    }
  }
  finding.text += '.';
}

std::string_view name_of(Points role) {
  if (role == Points::kCurrent) return "main";
  return role == Points::kRepeated ? "repeated" : "abandoned";
}

std::string how_it_went_on(const Nonfinite& found) {
  if (found.role == Points::kSuperseded) return ", before the job was resumed";
  const std::string where = found.role == Points::kRepeated ? ", in another value of that step" : "";
  return where + (found.has_recovered ? ", and is finite again" : "");
}

std::string how_it_died(const JobStanding& standing) {
  const auto step =
      standing.lead_tag.data != nullptr ? " at step " + with_commas(standing.step) : " before its first scalar";
  if (standing.death == Death::kLogged) return "Its log says that it failed or was killed" + step;
  if (standing.death == Death::kShortOfSteps)
    return "It fell silent at step " + whole(standing.reached) + " of " + whole(standing.expected);
  if (standing.death == Death::kShortOfEpochs)
    return "It fell silent" + step + ", after " + figure(standing.reached) + " of " + figure(standing.expected) +
           " epochs";
  return "It fell silent at step " + whole(standing.reached) + ", while its siblings went on to step " +
         whole(standing.expected);
}

}  // namespace

Annotation nonfinite_finding(const Nonfinite& first, std::size_t later_tags, std::span<const Precursor> moved_first) {
  const Point& point = first.point;
  Annotation finding = finding_at("nonfinite", first.series->tag(), point.step, point.wall_time);
  finding.details.field("value", point.value).field("point", name_of(first.role));
  finding.details.field("recovered", first.has_recovered).field("later_tags", later_tags);
  const bool stays = first.role == Points::kCurrent && !first.has_recovered;
  finding.text = std::string(first.series->tag()) + (stays ? " has been " : " was ") +
                 (std::isnan(point.value) ? "NaN" : "infinite") + (stays ? " since step " : " at step ") +
                 with_commas(point.step) + how_it_went_on(first);
  if (later_tags > 0) finding.text += ", and " + count_of(later_tags, "more tag") + " followed";
  if (first.is_lasting) {
    make_serious(finding, moved_first);
  } else {
    finding.text += '.';
  }
  return finding;
}

Annotation zero_loss_finding(const Series& series, const Point& first, std::span<const Precursor> moved_first) {
  Annotation finding = finding_at("nonfinite", series.tag(), first.step, first.wall_time);
  finding.details.field("value", 0).field("point", "main").field("recovered", false).field("later_tags", 0);
  finding.text = std::string(series.tag()) + " has been exactly 0 since step " + with_commas(first.step) +
                 ", which is how some trainers log a NaN";
  make_serious(finding, moved_first);
  return finding;
}

Annotation divergence_finding(const Series& series, const Divergence& divergence,
                              std::span<const Precursor> moved_first) {
  const auto& [onset, best, level] = divergence;
  Annotation finding = finding_at("divergence", series.tag(), onset.step, onset.wall_time);
  finding.details.field("best", best).field("level", level);
  finding.text = std::string(series.tag()) + " diverged at step " + with_commas(onset.step) + ", and has risen from " +
                 figure(best) + " to " + figure(level);
  make_serious(finding, moved_first);
  return finding;
}

Annotation spike_finding(const Series& series, const Spike& spike) {
  Annotation finding = finding_at("spike", series.tag(), spike.step, spike.wall_time);
  finding.details.field("value", spike.value).field("usual", spike.usual);
  finding.text = std::string(series.tag()) + " jumped from about " + figure(spike.usual) + " to " +
                 figure(spike.value) + " at step " + with_commas(spike.step) + '.';
  return finding;
}

Annotation restart_finding(const Series& series, const Resume& resume, std::uint64_t abandoned) {
  Annotation finding = finding_at("restart", series.tag(), resume.step, resume.wall_time);
  finding.details.field("superseded", abandoned);
  finding.text = "It was resumed at step " + with_commas(resume.step) + ", which abandoned " +
                 count_of(abandoned, "point") + " of " + std::string(series.tag()) + '.';
  return finding;
}

Annotation rerun_finding(const Attempt& latest) {
  return {.kind = "rerun",
          .text = "It has been run from the beginning " + count_of(latest.count, "time") + '.',
          .wall_time = latest.start_time};
}

Annotation stall_finding(const Attempt& attempt, const JobStanding& standing, std::span<const Precursor> moved_first) {
  Annotation finding{.kind = "stall", .text = how_it_died(standing), .wall_time = attempt.last_time};
  if (standing.lead_tag.data != nullptr) {
    finding.tag = view(standing.lead_tag);
    finding.step = standing.lead_step;
  }
  if (standing.death == Death::kShortOfSteps) finding.details.field("planned_steps", as_whole(standing.expected));
  if (standing.death == Death::kShortOfEpochs) finding.details.field("planned_epochs", standing.expected);
  if (standing.death == Death::kShortOfSiblings)
    finding.details.field("siblings_step", as_whole(standing.expected))
        .field("silent_seconds", standing.silent_seconds);
  make_serious(finding, moved_first);
  return finding;
}

Annotation damage_finding(const Damage& damage) {
  Annotation finding{.kind = "damage"};
  finding.details.field("file", damage.file).field("offset", damage.offset);
  finding.details.field("length", damage.length).field("reason", damage.reason);
  const auto place = damage.length == 0 ? "Part"
                                        : count_of(damage.length, "byte") + " at offset " +
                                              with_commas(static_cast<std::int64_t>(damage.offset));
  finding.text = place + " of " + std::string(damage.file) + " could not be read: " + std::string(damage.reason) + '.';
  return finding;
}

}  // namespace runboard::health
