// Health-pill mode: the recorder, and an index for each run that has pills. Any thread may call it.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pills/pill_index.h"
#include "pills/recorder.h"
#include "runboard/host.h"

namespace runboard::debugger {

class PillStore {
 public:
  // Writes into the first log directory.
  PillStore(Host host, PillFiles::Sizes sizes, Updates& updates);

  // From now on, flushes and indexes in the background.
  void keep_up();

  [[nodiscard]] Recorder& recorder() { return recorder_; }
  [[nodiscard]] const std::string& own_run() const { return own_run_; }
  // The own run first, with or without pills.
  [[nodiscard]] std::vector<std::string> runs() const;
  [[nodiscard]] bool has_pills() const;

  // Returns `use(const PillIndex&)`, which sees every pill that has come. An unknown run has an empty index.
  auto with_index(std::string_view run, const auto& use) {
    recorder_.flush();
    const std::scoped_lock lock(mutex_);
    return use(refreshed(run));
  }

 private:
  [[nodiscard]] const PillIndex& refreshed(std::string_view run);

  Host host_;
  std::string own_run_;
  Recorder recorder_;
  std::mutex mutex_;
  std::map<Path, PillIndex> indexes_;
};

}  // namespace runboard::debugger
