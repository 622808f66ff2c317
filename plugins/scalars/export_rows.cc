#include "export_rows.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "parquet.h"
#include "runboard/csv.h"
#include "runboard/http.h"

namespace runboard::scalars {
namespace {

// A line for each row.
class TextRows final : public RowWriter {
 public:
  enum class Format : std::uint8_t { kCsv, kJsonLines };

  TextRows(Format format, RowLayout layout) : is_csv_(format == Format::kCsv), with_attempts_(layout.with_attempts) {
    if (!is_csv_ || !layout.has_heading) return;
    text_ = "run,tag,step,wall_time,";
    text_ += layout.cells == RowLayout::Cells::kSampleAndFile ? "sample,file" : "value";
    text_ += with_attempts_ ? ",attempt,main\n" : "\n";
  }

  void begin_series(std::string_view run, std::string_view tag, std::uint64_t attempt) override {
    attempt_ = attempt;
    names_.clear();
    if (is_csv_) {
      append_csv_text(names_, run);
      append_csv_text(names_ += ',', tag);
    } else {
      names_ = '{' + Json().field("run", run).field("tag", tag).take();
    }
  }

  void begin_row(const Point& point) override {
    text_ += names_;
    integer("step", point.step);
    if (std::isnan(point.wall_time)) {
      text("wall_time", std::nullopt);
    } else {
      number("wall_time", point.wall_time);
    }
  }

  void number(std::string_view column, double value) override {
    begin_cell(column);
    if (is_csv_) return append_csv_number(text_, value);
    text_ += Json().value(value).text();
  }

  void integer(std::string_view column, std::int64_t value) override {
    begin_cell(column);
    append_number(text_, value);
  }

  void text(std::string_view column, std::optional<std::string_view> value) override {
    begin_cell(column);
    if (is_csv_) return append_csv_text(text_, value.value_or(""));
    text_ += Json().value(value).text();
  }

  void structure(std::string_view column, const Json& value) override {
    if (is_csv_) return text(column, value.text());
    begin_cell(column);
    text_ += value.text();
  }

  void end_row(bool is_main) override {
    if (with_attempts_) {
      integer("attempt", static_cast<std::int64_t>(attempt_));
      begin_cell("main");
      text_ += is_main ? "true" : "false";
    }
    text_ += is_csv_ ? "\n" : "}\n";
  }

  // The same as cell by cell, in half the time.
  void scalar_row(const Point& point, bool is_main) override {
    if (!is_csv_ || !std::isfinite(point.wall_time) || !std::isfinite(point.value))
      return RowWriter::scalar_row(point, is_main);
    std::array<char, 128> cells;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written before it is read.
    char* end = cells.data();
    const auto add = [&](std::string_view text) {
      for (const char letter : text) *end++ = letter;
    };
    const auto add_number = [&](auto number) {
      add(",");
      const char* start = end;
      end = std::to_chars(end, cells.data() + cells.size(), number).ptr;
      return std::string_view(start, end);
    };
    add_number(point.step);
    for (const double number : {point.wall_time, point.value}) {
      const auto digits = add_number(number);
      if (number == std::trunc(number) && digits.find('e') == std::string_view::npos) add(".0");
    }
    if (with_attempts_) {
      add_number(attempt_);
      add(is_main ? ",true" : ",false");
    }
    add("\n");
    text_.append(names_).append(cells.data(), end);
  }

  [[nodiscard]] bool has_part() const override { return text_.size() >= kStreamedPartBytes; }
  [[nodiscard]] std::string take_part() override { return std::exchange(text_, {}); }

 private:
  void begin_cell(std::string_view column) {
    text_ += ',';
    if (!is_csv_) text_.append("\"").append(column).append("\":");
  }

  bool is_csv_;
  bool with_attempts_;
  std::string names_;  // What each row of the series begins with.
  std::uint64_t attempt_ = 1;
  std::string text_;
};

std::vector<parquet::Field> parquet_fields(RowLayout layout) {
  using enum parquet::Type;
  std::vector<parquet::Field> fields{{.name = "run", .type = kText, .repeats = true},
                                     {.name = "tag", .type = kText, .repeats = true},
                                     {.name = "step", .type = kInteger},
                                     {.name = "wall_time", .type = kDouble, .is_optional = true}};
  if (layout.cells == RowLayout::Cells::kNumber) {
    fields.push_back({.name = "value", .type = kDouble});
  } else if (layout.cells == RowLayout::Cells::kText) {
    fields.push_back({.name = "value", .type = kText, .is_optional = true});
  } else {
    fields.push_back({.name = "sample", .type = kInteger});
    fields.push_back({.name = "file", .type = kText, .is_optional = true});
  }
  if (layout.with_attempts) {
    fields.push_back({.name = "attempt", .type = kInteger, .repeats = true});
    fields.push_back({.name = "main", .type = kBoolean});
  }
  return fields;
}

class ParquetRows final : public RowWriter {
 public:
  explicit ParquetRows(RowLayout layout) : file_(parquet_fields(layout)), with_attempts_(layout.with_attempts) {}

  void begin_series(std::string_view run, std::string_view tag, std::uint64_t attempt) override {
    run_ = run;
    tag_ = tag;
    attempt_ = static_cast<std::int64_t>(attempt);
  }

  void begin_row(const Point& point) override {
    file_.cell().add_text(run_);
    file_.cell().add_text(tag_);
    file_.cell().add_number(point.step);
    std::isnan(point.wall_time) ? file_.cell().add_null() : file_.cell().add_number(point.wall_time);
  }

  void number(std::string_view /*column*/, double value) override { file_.cell().add_number(value); }
  void integer(std::string_view /*column*/, std::int64_t value) override { file_.cell().add_number(value); }

  void text(std::string_view /*column*/, std::optional<std::string_view> value) override {
    if (value) {
      file_.cell().add_text(*value);
    } else {
      file_.cell().add_null();
    }
  }

  void end_row(bool is_main) override {
    if (with_attempts_) {
      file_.cell().add_number(attempt_);
      file_.cell().add_boolean(is_main);
    }
    file_.end_row();
  }

  [[nodiscard]] bool has_part() const override { return file_.has_output(); }
  [[nodiscard]] std::string take_part() override { return file_.take_output(); }

  [[nodiscard]] std::string take_last_part() override {
    file_.finish();
    return file_.take_output();
  }

 private:
  parquet::Writer file_;
  bool with_attempts_;
  std::string run_;
  std::string tag_;
  std::int64_t attempt_ = 1;
};

}  // namespace

std::unique_ptr<RowWriter> csv_rows(RowLayout layout) {
  return std::make_unique<TextRows>(TextRows::Format::kCsv, layout);
}

std::unique_ptr<RowWriter> json_rows(RowLayout layout) {
  return std::make_unique<TextRows>(TextRows::Format::kJsonLines, layout);
}

std::unique_ptr<RowWriter> parquet_rows(RowLayout layout) { return std::make_unique<ParquetRows>(layout); }

}  // namespace runboard::scalars
