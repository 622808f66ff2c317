#include "host/ingest/cache_folder.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <system_error>
#include <vector>

#include "host/base/environment.h"
#include "runboard/detail/crc32c.h"
#include "runboard/path.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

// Raise it with any change to what is saved, or to what ingest makes of a file.
constexpr std::uint32_t kFormatVersion = 5;
constexpr std::string_view kMagic = "runboard index";
// Segments have it too, so that a server of an earlier version, which may share the folder, prunes them.
constexpr std::string_view kSuffix = ".runboard-index";
constexpr std::chrono::hours kAbandonedAfter{1};
constexpr std::time_t kSecondsBetweenTouches = 600;

struct PartHeader {
  std::uint32_t length;
  std::uint32_t checksum;
};

[[noreturn]] void fail(const fs::path& path) { throw std::system_error(errno, std::generic_category(), path.string()); }

// An index has the whole key too, so a collision costs only a miss. Versions that share a folder keep apart.
std::string stem_of(const fs::path& folder, std::string_view key) {
  return fmt::format("{}/{:016x}-{}", folder.native(), stable_hash(key), kFormatVersion);
}

}  // namespace

CachePaths::CachePaths(fs::path folder, const std::string& key)
    : folder_(std::move(folder)), key_(is_url(key) ? key : fs::absolute(key).lexically_normal().string()) {}

std::string CachePaths::index() const { return stem_of(folder_, key_).append(kSuffix); }

std::string CachePaths::segment(std::uint64_t id) const {
  return fmt::format("{}-{:016x}{}", stem_of(folder_, key_), id, kSuffix);
}

CacheFile::CacheFile(std::string its_path)
    : path(std::move(its_path)), file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  ArchiveReader::require(::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == ::geteuid() &&
                         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0);
  size = static_cast<std::uint64_t>(status.st_size);
  if (status.st_mtime + kSecondsBetweenTouches < std::time(nullptr)) ::futimens(file.get(), nullptr);
}

bool CacheFile::read_index(const std::string& key, const std::function<bool(ArchiveReader&)>& read) const {
  const auto bytes_at = [this](std::uint64_t offset, std::string& bytes) {
    ArchiveReader::require(::pread(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) ==
                           std::ssize(bytes));
  };
  // The file ends with where its index begins.
  std::string part(sizeof(std::uint64_t), '\0');
  ArchiveReader::require(size >= part.size());
  bytes_at(size - part.size(), part);
  auto offset = load_unaligned<std::uint64_t>(part.data());
  ArchiveReader archive([&] {
    part.resize(sizeof(PartHeader));
    bytes_at(offset, part);
    const auto header = load_unaligned<PartHeader>(part.data());
    ArchiveReader::require(offset < size && header.length < size - offset);
    part.resize(header.length);
    bytes_at(offset + sizeof header, part);
    ArchiveReader::require(crc32c(part) == header.checksum);
    offset += sizeof header + header.length;
    return std::string_view(part);
  });
  std::string_view magic;
  std::string_view writer;
  std::string_view saved_key;
  archive(magic, writer, saved_key);
  return magic == kMagic && writer == version() && saved_key == key && read(archive);
}

CacheDraft::CacheDraft(std::string path, std::function<void(std::uint64_t)> before_write)
    : path_(std::move(path)), draft_path_(path_ + ".XXXXXX"), before_write_(std::move(before_write)) {
  const auto folder = fs::path(path_).parent_path();
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
  file_ = Descriptor(::mkostemp(draft_path_.data(), O_CLOEXEC));
  if (file_.get() < 0) fail(folder);
}

CacheDraft::~CacheDraft() {
  if (!draft_path_.empty()) ::unlink(draft_path_.c_str());
}

void CacheDraft::write(std::string_view bytes) {
  size_ += bytes.size();
  before_write_(size_);
  write_all(file_, draft_path_, bytes);
}

void CacheDraft::finish() {
  fs::rename(draft_path_, path_);
  draft_path_.clear();
}

void CacheDraft::finish_with(const std::string& key, const std::function<void(ArchiveWriter&)>& write_index) {
  const auto bytes_of = [](const auto& plain) {
    return std::string(std::bit_cast<std::array<char, sizeof plain>>(plain).data(), sizeof plain);
  };
  const auto start = size_;
  ArchiveWriter archive([&](std::string_view part) {
    const PartHeader header{.length = static_cast<std::uint32_t>(part.size()), .checksum = crc32c(part)};
    write(bytes_of(header).append(part));
  });
  archive(kMagic, version(), key);
  write_index(archive);
  archive.flush();
  write(bytes_of(start));
  finish();
}

void prune_cache(const fs::path& folder, std::uint64_t max_bytes) {
  // An index is of no use without its segments, so they go together.
  struct CacheEntry {
    fs::file_time_type used = fs::file_time_type::min();
    std::uint64_t size = 0;
    std::vector<fs::path> files;
  };
  constexpr std::size_t kHashDigits = 16;
  std::map<std::string, CacheEntry> by_hash;
  std::error_code gone;  // Another server may prune at the same time.
  for (fs::directory_iterator file(folder, gone), end; file != end; file.increment(gone)) {
    const bool is_finished = file->path().extension() == kSuffix;
    if (!is_finished && file->path().stem().extension() != kSuffix) continue;
    const auto used = file->last_write_time(gone);
    const auto size = file->file_size(gone);
    if (gone) continue;
    if (!is_finished) {
      if (used + kAbandonedAfter < fs::file_time_type::clock::now()) fs::remove(file->path(), gone);
      continue;
    }
    CacheEntry& entry = by_hash[file->path().filename().native().substr(0, kHashDigits)];
    entry.used = std::max(entry.used, used);
    entry.size += size;
    entry.files.push_back(file->path());
  }
  std::vector<const CacheEntry*> entries;
  entries.reserve(by_hash.size());
  for (const auto& [hash, entry] : by_hash) entries.push_back(&entry);
  std::ranges::sort(entries, std::greater(), &CacheEntry::used);
  std::uint64_t total = 0;
  for (const CacheEntry* entry : entries) {
    if (entry->size <= max_bytes) total += entry->size;
    if (entry->size <= max_bytes && total <= max_bytes) continue;
    for (const fs::path& file : entry->files) fs::remove(file, gone);
  }
}

}  // namespace runboard::host
