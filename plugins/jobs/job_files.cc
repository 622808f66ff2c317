#include "job_files.h"

#include <algorithm>
#include <deque>
#include <set>

#include "runboard/detail/terminal_text.h"
#include "runboard/file.h"
#include "runboard/http.h"

namespace runboard::jobs {
namespace {

constexpr std::size_t kMostListed = 300;
constexpr std::size_t kMostFolders = 64;
constexpr int kMostLevels = 3;
constexpr std::uint64_t kConsoleBytes = std::uint64_t{64} << 10U;
constexpr std::uint64_t kMostConsoleEntries = 500;
constexpr std::string_view kLoggedConsole = "console";  // The tag under which W&B's output is a text.

struct JobFile {
  std::string name;  // Below the job's folder.
  Path path;
};

struct Listing {
  std::vector<JobFile> files;
  bool is_cut = false;
};

// Level by level, so that checkpoints and data do not crowd out the rest. Hidden files, links, and the folders of other
// jobs are passed over.
Listing files_below(const Path& top, const std::set<std::string_view>& other_jobs) {
  Listing listing;
  std::deque<JobFile> folders{{"", top}};
  for (std::size_t visited = 0; !folders.empty() && visited < kMostFolders; ++visited, folders.pop_front()) {
    const JobFile folder = folders.front();
    auto entries = folder.path.list();
    std::ranges::sort(entries, {}, &FolderEntry::name);
    for (const FolderEntry& entry : entries) {
      const JobFile found{folder.name + entry.name + (entry.is_folder ? "/" : ""), folder.path / entry.name};
      if (entry.name.starts_with('.') || entry.is_link || other_jobs.contains(found.path.text())) continue;
      if (!entry.is_folder) listing.files.push_back(found);
      if (entry.is_folder && std::ranges::count(found.name, '/') <= kMostLevels) folders.push_back(found);
    }
    if (listing.files.size() > kMostListed) break;
  }
  listing.is_cut = !folders.empty();
  listing.files.resize(std::min(listing.files.size(), kMostListed));
  return listing;
}

Attempt latest_of(const Snapshot& snapshot, std::string_view job) {
  const auto attempts = snapshot.attempts(job);
  if (attempts.empty()) throw NotFound("there is no job " + in_quotes(job));
  return attempts.back();
}

Listing files_of(const Host& host, const Snapshot& snapshot, const Run& job) {
  if (job.directory.empty()) return {};
  std::set<std::string_view> others;
  for (const Attempt& attempt : snapshot.attempts()) others.insert(attempt.run.directory);
  return files_below(host.path(job.directory).as_only_run(), others);
}

bool is_console_output(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  if (name.starts_with("debug")) return false;  // W&B's own.
  return name.ends_with(".out") || name.ends_with(".err") || name.ends_with(".log") || name.starts_with("stdout") ||
         name.starts_with("stderr") || name == "log.txt";
}

// A little more than is shown, if there is more.
std::string end_of_file(const Path& path) {
  const File file(path);
  const auto size = file.stamp().size;
  return file.read(size - std::min(size, kConsoleBytes + 1), kConsoleBytes + 1);
}

// Each entry is a code block.
std::string end_of_series(const Series& series) {
  std::string text;
  const auto count = std::min(series.total_count(), kMostConsoleEntries);
  const auto last = series.points({.points = Points::kWritten, .first = series.total_count() - count});
  for (auto point = last.rbegin(); point != last.rend() && text.size() <= kConsoleBytes; ++point) {
    for (const std::string& block : series.load(*point).strings) {
      const auto first = block.starts_with("```") ? block.find('\n') + 1 : 0;
      text.insert(0, first > 0 ? block.substr(first, block.rfind('\n') + 1 - first) : block + '\n');
    }
  }
  return text;
}

}  // namespace

Json list_files(const Host& host, std::string_view job) {
  const auto snapshot = host.snapshot();
  const Run run = latest_of(snapshot, job).run;
  const Listing listing = files_of(host, snapshot, run);
  Json json;
  return json.object([&] {
    json.field("folder", run.directory).field("is_cut", listing.is_cut).key("files").array([&] {
      for (const JobFile& file : listing.files) {
        const auto stamp = file.path.stamp().value_or(FileStamp());
        json.object([&] {
          json.field("name", file.name).field("bytes", stamp.size).field("modified", stamp.modified_ns / 1'000'000'000);
        });
      }
    });
  });
}

Json read_console(const Host& host, std::string_view job, std::string_view source) {
  const auto snapshot = host.snapshot();
  const Attempt attempt = latest_of(snapshot, job);
  auto files = files_of(host, snapshot, attempt.run).files;
  std::erase_if(files, [](const JobFile& file) { return !is_console_output(file.name); });
  const auto logged =
      snapshot.series({.plugin = "text", .run = attempt.name, .tag = kLoggedConsole, .each_attempt = true});
  std::vector<std::string_view> sources(logged.size(), kLoggedConsole);
  for (const JobFile& file : files) sources.emplace_back(file.name);
  if (std::ranges::count(sources, source) == 0) source = sources.empty() ? "" : sources.front();

  std::string text;
  if (const auto file = std::ranges::find(files, source, &JobFile::name); file != files.end()) {
    text = end_of_file(file->path);
  } else if (!logged.empty()) {
    text = end_of_series(logged.front());
  }
  const bool is_cut = text.size() > kConsoleBytes;
  if (is_cut) text.erase(0, text.find_first_of("\r\n", text.size() - kConsoleBytes) + 1);
  Json json;
  return json.object([&] {
    json.field("sources", sources)
        .field("source", source)
        .field("is_cut", is_cut)
        .field("text", detail::as_displayed(text));
  });
}

}  // namespace runboard::jobs
