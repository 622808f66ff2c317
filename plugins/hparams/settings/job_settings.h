// The hyperparameters that an attempt has in its attributes, in its texts and in the files beside its logs.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runboard/host.h"
#include "settings/value.h"

namespace runboard::hparams {

using SettingsRef = std::shared_ptr<const Values>;  // Never null.
using FindSettings = std::function<SettingsRef(const Attempt&)>;

// Whether hyperparameters are read from the texts of this tag.
[[nodiscard]] bool is_settings_text(std::string_view plugin, std::string_view tag);

// Reads each attempt's once, and again when they may have changed. Any thread may call it.
class JobSettings {
 public:
  explicit JobSettings(Host host) : host_(host) {}

  [[nodiscard]] SettingsRef of(const Snapshot& snapshot, const Attempt& attempt);
  // Whether any attempt has some. It looks at no file of an attempt that has not changed.
  [[nodiscard]] bool has_any(const Snapshot& snapshot, std::uint64_t changed_since);

 private:
  using Clock = std::chrono::steady_clock;

  // All that an attempt's settings are made from. While it is the same, so are they.
  struct Sources {
    bool operator==(const Sources&) const = default;

    std::vector<std::pair<Path, FileStamp>> files;
    std::vector<std::uint64_t> text_versions;
    std::uint64_t attributes_hash = 0;
  };

  struct Known {
    std::uint64_t version = 0;
    Clock::time_point checked;
    Sources sources;
    SettingsRef values;
  };

  [[nodiscard]] const Known& refreshed(const Snapshot& snapshot, const Attempt& attempt, Clock::duration max_age);
  [[nodiscard]] std::vector<std::pair<Path, FileStamp>> files_of(const Snapshot& snapshot,
                                                                 const Attempt& attempt) const;
  void read_file(const Path& path, const FileStamp& stamp, Values& values) const;

  Host host_;
  std::mutex mutex_;
  std::map<std::uint64_t, Known> known_;  // By the attempt's id.
};

}  // namespace runboard::hparams
