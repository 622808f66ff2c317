#include "catalog.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>
#include <vector>

#include "runboard/exclusions.h"
#include "runboard/http.h"

namespace runboard::profile {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFolderDepth = 128;
// Folders that link to each other have exponentially many paths.
constexpr std::size_t kMaxLinkedPaths = 16;

struct Ending {
  std::string_view text;
  Format format;
};

// Where one host has several, the first counts. Only Chrome's are sought outside a session.
constexpr std::array<Ending, 6> kTraceEndings{{{".xplane.pb", Format::kXSpace},
                                               {".pt.trace.json", Format::kChrome},
                                               {".pt.trace.json.gz", Format::kChrome},
                                               {".trace.json", Format::kChrome},
                                               {".trace.json.gz", Format::kChrome},
                                               {"trace", Format::kLegacy}}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kToolEndings{
    {{"op_profile.json", "op_profile"},
     {"overview_page.json", "overview_page"},
     {"memory_viewer.json", "memory_viewer"},
     {"pod_viewer.json", "pod_viewer"},
     {"google_chart_demo.json", "google_chart_demo"},
     {"input_pipeline.json", "input_pipeline_analyzer"},
     {"tracetable", "trace_viewer@"}}};

// A plain trace.json, as PyTorch's tutorial names it, has the host "trace".
const Ending* trace_ending_of(const std::string& name) {
  const auto dotted = '.' + name;
  const auto* found =
      std::ranges::find_if(kTraceEndings, [&](const Ending& ending) { return dotted.ends_with(ending.text); });
  return found == kTraceEndings.end() ? nullptr : found;
}

void add_file(ProfileRun& run, const fs::path& path) {
  const std::string name = path.filename();
  for (const auto& [ending, tool] : kToolEndings) {
    if (name.ends_with(ending)) run.tool_files[std::string(tool)][name.substr(0, name.size() - ending.size())] = path;
  }
  const Ending* ending = trace_ending_of(name);
  if (ending == nullptr) return;
  const auto host =
      name.substr(0, name.size() < ending->text.size() ? name.find('.') : name.size() - ending->text.size());
  const auto [known, is_new] = run.traces.try_emplace(host, TraceFile{.path = path, .format = ending->format});
  if (!is_new && ending < trace_ending_of(known->second.path.filename())) known->second = {path, ending->format};
}

using Identity = std::pair<dev_t, ino_t>;

std::optional<Identity> identity_of(const fs::path& folder) {
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 ? std::optional(Identity(status.st_dev, status.st_ino)) : std::nullopt;
}

std::vector<Identity> folders_above(const fs::path& root) {
  std::vector<Identity> found;
  std::error_code error;
  for (auto folder = fs::canonical(root, error); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (const auto identity = identity_of(folder)) found.push_back(*identity);
  }
  return found;
}

class Walk {
 public:
  Walk(const runboard_pair& root, ProfileRun::ByName<ProfileRun>& runs, const Host& host)
      : prefix_(view(root.name)),
        runs_(&runs),
        host_(host),
        excluded_(host.flag(kExclude)),
        ancestors_(folders_above(view(root.value))) {}

  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited.
  void visit(const fs::path& folder, bool is_behind_link) {
    const auto identity = identity_of(folder);
    if (host_.is_stopping() || names_.size() > kMaxFolderDepth || !identity) return;
    // Links are followed, unless they lead to an ancestor, even one above the root.
    if (std::ranges::count(ancestors_, *identity) != 0) return;
    if (is_behind_link && ++linked_paths_[*identity] > kMaxLinkedPaths) return;
    ancestors_.push_back(*identity);
    for (const auto& subfolder : list(folder)) {
      std::error_code error;
      names_.push_back(subfolder.path().filename());
      visit(subfolder, is_behind_link || subfolder.is_symlink(error));
      names_.pop_back();
    }
    ancestors_.pop_back();
  }

 private:
  // Takes its files, and returns its folders.
  std::vector<fs::directory_entry> list(const fs::path& folder) {
    std::vector<fs::directory_entry> subfolders;
    if (is_session()) run_of(folder);
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      const std::string name = entry->path().filename();
      if (!excluded_.empty() && is_excluded(excluded_, below_root(name))) continue;
      const Ending* ending = trace_ending_of(name);
      const bool is_wanted = is_session() || (ending != nullptr && ending->format == Format::kChrome);
      if (entry->is_directory(error)) subfolders.push_back(*entry);
      if (is_wanted && !name.starts_with("._") && entry->is_regular_file(error))
        add_file(run_of(folder), entry->path());
    }
    return subfolders;
  }

  [[nodiscard]] std::string below_root(const std::string& name) const {
    fs::path path;
    for (const auto& folder : names_) path /= folder;
    return path / name;
  }

  [[nodiscard]] bool is_session() const {
    return names_.size() >= 3 && names_.end()[-3] == "plugins" && names_.end()[-2] == "profile";
  }

  ProfileRun& run_of(const fs::path& folder) {
    auto parts = names_;
    if (is_session()) parts.erase(parts.end() - 3, parts.end() - 1);
    std::string name(prefix_);
    for (const auto& part : parts) name.append(part).append("/");
    name = name.empty() ? "." : name.substr(0, name.size() - 1);
    return runs_->try_emplace(name, ProfileRun{.folder = folder}).first->second;
  }

  std::string_view prefix_;
  ProfileRun::ByName<ProfileRun>* runs_;
  Host host_;
  std::vector<std::string> excluded_;
  std::vector<std::string> names_;  // Of the folders below the root.
  std::vector<Identity> ancestors_;
  std::map<Identity, std::size_t> linked_paths_;
};

}  // namespace

Catalog::Catalog(const Host& host) {
  for (const auto& root : host.roots()) Walk(root, runs_, host).visit(view(root.value), false);
}

const ProfileRun& Catalog::run(std::string_view name) const {
  const auto found = runs_.find(name);
  if (found == runs_.end()) throw NotFound("there is no profile run " + in_quotes(name));
  return found->second;
}

const TraceFile& Catalog::trace(std::string_view run_name, std::string_view host) const {
  const auto& traces = run(run_name).traces;
  const auto found = traces.find(host);
  if (found == traces.end())
    throw NotFound("the run " + in_quotes(run_name) + " has no trace of the host " + in_quotes(host));
  return found->second;
}

}  // namespace runboard::profile
