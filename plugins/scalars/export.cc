#include "export.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "export_folder.h"
#include "export_rows.h"
#include "parallel_rows.h"
#include "runboard/histogram.h"
#include "runboard/media.h"
#include "runboard/pattern.h"
#include "runboard/scalar_routes.h"

namespace runboard::scalars {
namespace {

enum class Kind : std::uint8_t { kScalars, kText, kHistograms, kImages, kAudio };

// They are also the plugin names of the summaries.
constexpr std::array<std::string_view, 5> kKindNames{"scalars", "text", "histograms", "images", "audio"};

struct Format {
  std::string_view name;
  std::string_view content_type;
  std::unique_ptr<RowWriter> (*make_writer)(RowLayout);
};

const Format& format_named(std::string_view name) {
  static constexpr std::array<Format, 3> kFormats{{{"csv", kCsvType, csv_rows},
                                                   {"jsonl", "application/x-ndjson", json_rows},
                                                   {"parquet", "application/vnd.apache.parquet", parquet_rows}}};
  const auto* found = std::ranges::find(kFormats, name, &Format::name);
  if (found == kFormats.end()) throw BadRequest("the format must be csv, jsonl or parquet, not " + in_quotes(name));
  return *found;
}

struct Question {
  explicit Question(const Request& request)
      : kind_name(request.param("kind").value_or("scalars")),
        format(format_named(request.param("format").value_or("csv"))),
        points(request.param("points").value_or("all")),
        run_matches(request.param("run").value_or("")),
        tag_matches(request.param("tag").value_or("")),
        ids(request.param("runs") ? std::optional(requested_runs(request)) : std::nullopt) {
    if (std::ranges::count(kKindNames, kind_name) == 0) {
      throw BadRequest("the kind must be scalars, text, images, audio or histograms, not " + in_quotes(kind_name));
    }
    if (points != "all" && points != "main" && points != "tensorboard")
      throw BadRequest("the points must be all, main or tensorboard, not " + in_quotes(points));
  }

  [[nodiscard]] Kind kind() const {
    return static_cast<Kind>(std::ranges::find(kKindNames, kind_name) - kKindNames.begin());
  }
  [[nodiscard]] bool has_files() const { return kind() == Kind::kImages || kind() == Kind::kAudio; }
  [[nodiscard]] bool wants_all() const { return points == "all"; }

  [[nodiscard]] RowLayout layout() const {
    using enum RowLayout::Cells;
    const auto of_value = kind() == Kind::kScalars ? kNumber : kText;
    return {.cells = has_files() ? kSampleAndFile : of_value, .with_attempts = wants_all()};
  }

  std::string_view kind_name;
  Format format;
  std::string_view points;
  Pattern run_matches;
  Pattern tag_matches;
  std::optional<IdRanges> ids;
};

// Whoever can reach a server must not be able to make it write.
std::optional<ExportFolder> folder_for(const Question& question, const Request& request, const Host& host) {
  if (!question.has_files()) {
    if (request.param("out") && !host.is_serving()) host.warn("--out is not used: only images and audio become files");
    return std::nullopt;
  }
  const std::string kind(question.kind_name);
  if (host.is_serving()) throw BadRequest("a server writes no files; use the command: runboard export --kind " + kind);
  const auto out = request.param("out").value_or("");
  if (out.empty()) throw BadRequest("--kind " + kind + " needs --out DIR, the folder for its files");
  return ExportFolder(std::string(out));
}

std::string_view extension_of(std::optional<std::string_view> type) {
  static const std::map<std::string_view, std::string_view> kUnlikeTheirTypes{
      {"image/jpeg", "jpg"}, {"image/svg+xml", "svg"}, {"audio/mpeg", "mp3"}};
  if (!type) return "bin";
  const auto found = kUnlikeTheirTypes.find(*type);
  return found != kUnlikeTheirTypes.end() ? found->second : type->substr(type->find('/') + 1);
}

// A list, or a table as a list of rows.
Json strings_as_json(const Tensor& tensor) {
  Json json;
  if (tensor.shape.size() < 2 || tensor.strings.empty()) return json.value(tensor.strings);
  const auto columns = static_cast<std::size_t>(tensor.shape.back());
  return json.array([&] {
    for (std::size_t at = 0; at < tensor.strings.size(); at += columns) {
      json.value(std::span(tensor.strings).subspan(at, columns));
    }
  });
}

Json bins_as_json(const std::vector<Bin>& bins) {
  Json json;
  return json.array([&] {
    for (const Bin& bin : bins) json.value(std::array{bin.left, bin.right, bin.count});
  });
}

// Writes the rows of one series.
class SeriesExport {
 public:
  SeriesExport(const Host& host, const Series& series, const Attempt& attempt, RowWriter& rows)
      : host_(&host), series_(&series), attempt_(&attempt), rows_(&rows) {
    rows.begin_series(attempt.run.name, series.tag(), attempt.number);
  }

  void write_value(Kind kind, const Point& point, bool is_main) {
    rows_->begin_row(point);
    if (kind == Kind::kScalars) {
      rows_->number("value", point.value);
    } else if (kind == Kind::kText) {
      write_text(point);
    } else if (const auto bins = load_or_warn([&] { return load_bins(*series_, point); })) {
      rows_->structure("value", bins_as_json(*bins));
    } else {
      rows_->text("value", std::nullopt);
    }
    rows_->end_row(is_main);
  }

  // A row for each file of the batch, or one without a file.
  void write_files(Kind kind, const Point& point, bool is_main, const ExportFolder& folder) {
    const auto load = kind == Kind::kImages ? load_pictures : load_clips;
    const Batch batch = load_or_warn([&] { return load(*series_, point); }).value_or(Batch());
    const auto stem = stem_of(point);
    for (std::size_t sample = 0; sample < std::max<std::size_t>(batch.size(), 1); ++sample) {
      std::optional<std::string> file;
      if (!batch.empty()) {
        const auto name = batch.size() > 1 ? stem + "_sample" + std::to_string(sample) : stem;
        file = folder.save(attempt_->run.name, series_->tag(), name, extension_of(batch[sample].type),
                           batch[sample].bytes);
      }
      rows_->begin_row(point);
      rows_->integer("sample", static_cast<std::int64_t>(sample));
      rows_->text("file", file);
      rows_->end_row(is_main);
    }
  }

 private:
  // A malformed summary costs only its own value.
  [[nodiscard]] auto load_or_warn(const auto& load) const -> std::optional<decltype(load())> {
    try {
      return load();
    } catch (const OutOfReach&) {
      throw;
    } catch (const std::runtime_error& error) {
      host_->warn(in_quotes(series_->tag()) + " of " + in_quotes(attempt_->name) +
                  " has an empty row: " + error.what());
      return std::nullopt;
    }
  }

  void write_text(const Point& point) {
    const auto tensor = load_or_warn([&] {
      Tensor loaded = series_->load(point);
      if (loaded.dtype != RUNBOARD_STRING)
        throw std::runtime_error("step " + std::to_string(point.step) + " has no text");
      return loaded;
    });
    if (!tensor) {
      rows_->text("value", std::nullopt);
    } else if (tensor->strings.size() == 1) {
      rows_->text("value", tensor->strings.front());
    } else {
      rows_->structure("value", strings_as_json(*tensor));
    }
  }

  [[nodiscard]] std::string stem_of(const Point& point) {
    const auto entry = ++entries_at_step_[point.step];
    auto stem = "step" + std::to_string(point.step) + (entry > 1 ? "_entry" + std::to_string(entry) : "");
    return attempt_->number > 1 ? "attempt" + std::to_string(attempt_->number) + '_' + stem : stem;
  }

  const Host* host_;
  const Series* series_;
  const Attempt* attempt_;
  RowWriter* rows_;
  std::map<std::int64_t, std::uint64_t> entries_at_step_;
};

Generator<std::pair<Point, Points>> main_line_of(Series series) {
  for (auto points = samples_of(series); const auto point = points.next();) co_yield {*point, Points::kCurrent};
}

Generator<std::pair<Attempt, Series>> chosen_of_runs(Snapshot snapshot, const Question* question) {
  for (const Run& run : snapshot.runs()) {
    if (!question->run_matches(run.name) || (question->ids && !question->ids->contains(run.id))) continue;
    const Attempt whole{run.name, run.id, run, 1, 1, run.version, run.start_time, run.last_time};
    for (const Series& series : snapshot.series({.plugin = question->kind_name, .run = run.name})) {
      if (question->tag_matches(series.tag())) co_yield {whole, series};
    }
  }
}

Generator<std::pair<Attempt, Series>> chosen_of_jobs(Snapshot snapshot, const Question* question) {
  for (const Attempt& attempt : snapshot.attempts()) {
    const bool is_chosen =
        question->run_matches(attempt.run.name) && (!question->ids || question->ids->contains(attempt.id));
    if (!is_chosen || !(question->wants_all() || attempt.is_latest())) continue;
    std::set<std::string_view> tags;
    const auto sources = question->wants_all() ? std::vector{attempt} : snapshot.attempts(attempt.name);
    for (const Attempt& each : sources) {
      for (const Series& series :
           snapshot.series({.plugin = question->kind_name, .run = each.name, .each_attempt = true})) {
        if (question->tag_matches(series.tag())) tags.insert(series.tag());
      }
    }
    // A tag's main line is that of the latest attempt that has it.
    for (const auto tag : tags) {
      const Query query{
          .plugin = question->kind_name, .run = attempt.name, .tag = tag, .each_attempt = question->wants_all()};
      for (const Series& series : snapshot.series(query)) co_yield {attempt, series};
    }
  }
}

Generator<std::pair<Attempt, Series>> chosen_series(const Snapshot& snapshot, const Question& question) {
  return question.points == "tensorboard" ? chosen_of_runs(snapshot, &question) : chosen_of_jobs(snapshot, &question);
}

Parts export_scalars_as_text(Snapshot snapshot, std::unique_ptr<const Question> question) {
  ParallelRows rows(question->format.make_writer, question->layout());
  for (auto all = chosen_series(snapshot, *question); const auto chosen = all.next();) {
    const auto& [attempt, series] = *chosen;
    const auto size = question->wants_all() ? series.total_count() : series.size();
    for (std::uint64_t first = 0; first < size;) {
      first += rows.add(attempt, series, first, size - first);
      while (rows.has_part()) co_yield rows.take_part();
    }
  }
  rows.close();
  while (rows.has_part()) co_yield rows.take_part();
}

Parts export_rows(Host host, std::unique_ptr<const Question> question, std::optional<ExportFolder> folder) {
  const Kind kind = question->kind();
  const auto rows = question->format.make_writer(question->layout());
  for (auto all = chosen_series(host.snapshot(), *question); const auto chosen = all.next();) {
    const Series& series = chosen->second;
    SeriesExport writer(host, series, chosen->first, *rows);
    auto points = question->wants_all() ? points_with_roles(series) : main_line_of(series);
    while (const auto each = points.next()) {
      const bool is_main = each->second == Points::kCurrent;
      if (folder) {
        writer.write_files(kind, each->first, is_main, *folder);
      } else {
        writer.write_value(kind, each->first, is_main);
      }
      if (rows->has_part()) co_yield rows->take_part();
    }
  }
  co_yield rows->take_last_part();
}

}  // namespace

void answer_export(Exchange& exchange, const Host& host) {
  auto question = std::make_unique<const Question>(exchange.request());
  const Format format = question->format;
  if (format.name == "parquet" && !host.is_serving() && ::isatty(STDOUT_FILENO) != 0) {
    throw BadRequest("Parquet is not for a terminal; add > points.parquet");
  }
  auto folder = folder_for(*question, exchange.request(), host);
  const Headers headers{{"Content-Type", std::string(format.content_type)},
                        attachment_header(std::string(question->kind_name) + '.' + std::string(format.name))};
  if (question->kind() == Kind::kScalars && format.name != "parquet") {
    exchange.send(headers, export_scalars_as_text(host.snapshot(), std::move(question)));
  } else {
    exchange.send(headers, export_rows(host, std::move(question), std::move(folder)));
  }
}

}  // namespace runboard::scalars
