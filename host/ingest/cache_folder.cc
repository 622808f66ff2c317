#include "host/ingest/cache_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <system_error>
#include <vector>

#include "host/base/environment.h"
#include "host/platform/resources.h"
#include "runboard/record_reader.h"
#include "runboard/text.h"
#include "runboard/wire.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

// Raise it with any change to what is saved, or to what ingest makes of a file.
constexpr std::uint32_t kFormatVersion = 4;
constexpr std::string_view kMagic = "runboard index";
constexpr std::string_view kSuffix = ".runboard-index";
constexpr std::chrono::hours kAbandonedAfter{1};

[[noreturn]] void fail(const fs::path& path) { throw std::system_error(errno, std::generic_category(), path.string()); }

std::string key_of(const std::string& path) {
  return is_url(path) ? path : fs::absolute(path).lexically_normal().string();
}

// The entry has the whole path too, so a collision costs only a miss.
fs::path entry_for(const fs::path& folder, std::string_view key) {
  return folder / fmt::format("{:016x}{}", stable_hash(key), kSuffix);
}

}  // namespace

bool read_cache_entry(const fs::path& folder, const std::string& path,
                      const std::function<bool(ArchiveReader&)>& read) {
  const auto key = key_of(path);
  const auto entry = entry_for(folder, key);
  const File file(entry);
  const auto status = file.status();
  ArchiveReader::require(S_ISREG(status.st_mode) && status.st_uid == ::geteuid() &&
                         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0);
  // The log is then read instead, as far as it fits.
  if (std::cmp_greater(status.st_size, MemoryUse::now().left_for_logs())) return false;
  RecordReader records(file, 0, static_cast<std::uint64_t>(status.st_size), 0);
  ArchiveReader archive([&] { return records.here().value_or(Record{}).payload; });
  std::string_view magic;
  std::uint32_t format = 0;
  std::string_view writer;
  std::string_view saved_key;
  archive(magic, format, writer, saved_key);
  if (magic != kMagic || format != kFormatVersion || writer != version() || saved_key != key || !read(archive))
    return false;
  ::utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);  // For pruning.
  return true;
}

void write_cache_entry(const fs::path& folder, const std::string& path,
                       const std::function<void(ArchiveWriter&)>& write,
                       const std::function<void(std::uint64_t)>& before_part) {
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  const auto key = key_of(path);
  const auto entry = entry_for(folder, key);
  std::string draft = entry.string() + ".XXXXXX";
  const Descriptor file(::mkostemp(draft.data(), O_CLOEXEC));
  if (file.get() < 0) fail(folder);
  try {
    std::uint64_t size = 0;
    ArchiveWriter archive([&](std::string_view part) {
      before_part(size += part.size());
      write_all(file, draft, wire::record(part));
    });
    archive(kMagic, kFormatVersion, version(), key);
    write(archive);
    archive.flush();
    fs::rename(draft, entry);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
}

void prune_cache(const fs::path& folder, std::uint64_t max_bytes) {
  struct Found {
    fs::file_time_type used;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<Found> entries;
  std::error_code gone;  // Another server may prune at the same time.
  for (fs::directory_iterator file(folder, gone), end; file != end; file.increment(gone)) {
    const bool is_entry = file->path().extension() == kSuffix;
    if (!is_entry && file->path().stem().extension() != kSuffix) continue;
    const Found found{.used = file->last_write_time(gone), .size = file->file_size(gone), .path = file->path()};
    if (gone) continue;
    if (is_entry) entries.push_back(found);
    if (!is_entry && found.used + kAbandonedAfter < fs::file_time_type::clock::now()) fs::remove(found.path, gone);
  }
  std::ranges::sort(entries, std::greater(), &Found::used);
  std::uint64_t total = 0;
  for (const Found& entry : entries) {
    total += entry.size;
    if (total > max_bytes) fs::remove(entry.path, gone);
  }
}

}  // namespace runboard::host
