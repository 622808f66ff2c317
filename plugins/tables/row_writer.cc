#include "row_writer.h"

#include "cells.h"
#include "runboard/json.h"

namespace runboard::tables {
namespace {

// In seconds, these are the years 2001 and 5138.
constexpr double kEarliestDate = 1e9, kLatestDate = 1e11;

std::string_view setting_name(const Column& column) {
  return std::string_view(column.name).substr(kSettingPrefix.size());
}

}  // namespace

void RowWriter::add_special(Column& column, double number) {
  if (column.role == Role::kTime && number >= kEarliestDate && std::isfinite(number)) {
    for (wall_time_ = number; wall_time_ >= kLatestDate;) wall_time_ /= 1000;
  } else if (column.role == Role::kSetting) {
    output_->hparam(replace_all(std::string(setting_name(column)), "/", "."), Json().value(number).text());
  } else if (column.role == Role::kPlannedSteps) {
    // One that changes from row to row is a counter.
    const bool is_steady = planned_steps_.value_or(number) == number;
    planned_steps_ = number;
    output_->attribute(RUNBOARD_PLANNED_STEPS, std::to_string(is_steady ? as_whole(number).value_or(0) : 0));
  } else if (column.role != Role::kIgnored) {
    values_.push_back({&column, number});
  }
}

void RowWriter::add(const Column& column, std::string_view text) {
  if (column.role == Role::kTime) wall_time_ = date_in(text).value_or(wall_time_);
  if (column.role == Role::kPhase) phase_ = text;
  if (column.role == Role::kTag) tag_ = text;
  if (column.role == Role::kDone) output_->attribute(RUNBOARD_OUTCOME, lower_case(text) == "true" ? "finished" : "");
  if (column.role != Role::kSetting) return;
  const auto word = lower_case(text);
  output_->hparam(replace_all(std::string(setting_name(column)), "/", "."),
                  word == "true" || word == "false" ? word : Json().value(text).text());
}

Output::SeriesId RowWriter::series_of(Column& column) {
  const bool is_named_by_row = !tag_.empty() && lower_case(column.name) == "value";
  if (is_named_by_row || !phase_.empty()) {
    const auto tag = is_named_by_row ? std::string(tag_) : column.name;
    return output_->scalars(phase_.empty() ? tag : std::string(phase_) + '/' + tag);
  }
  if (!column.series) column.series = output_->scalars(column.name);
  return *column.series;
}

void RowWriter::end_row(std::int64_t step) {
  for (const auto [column, number] : values_) output_->add_scalar(series_of(*column), step, wall_time_, number);
  drop_row();
}

void RowWriter::drop_row() {
  values_.clear();
  wall_time_ = kNoTime;
  phase_ = tag_ = {};
}

}  // namespace runboard::tables
