#include "host/ingest/remote_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "host/base/limits.h"
#include "runboard/interop.h"

namespace runboard::host {
namespace {

RemoteFiles::Listing list_all(const runboard_file_system& file_system, std::string_view root,
                              const std::stop_token& stop) {
  RemoteFiles::Listing listing;
  Visitor visitor([&](const runboard_file* file) {
    if (stop.stop_requested()) throw std::runtime_error("runboard is stopping");
    if (listing.size() == kMaxRemoteFiles) {
      throw std::runtime_error(
          fmt::format("it has more than the limit of {} files; give a folder below it", kMaxRemoteFiles));
    }
    listing.push_back({.name = std::string(view(file->name)), .stamp = FileStamp::of(*file)});
  });
  runboard_error error{};
  const auto status = file_system.list(file_system.self, str(root), &decltype(visitor)::call, &visitor, &error);
  visitor.rethrow();
  if (status != RUNBOARD_OK) throw std::runtime_error(message_of(error));
  std::ranges::sort(listing, {}, &FoundFile::name);
  const auto repeated = std::ranges::unique(listing, {}, &FoundFile::name);
  listing.erase(repeated.begin(), repeated.end());
  return listing;
}

runboard_file describe(std::string_view name, const FileStamp& stamp) {
  return {.name = str(name),
          .size = stamp.size,
          .modified_ns = stamp.modified_ns,
          .revision = stamp.revision,
          .is_folder = 0};
}

auto first_from(const RemoteFiles::Listing& listing, std::string_view name) {
  return std::ranges::lower_bound(listing, name, {},
                                  [](const FoundFile& file) -> std::string_view { return file.name; });
}

}  // namespace

void RemoteFiles::mount(std::string root, const runboard_file_system& file_system) {
  const std::scoped_lock lock(mutex_);
  mounts_.push_back({.root = std::move(root), .file_system = &file_system});
}

RemoteFiles::Outcome RemoteFiles::refresh(std::string_view root, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Mount& mount = *std::ranges::find(mounts_, root, &Mount::root);
  lock.unlock();
  auto listing = mount.listing;
  std::string failure;
  try {
    auto fresh = list_all(*mount.file_system, root, stop);
    if (!listing || *listing != fresh) listing = std::make_shared<const Listing>(std::move(fresh));
  } catch (const std::runtime_error& error) {
    failure = *error.what() != '\0' ? error.what() : "its plugin gave no reason";
  }
  const Outcome outcome{.has_news = listing != mount.listing || failure != mount.failure,
                        .has_failed = !failure.empty(),
                        .has_files = listing && !listing->empty()};
  const std::scoped_lock replacing(mutex_);
  mount.listing.swap(listing);
  mount.failure = failure;
  return outcome;
}

std::shared_ptr<const RemoteFiles::Listing> RemoteFiles::latest(std::string_view root) const {
  const std::scoped_lock lock(mutex_);
  const Mount& mount = *std::ranges::find(mounts_, root, &Mount::root);
  if (!mount.failure.empty()) throw std::runtime_error(mount.failure);
  return mount.listing;
}

// Roots may lie in each other, and are listed in turn. So one that has the file counts, or else the first with any.
RemoteFiles::Place RemoteFiles::place_of(std::string_view url) const {
  const std::scoped_lock lock(mutex_);
  Place first;
  for (const Mount& mount : mounts_) {
    if (!url.starts_with(mount.root) || (url != mount.root && url[mount.root.size()] != '/')) continue;
    Place place{.file_system = mount.file_system, .listing = mount.listing, .name = url.substr(mount.root.size())};
    if (file_at(place) != nullptr) return place;
    if (!first.listing || first.listing->empty()) first = std::move(place);
  }
  return first;
}

const FoundFile* RemoteFiles::file_at(const Place& place) {
  if (!place.listing || place.name.empty()) return nullptr;
  const auto found = first_from(*place.listing, place.name.substr(1));
  return found != place.listing->end() && found->name == place.name.substr(1) ? &*found : nullptr;
}

runboard_status RemoteFiles::stat(void* self, runboard_str url, runboard_file* file) noexcept {
  const auto& files = *static_cast<const RemoteFiles*>(self);
  const Place place = files.place_of(view(url));
  const FoundFile* found = file_at(place);
  if (found == nullptr) return RUNBOARD_NOT_FOUND;
  const std::scoped_lock lock(files.mutex_);
  const auto corrected = files.corrected_.find(view(url));
  const bool is_corrected = corrected != files.corrected_.end() && corrected->second.revision == found->stamp.revision;
  *file = describe("", is_corrected ? corrected->second : found->stamp);
  return RUNBOARD_OK;
}

runboard_status RemoteFiles::list(void* self, runboard_str url, runboard_status (*visit)(void*, const runboard_file*),
                                  void* context) noexcept {
  const Place place = static_cast<const RemoteFiles*>(self)->place_of(view(url));
  if (!place.listing) return RUNBOARD_NOT_FOUND;
  const auto prefix = place.name.empty() ? "" : std::string(place.name.substr(1)) + '/';
  runboard_status status = RUNBOARD_NOT_FOUND;
  for (auto next = first_from(*place.listing, prefix);
       next != place.listing->end() && next->name.starts_with(prefix);) {
    const auto below = std::string_view(next->name).substr(prefix.size());
    const auto name = below.substr(0, below.find('/'));
    runboard_file entry = describe(name, name == below ? next->stamp : FileStamp());
    entry.is_folder = name == below ? 0 : 1;
    status = visit(context, &entry);
    if (status != RUNBOARD_OK) break;
    constexpr char kAfterSlash = '/' + 1;
    next = name == below ? next + 1 : first_from(*place.listing, prefix + std::string(name) + kAfterSlash);
  }
  return status;
}

runboard_status RemoteFiles::read(void* self, runboard_str url, std::uint64_t offset, char* into, std::size_t* size,
                                  runboard_error* error) noexcept {
  auto& files = *static_cast<RemoteFiles*>(self);
  const Place place = files.place_of(view(url));
  const FoundFile* found = file_at(place);
  if (found == nullptr) return RUNBOARD_NOT_FOUND;
  const auto status = place.file_system->read(place.file_system->self, url, offset, into, size, error);
  if (status != RUNBOARD_DECLINED) return status;
  return status_of(error, [&] {
    FileStamp stamp = found->stamp;
    stamp.size = *size;
    const std::scoped_lock lock(files.mutex_);
    files.corrected_.insert_or_assign(std::string(view(url)), stamp);
    set_error(error, "it is of another size than it was listed");
    return RUNBOARD_FAILED;
  });
}

}  // namespace runboard::host
