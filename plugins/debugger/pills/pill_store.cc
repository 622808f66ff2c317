#include "pills/pill_store.h"

#include <algorithm>
#include <chrono>

namespace runboard::debugger {
namespace {

constexpr std::string_view kOwnFolder = "__debugger_data__";
constexpr std::string_view kSummaryType = "debugger";

}  // namespace

PillStore::PillStore(Host host, PillFiles::Sizes sizes, Updates& updates)
    : host_(host),
      own_run_(std::string(host.log_directories().front().prefix).append(kOwnFolder)),
      recorder_(host, (host.log_directories().front().path / kOwnFolder).text(), sizes, updates) {}

void PillStore::keep_up() {
  constexpr std::chrono::milliseconds kInterval{250};
  host_.post(kInterval, [this](Wake why) {
    if (why == Wake::kStopping) return;
    with_index(own_run_, [](const PillIndex&) {});
    keep_up();
  });
}

std::vector<std::string> PillStore::runs() const {
  const auto snapshot = host_.snapshot();
  std::vector<std::string> names{own_run_};
  for (const Series& series : snapshot.series({.plugin = kSummaryType})) {
    if (series.run() != own_run_ && series.run() != names.back()) names.emplace_back(series.run());
  }
  return names;
}

bool PillStore::has_pills() const {
  if (recorder_.count() != 0) return true;
  const auto snapshot = host_.snapshot();
  return !snapshot.series({.plugin = kSummaryType}).empty();
}

// A run's name never becomes a path: only the host's own list gives folders.
const PillIndex& PillStore::refreshed(std::string_view run) {
  static const PillIndex empty{Path()};
  Path folder = host_.path(recorder_.folder().native());
  if (run != own_run_) {
    const auto snapshot = host_.snapshot();
    const auto runs = snapshot.runs();
    const auto found = std::ranges::find(runs, run, &Run::name);
    if (found == runs.end()) return empty;
    folder = host_.path(found->directory);
  }
  PillIndex& index = indexes_.try_emplace(folder, folder).first->second;
  index.refresh([this] { return host_.is_stopping(); });
  return index;
}

}  // namespace runboard::debugger
