#include "pills/pill_files.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "pills/disk.h"
#include "runboard/event_writer.h"
#include "runboard/proto/event.pb.h"
#include "stream/event.h"

namespace runboard::debugger {

namespace fs = std::filesystem;

void PillFiles::append(std::string_view records) {
  if (needs_new_file()) begin_file();
  std::string header;
  if (size_ == 0) {
    header = wire::record(wire::double_field(proto::Event::kWallTimeFieldNumber, EventWriter::now()) +
                          wire::bytes_field(proto::Event::kFileVersionFieldNumber, "brain.Event:2"));
  }
  try {
    write_all(file_, path_, header);
    write_all(file_, path_, records);
    size_ += header.size() + records.size();
  } catch (const std::system_error&) {
    // Half a record would read as damage once others follow it.
    if (::ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) file_ = Descriptor();
    throw;
  }
}

bool PillFiles::needs_new_file() const {
  std::error_code error;
  return file_.get() < 0 || size_ >= sizes_.file_bytes || fs::file_size(path_, error) != size_;
}

// Only files that are named exactly as ours are ever counted or deleted.
std::uint64_t PillFiles::delete_oldest() {
  static const RE2 own_name(R"(events\.debugger\.\d+\.(\d{1,18})\.out\.tfevents\.\d+\..+)");
  // A host's name has dots too, so only the ending tells an archive or a copy that someone has made.
  static const RE2 copy_name(R"(.*(\.(gz|tgz|bz2|xz|zst|zip|tar|bak|backup|copy|old|orig|keep|save)|[^\w.-].*)$)");
  std::multimap<std::uint64_t, std::pair<fs::path, std::uint64_t>> files;
  std::uint64_t total = 0;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder_, error)) {
    std::uint64_t index = 0;
    const auto name = entry.path().filename().string();
    if (!RE2::FullMatch(name, own_name, &index) || RE2::FullMatch(name, copy_name)) continue;
    const auto size = fs::is_regular_file(entry.symlink_status(error)) ? entry.file_size(error) : 0;
    index_ = std::max(index_, index);
    if (size == 0 || error) continue;
    files.emplace(index, std::pair(entry.path(), size));
    total += size;
  }
  for (const auto& [index, file] : files) {
    if (total >= sizes_.total_bytes && fs::remove(file.first, error)) total -= file.second;
  }
  return index_;
}

void PillFiles::begin_file() {
  const auto index = delete_oldest() + 1;
  const auto seconds = std::to_string(static_cast<std::int64_t>(EventWriter::now()));
  auto path = folder_ / ("events.debugger." + seconds + '.' + std::to_string(index) + ".out.tfevents." + seconds + '.' +
                         machine_name());
  file_ = create_file(path);
  path_ = std::move(path);
  index_ = index;
  size_ = 0;
}

}  // namespace runboard::debugger
