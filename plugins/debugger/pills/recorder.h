// Health-pill mode's side of the streams: it keeps the pills and the alerts, and never holds or fails a program for
// the disk's sake. Any thread may call it.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pills/alerts.h"
#include "pills/pill_files.h"
#include "runboard/host.h"
#include "stream/listener.h"
#include "updates.h"

namespace runboard::debugger {

class Recorder : public Receiver {
 public:
  // Restores the alerts from the folder.
  Recorder(Host host, std::filesystem::path folder, PillFiles::Sizes sizes, Updates& updates);

  void receive_run(EventStream& stream) override;

  // Puts on disk all that has come, or notes why it cannot.
  void flush();

  // What it returns is on disk, so it survives a crash.
  [[nodiscard]] std::vector<Alert> alerts();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  void write_status(Json& json) const;

 private:
  void restore_alerts();
  void take(const SentTensor& tensor, const TensorStats& stats, std::int64_t step);
  void flush_locked();
  void write_pills();

  Host host_;
  std::filesystem::path folder_;
  Updates* updates_;
  std::size_t batch_bytes_;
  std::atomic<std::uint64_t> count_ = 0;

  mutable std::mutex mutex_;
  PillFiles files_;
  std::string unwritten_;
  std::uint64_t unwritten_count_ = 0;
  std::uint64_t lost_count_ = 0;
  std::optional<std::string> disk_error_;
  bool has_begun_file_ = false;
  Alerts alerts_;
  std::uint64_t alert_version_ = 0;
  std::uint64_t saved_alert_version_ = 0;
};

}  // namespace runboard::debugger
