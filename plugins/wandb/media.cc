#include "media.h"

#include <array>
#include <bit>

#include "console.h"
#include "framing.h"
#include "history.h"
#include "runboard/detail/json_table.h"
#include "runboard/fields.h"
#include "runboard/file.h"

namespace runboard::wandb {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20U;
constexpr std::size_t kMaxRecordBytes = 256 * kMiB;
constexpr std::size_t kMaxMediaBytes = 256 * kMiB;  // Of the files of one entry.
constexpr std::size_t kMaxConsoleBytes = 16 * kMiB;

// Visits the records from `offset` on, for as long as `visit` returns true.
void read_records(const Path& log, std::uint64_t offset, const std::function<bool(std::string_view)>& visit) {
  const File file(log, [](const File& other) { return other.read(0, kFileStart.size()) == kFileStart; });
  bool wants_more = true;
  const RecordVisitor visitor{
      .on_record = [&](std::uint64_t /*offset*/, std::string_view record) { return wants_more = visit(record); },
      .on_damage = [&](auto... /*damage*/) { wants_more = false; }};
  for (std::size_t length = kMiB / 16; wants_more && length <= kMaxRecordBytes;) {
    const auto bytes = file.read(offset, length);
    const auto used = for_each_record(bytes, offset, visitor);
    if (bytes.size() < length) return;
    offset += used;
    if (used == 0) length *= 2;
  }
}

Tensor strings(std::vector<std::int64_t> shape, std::vector<std::string> texts) {
  return {.dtype = RUNBOARD_STRING, .shape = std::move(shape), .bytes = {}, .strings = std::move(texts)};
}

// An object in a row of the history.
class Logged {
 public:
  Logged(const HistoryRow& row, std::string_view tag, const Path& log)
      : row_(&row), prefix_(std::string(tag) + '/'), run_(log.parent().as_only_run()) {}

  [[nodiscard]] Tensor histogram() const {
    const auto counts = json::items(member("values"));
    const auto edges = json::items(member("bins"));
    const auto number = [](const json::Value& value) { return value.IsNumber() ? value.GetDouble() : std::nan(""); };
    const auto edge = [&](std::size_t index) {
      if (index < edges.size()) return number(edges[index]);
      return number(member("packedBins/min")) + (number(member("packedBins/size")) * static_cast<double>(index));
    };
    Tensor tensor{.dtype = RUNBOARD_FLOAT64, .shape = {std::ssize(counts), 3}, .bytes = {}, .strings = {}};
    for (std::size_t index = 0; index < counts.size(); ++index) {
      for (const double value : {edge(index), edge(index + 1), number(counts[index])}) {
        tensor.bytes.append(std::bit_cast<std::array<char, sizeof value>>(value).data(), sizeof value);
      }
    }
    return tensor;
  }

  [[nodiscard]] Tensor images() {
    std::vector<std::string> texts{json::written(member("width")), json::written(member("height"))};
    if (member("path").IsString()) texts.push_back(read(member("path")));
    for (const json::Value& name : json::items(member("filenames"))) texts.push_back(read(name));
    const auto count = std::ssize(texts);
    return strings({count}, std::move(texts));
  }

  [[nodiscard]] Tensor audio() {
    return strings({1, 2}, {read(member("path")), std::string(json::text(member("caption")))});
  }

  [[nodiscard]] Tensor table() {
    return detail::split_table(json::parse(read(member("path"))), [](auto /*row*/) { return true; });
  }

 private:
  [[nodiscard]] const json::Value& member(std::string_view name) const { return row_->at(prefix_ + std::string(name)); }

  std::string read(const json::Value& name) {
    const auto path = replace_all(std::string(json::text(name)), "\\", "/");
    if (!path.starts_with("media/") || path.find("/../") != std::string::npos) {
      throw std::runtime_error("it names a file that is not among the run's media");
    }
    const File file(run_ / "files" / path);
    const auto size = file.stamp().size;
    bytes_read_ += size;
    if (bytes_read_ > kMaxMediaBytes) throw std::runtime_error("its files are larger than the limit of 256 MiB");
    return file.read(0, size);
  }

  const HistoryRow* row_;
  std::string prefix_;
  Path run_;
  std::uint64_t bytes_read_ = 0;
};

Tensor load_record(const Path& log, std::uint64_t offset, std::string_view tag) {
  std::optional<std::string> history;
  std::optional<std::string> printed;
  read_records(log, offset, [&](std::string_view record) {
    wire::for_each_field(record, [&](const wire::Field& field) {
      if (field.number == schema::Record::kHistoryFieldNumber) history = field.bytes;
      if (field.number == schema::Record::kOutputFieldNumber || field.number == schema::Record::kRawOutputFieldNumber) {
        printed = std::move(printed).value_or("").append(
            wire::field_in(field.bytes, schema::ConsoleLine::kTextFieldNumber).bytes);
      }
    });
    return !history && printed && printed->size() < kMaxConsoleBytes;
  });
  if (printed) return strings({}, {as_code_block(*printed)});
  const HistoryRow row(history.value_or(""));
  Logged logged(row, tag, log);
  const auto plugin = plugin_for(row.type_of(tag));
  if (plugin == "histograms") return logged.histogram();
  if (plugin == "images") return logged.images();
  if (plugin == "audio") return logged.audio();
  if (plugin == "text") return logged.table();
  throw std::runtime_error("the file has changed since it was read");
}

}  // namespace

std::string_view plugin_for(std::string_view type) {
  if (type == "histogram") return "histograms";
  if (type == "image-file" || type == "images/separated") return "images";
  if (type == "audio-file") return "audio";
  return type == "table-file" ? "text" : "";
}

Tensor load_media(const Path& log, std::uint64_t offset, std::string_view tag) {
  try {
    return load_record(log, offset, tag);
  } catch (const std::system_error& error) {
    throw OutOfReach(error.what());
  }
}

}  // namespace runboard::wandb
