// How far an attempt has come, as its files tell one after another. Reruns and resumes are both judged against it.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "host/store/file_contents.h"
#include "host/store/opening.h"

namespace runboard::host {

// What is known of one of the attempt's tags.
struct TagCourse {
  [[nodiscard]] const Metadata& metadata() const { return *latest->metadata; }
  [[nodiscard]] bool is_curve() const { return highest_step > first_step; }

  const Track* latest;  // In the last file that has it.
  Opening opening;      // In the first file that has it.
  std::int64_t first_step;
  std::int64_t highest_step;
  std::int64_t top;  // The end of its main line.
  double pace;       // 0 while it has one step.
  std::uint64_t count = 0;
  double began;                     // The time of its first entry.
  double moved_on = kAfterAllTime;  // The time of its first entry at a later step.
  double closed = kBeforeAllTime;   // The time of the last event in any file that has it.
  bool is_cyclic = false;           // Its counter is reset again and again, as at each epoch.
};

// How a further file takes up such a tag.
struct Continuation {
  enum class Kind : std::uint8_t {
    kBeginsAgain,  // With about the step that the tag began with.
    kGoesBack,     // To a later step than that, and on from there.
    kGoesOn,       // After the end of the main line.
    kStrays,       // It has one step, somewhere else.
  };

  Continuation(const TagCourse& known, const Track& later);

  [[nodiscard]] bool is_curve() const { return opening.size() > 1; }
  // Whether the earlier file logged this one's first step at about the same time, within `paces` of its own entries.
  [[nodiscard]] bool keeps_time(double paces, double least_seconds) const;

  const TagCourse* course;
  const Track* track;
  Opening opening;  // Without a stray first step.
  Kind kind = Kind::kGoesOn;
};

// The files must outlive it.
class JobCourse {
 public:
  void add(const FileContents& file);

  // The most telling first.
  [[nodiscard]] std::span<const TagCourse> tags() const { return tags_; }
  [[nodiscard]] std::vector<Continuation> continuations_in(const FileContents& file) const;

  // Whether it has come to train: it has a scalar with several steps.
  [[nodiscard]] bool has_scalar_curve() const;
  [[nodiscard]] bool has_other_settings_than(const FileContents& file) const;
  // Whether the job has logged this tag lately, or among its tags().
  [[nodiscard]] bool knows(const Metadata& metadata) const;

  [[nodiscard]] double opened() const { return opened_; }
  [[nodiscard]] double closed() const { return closed_; }

 private:
  std::vector<TagCourse> tags_;
  std::map<std::uint32_t, std::uint32_t> settings_;
  const FileContents* latest_ = nullptr;  // Of those with entries.
  double opened_ = kAfterAllTime;
  double closed_ = kBeforeAllTime;
};

// The usual time between its entries.
[[nodiscard]] double seconds_per_entry(const Column& entries);

// Whether the track goes back to its own first step more than once.
[[nodiscard]] bool is_cyclic(const Track& track);

}  // namespace runboard::host
