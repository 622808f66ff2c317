// What one further file says about the job before it. docs/attempts.md gives the rule in words.
#pragma once

#include "host/store/job_course.h"

namespace runboard::host {

// A script opens its writers within this time.
inline constexpr double kSecondsOfLaunch = 60;

[[nodiscard]] inline bool holds_scalars(const Track* track) { return track->metadata->kind == Kind::kScalars; }

[[nodiscard]] bool shows_rerun(const JobCourse& job, const FileContents& file);

// Whether the file takes up a curve in mid-course, and the launches `since` the job have not begun that curve again.
[[nodiscard]] bool shows_resume(const JobCourse& job, const JobCourse& since, const FileContents& file);

}  // namespace runboard::host
