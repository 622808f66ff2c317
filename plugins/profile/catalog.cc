#include "catalog.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runboard/detail/names.h"
#include "runboard/folder_walk.h"
#include "runboard/http.h"
#include "tools.h"

namespace runboard::profile {
namespace {

struct Ending {
  std::string_view text;
  Format format;
};

// Where one host has several, the first counts. TensorFlow 1's are sought only in a session.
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
     {"tracetable", kRemoteViewer}}};

// A plain trace.json, as PyTorch's tutorial names it, has the host "trace".
const Ending* trace_ending_of(const std::string& name) {
  const auto dotted = '.' + name;
  const auto* found =
      std::ranges::find_if(kTraceEndings, [&](const Ending& ending) { return dotted.ends_with(ending.text); });
  return found == kTraceEndings.end() ? nullptr : found;
}

void add_file(ProfileRun& run, const Path& path) {
  const std::string name = path.name();
  for (const auto& [ending, tool] : kToolEndings) {
    if (name.ends_with(ending)) run.tool_files[std::string(tool)][name.substr(0, name.size() - ending.size())] = path;
  }
  const Ending* ending = trace_ending_of(name);
  if (ending == nullptr) return;
  const auto host =
      name.substr(0, name.size() < ending->text.size() ? name.find('.') : name.size() - ending->text.size());
  const auto [known, is_new] = run.traces.try_emplace(host, TraceFile{.path = path, .format = ending->format});
  if (!is_new && ending < trace_ending_of(known->second.path.name())) known->second = {path, ending->format};
}

bool is_session(const std::vector<std::string>& names) {
  return names.size() >= 3 && names.end()[-3] == "plugins" && names.end()[-2] == "profile";
}

std::string profile_run_name(std::string_view prefix, std::vector<std::string> names) {
  if (is_session(names)) names.erase(names.end() - 3, names.end() - 1);
  return run_name(prefix, names);
}

bool is_known_by_name(const std::string& name, bool in_session) {
  if (const Ending* ending = trace_ending_of(name)) return in_session || ending->format != Format::kLegacy;
  return in_session && std::ranges::any_of(kToolEndings, [&](const auto& tool) { return name.ends_with(tool.first); });
}

// Its host is its name without the extensions, or with them if another file has that host.
void add_sniffed(ProfileRun& run, const Path& path) {
  std::string host = path.name();
  for (const std::string_view extension : {".gz", ".json"}) {
    if (host.ends_with(extension)) host.resize(host.size() - extension.size());
  }
  run.traces.try_emplace(run.traces.contains(host) ? path.name() : host, TraceFile{path, Format::kChrome});
}

void add_folder(const WalkedFolder& folder, TraceSniffer& sniffer, const auto& run) {
  if (is_session(folder.names)) run();
  std::vector<Path> sniffed;
  for (const std::string& name : folder.files) {
    if (name.starts_with("._")) continue;
    if (is_known_by_name(name, is_session(folder.names))) {
      add_file(run(), folder.path / name);
    } else if (sniffer.is_trace(folder.path / name)) {
      sniffed.push_back(folder.path / name);
    }
  }
  for (const Path& path : sniffed) add_sniffed(run(), path);
}

}  // namespace

Catalog::Catalog(const Host& host, TraceSniffer& sniffer) {
  const auto roots = host.log_directories();
  detail::DistinctNames distinct;
  std::map<std::pair<std::size_t, std::string>, std::string> names;  // By log directory and the name that it has there.
  FolderWalk::run(host, [&](const WalkedFolder& folder) {
    add_folder(folder, sniffer, [&]() -> ProfileRun& {
      const auto own_name = profile_run_name(roots[folder.root].prefix, folder.names);
      const auto [name, is_new] = names.try_emplace({folder.root, own_name});
      if (is_new) name->second = distinct.take(own_name);
      return runs_.try_emplace(name->second, ProfileRun{.folder = folder.path}).first->second;
    });
    return true;
  });
  sniffer.end_search();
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
