#include "pills/recorder.h"

#include <algorithm>
#include <utility>

#include "bounds.h"
#include "pills/disk.h"
#include "pills/pill.h"
#include "runboard/event_writer.h"

namespace runboard::debugger {
namespace {

constexpr const char* kBackupName = "debugger_alert_registry_backup.json";
constexpr std::size_t kBatchBytes = std::size_t{256} * 1024;

// The next alert overwrites the backup. Returns what to tell the user.
std::string set_aside(const std::filesystem::path& path, std::string_view backup) {
  const auto copy = path.string() + ".skipped";
  try {
    replace_file(copy, backup);
    return copy + " is a copy";
  } catch (const std::system_error& failure) {
    return failure.what();
  }
}

}  // namespace

Recorder::Recorder(Host host, std::filesystem::path folder, PillFiles::Sizes sizes, Updates& updates)
    : host_(host),
      folder_(std::move(folder)),
      updates_(&updates),
      batch_bytes_(std::min<std::size_t>(kBatchBytes, sizes.file_bytes / 8)),
      files_(folder_, sizes) {
  restore_alerts();
}

void Recorder::restore_alerts() {
  const auto path = folder_ / kBackupName;
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return;
  try {
    const File file(host_.path(path.native()));
    const auto backup = file.read(0, std::min<std::size_t>(file.stamp().size, kMaxAlertBackupBytes));
    if (alerts_.restore(backup)) return;
    host_.warn("some of " + path.string() + " is not a usable alert, and was skipped; " + set_aside(path, backup));
  } catch (const std::system_error& failure) {
    host_.warn(std::string("earlier alerts are not shown: ") + failure.what());
  }
}

void Recorder::receive_run(EventStream& stream) {
  auto step = static_cast<std::int64_t>(EventWriter::now() * 1e6);  // For a worker that sends no metadata.
  while (const auto item = stream.next()) {
    if (const auto* tensor = std::get_if<SentTensor>(&*item)) {
      if (const auto stats = Pill::stats_in(tensor->key, tensor->value)) take(*tensor, *stats, step);
      continue;
    }
    if (const auto* start = std::get_if<RunStart>(&*item)) step = start->index.value_or(step);
    stream.reply("");
  }
  // Once Session.run has returned, its pills survive a crash.
  flush();
}

void Recorder::take(const SentTensor& tensor, const TensorStats& stats, std::int64_t step) {
  const auto record = wire::record(Pill::encode(tensor, step));
  const std::scoped_lock lock(mutex_);
  if (stats.is_bad() && alerts_.add(tensor.device, tensor.key.tensor_name(), tensor.micros, stats)) ++alert_version_;
  unwritten_ += record;
  ++unwritten_count_;
  ++count_;
  if (unwritten_.size() >= batch_bytes_) flush_locked();
}

void Recorder::flush() {
  const std::scoped_lock lock(mutex_);
  flush_locked();
}

std::vector<Alert> Recorder::alerts() {
  const std::scoped_lock lock(mutex_);
  flush_locked();
  return alerts_.report();
}

void Recorder::flush_locked() {
  const bool has_pills = !unwritten_.empty();
  if (!has_pills && has_begun_file_ && saved_alert_version_ == alert_version_) return;
  std::optional<std::string> error;
  try {
    if (has_pills || !has_begun_file_) write_pills();
    if (saved_alert_version_ != alert_version_) replace_file(folder_ / kBackupName, alerts_.backup());
    saved_alert_version_ = alert_version_;
  } catch (const std::system_error& failure) {
    error = failure.what();
  }
  if (error && !disk_error_) host_.warn(*error + "; programs go on, but their pills are not kept");
  const auto former_disk_error = std::exchange(disk_error_, error);
  if (former_disk_error != error || has_pills) updates_->publish();
}

// Pills that cannot be written are counted and dropped, since they would pile up without end.
void Recorder::write_pills() {
  const auto count = std::exchange(unwritten_count_, 0);
  lost_count_ += count;
  files_.append(std::exchange(unwritten_, {}));
  lost_count_ -= count;
  has_begun_file_ = true;
}

void Recorder::write_status(Json& json) const {
  const std::scoped_lock lock(mutex_);
  auto error = disk_error_;
  if (lost_count_ != 0) {
    error = error.value_or("the disk could not be written for a while") + "; " + std::to_string(lost_count_) +
            (lost_count_ == 1 ? " pill was not kept" : " pills were not kept");
  }
  json.object([&] { json.field("count", count()).field("disk_error", error).field("alert_version", alert_version_); });
}

}  // namespace runboard::debugger
