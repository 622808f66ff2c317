// What people add in the page: names, notes, tags, marks, formulas and views. It is kept in one file, never among the
// logs.
#include "runboard/plugin.h"

#include <array>
#include <atomic>
#include <set>

#include "runboard/annotator.h"
#include "runboard/path.h"
#include "state_file.h"

namespace runboard::workspace {
namespace {

namespace fs = std::filesystem;

constexpr Flag<std::optional<fs::path>> kStateFile{
    .name = "state_file",
    .default_value = nullptr,
    .help =
        "Keep names, notes, formulas and saved views in this file, which a team may share. The default is "
        "$XDG_DATA_HOME/runboard/state.json."};

// In the first five, a key is a job's name, or for a mark STEP:JOB.
constexpr std::array<std::string_view, 7> kSections{"labels", "notes",    "tags", "archived",
                                                    "marks",  "formulas", "views"};
constexpr std::size_t kSectionsOfJobs = 5;
constexpr std::size_t kMaxEntryBytes = std::size_t{64} << 10U;
constexpr std::chrono::seconds kLookAtFile{1};

StateFile state_file_of(const Host& host) {
  if (const auto given = host.flag(kStateFile)) return {fs::absolute(*given), detail::DurableFile::kForAll};
  return {host.data_folder().empty() ? fs::path() : fs::path(host.data_folder()) / "state.json",
          detail::DurableFile::kForOwner};
}

std::size_t count_known_jobs(const Snapshot& snapshot, const Sections& sections) {
  std::set<std::string_view> known;
  for (const auto name : std::span(kSections).first(kSectionsOfJobs)) {
    const auto section = sections.find(name);
    if (section == sections.end()) continue;
    for (const auto& [key, value] : section->second) {
      const auto job = std::string_view(key).substr(name == "marks" ? key.find(':') + 1 : 0);
      if (!snapshot.attempts(job).empty()) known.insert(job);
    }
  }
  return known.size();
}

class Workspace : public Annotator {
 public:
  static void describe(Description<Workspace>& plugin) {
    plugin.name("workspace").version("1.0").needs(RUNBOARD_PROCESS_ID).flag(kStateFile);
    plugin.provides(detail::kWorkspaceId, [](const Workspace& self) { return &self.functions_; });
    plugin.get("state", &Workspace::state).get("others", &Workspace::others);
    plugin.post("set", &Workspace::set).post("reconnect", &Workspace::reconnect);
  }

  explicit Workspace(Host host) : Annotator(host), file_(state_file_of(host)) {
    if (host.is_serving()) {
      look_at_file();
    } else {
      host.set_problem(file_.current()->fault);
    }
  }

  [[nodiscard]] static bool is_active() { return true; }
  [[nodiscard]] Annotator* annotator() { return this; }

  void update(const Snapshot& snapshot, std::uint64_t since, const AnnotationSink& sink) override {
    const auto contents = file_.current();
    if (contents->revision == marked_revision_ && marks_.empty()) return;
    const bool is_same = contents->revision == marked_revision_;
    marked_revision_ = contents->revision;
    marks_.clear();
    for (const auto& [key, text] : section("marks")) {
      const auto colon = key.find(':');
      marks_[key.substr(colon + 1)].push_back({.kind = "mark",
                                               .severity = Severity::kMark,
                                               .text = text,
                                               .step = parse_number<std::int64_t>(key.substr(0, colon))});
    }
    Annotator::update(snapshot, is_same ? since : 0, sink);
  }

  [[nodiscard]] std::vector<Annotation> annotate(const Snapshot& /*snapshot*/, const Attempt& attempt) override {
    const auto found = marks_.find(attempt.name);
    return found != marks_.end() ? found->second : std::vector<Annotation>();
  }

 private:
  [[nodiscard]] std::string location() const { return as_utf8(host().location()); }

  [[nodiscard]] detail::WorkspaceEntries section(std::string_view name) {
    const auto contents = file_.current();
    const Sections& sections = contents->state.sections_of(location());
    const auto found = sections.find(name);
    return found != sections.end() ? found->second : detail::WorkspaceEntries();
  }

  static runboard_status give_section(void* self, runboard_str name,
                                      runboard_status (*visit)(void*, const runboard_pair*), void* context,
                                      runboard_error* error) {
    return status_of(error, [&]() -> runboard_status {
      for (const auto& [key, value] : static_cast<Workspace*>(self)->section(view(name))) {
        const runboard_pair entry{.name = str(key), .value = str(value)};
        if (const auto status = visit(context, &entry); status != RUNBOARD_OK) return status;
      }
      return RUNBOARD_OK;
    });
  }

  void announce_news() {
    const auto contents = file_.current();
    const auto announced = announced_revision_.exchange(contents->revision);
    if (announced == contents->revision) return;
    host().set_problem(contents->fault);
    if (contents->revision > 1) host().announce();
  }

  // Another server may have written it.
  void look_at_file() {
    announce_news();
    host().post(kLookAtFile, [this](Wake why) {
      if (why == Wake::kReady) look_at_file();
    });
  }

  [[nodiscard]] Json state(const Request& request) {
    const auto contents = file_.current();
    Json json;
    return json.object([&] {
      json.field("revision", contents->revision);
      if (request.number<std::uint64_t>("revision") != contents->revision)
        write_sections(json.key("sections"), contents->state.sections_of(location()));
    });
  }

  // Strangers must not reach the notes of other logs. Nor is a user's own file searched for folders that are still
  // there.
  [[nodiscard]] bool may_reconnect(const State& state, const std::string& former) const {
    if (host().is_exposed() || former == state.home_of(location()) || !state.logs.contains(former)) return false;
    std::error_code unknown;
    return host().flag(kStateFile) || !fs::exists(former, unknown);
  }

  [[nodiscard]] Json others(const Request& /*request*/) {
    const auto contents = file_.current();
    const auto snapshot = host().snapshot();
    Json json;
    return json.array([&] {
      for (const auto& each : contents->state.logs) {
        if (!may_reconnect(contents->state, each.first)) continue;
        json.object(
            [&] { json.field("location", each.first).field("known_jobs", count_known_jobs(snapshot, each.second)); });
      }
    });
  }

  [[nodiscard]] Json set(const Request& request) {
    const auto section = request.required("section");
    const auto key = as_utf8(request.required("key"));
    const auto value = as_utf8(request.required("value"));
    if (std::ranges::count(kSections, section) == 0) throw BadRequest("there is no section " + in_quotes(section));
    if (key.size() + value.size() > kMaxEntryBytes) throw BadRequest("an entry has at most 64 KiB");
    if (section == "marks" && !parse_number<std::int64_t>(key.substr(0, key.find(':'))))
      throw BadRequest("the key of a mark is STEP:JOB");
    file_.change([&](State& all) { all.set(location(), section, key, value); });
    announce_news();
    return state(request);
  }

  [[nodiscard]] Json reconnect(const Request& request) {
    const std::string former(request.required("location"));
    file_.change([&](State& all) {
      if (!may_reconnect(all, former)) throw BadRequest("there are no notes of " + in_quotes(former) + " to reconnect");
      all.reconnect(location(), former);
    });
    announce_news();
    return state(request);
  }

  StateFile file_;
  std::atomic<std::uint64_t> announced_revision_ = 0;
  detail::WorkspaceFunctions functions_{.self = this, .section = give_section};
  // These two belong to update().
  std::uint64_t marked_revision_ = 0;
  std::map<std::string, std::vector<Annotation>, std::less<>> marks_;
};

}  // namespace
}  // namespace runboard::workspace

RUNBOARD_PLUGIN(runboard::workspace::Workspace)
