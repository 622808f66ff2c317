#include "export_rows.h"

#include "runboard/csv.h"

namespace runboard::scalars {

void RowWriter::heading(std::string_view own_columns) {
  if (format_ != Format::kCsv) return;
  text_.append("run,tag,step,wall_time,").append(own_columns).append(with_attempts_ ? ",attempt,main\n" : "\n");
}

void RowWriter::begin_series(std::string_view run, std::string_view tag, std::uint64_t attempt) {
  attempt_ = attempt;
  names_.clear();
  if (format_ == Format::kCsv) {
    append_csv_text(names_, run);
    append_csv_text(names_ += ',', tag);
  } else {
    names_ = '{' + Json().field("run", run).field("tag", tag).take();
  }
}

void RowWriter::begin_row(const Point& point) {
  text_ += names_;
  integer("step", point.step);
  if (std::isnan(point.wall_time)) {
    text("wall_time", std::nullopt);
  } else {
    number("wall_time", point.wall_time);
  }
}

void RowWriter::begin_cell(std::string_view column) {
  text_ += ',';
  if (format_ == Format::kJsonLines) text_.append("\"").append(column).append("\":");
}

void RowWriter::number(std::string_view column, double value) {
  begin_cell(column);
  if (format_ == Format::kCsv) {
    append_csv_number(text_, value);
  } else {
    text_ += Json().value(value).text();
  }
}

void RowWriter::integer(std::string_view column, std::int64_t value) {
  begin_cell(column);
  append_number(text_, value);
}

void RowWriter::text(std::string_view column, std::optional<std::string_view> value) {
  begin_cell(column);
  if (format_ == Format::kCsv) {
    append_csv_text(text_, value.value_or(""));
  } else {
    text_ += Json().value(value).text();
  }
}

void RowWriter::structure(std::string_view column, const Json& value) {
  if (format_ == Format::kCsv) return text(column, value.text());
  begin_cell(column);
  text_ += value.text();
}

void RowWriter::end_row(bool is_main) {
  if (with_attempts_) {
    integer("attempt", static_cast<std::int64_t>(attempt_));
    begin_cell("main");
    text_ += is_main ? "true" : "false";
  }
  text_ += format_ == Format::kCsv ? "\n" : "}\n";
}

}  // namespace runboard::scalars
