#include "host/store/extent.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "host/store/overflow.h"
#include "host/store/partition_point.h"

namespace runboard::host {
namespace {

// There are too many extents for each to have a lock of its own.
std::mutex& lock_of(const Extent* extent) {
  static std::array<std::mutex, 61> locks;
  return locks[std::hash<const Extent*>()(extent) % locks.size()];
}

std::int64_t bytes_in_memory(const Extent::Summary& summary, const Extent::Place& place) {
  return place.bytes ? summary.byte_count : 0;
}

template <typename Plain>
std::span<char> bytes_in(std::span<Plain> values) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): they have no padding.
  return {reinterpret_cast<char*>(values.data()), values.size_bytes()};
}

}  // namespace

Extent::Extent(const Summary& summary, Place place) : summary_(summary), place_(std::move(place)) {
  if (place_.bytes) overflow::count(summary_.byte_count);
}

Extent::~Extent() { overflow::count(-bytes_in_memory(summary_, place_)); }

Extent::Place Extent::place() const {
  const std::scoped_lock lock(lock_of(this));
  return place_;
}

void Extent::move_to(Place place) const {
  const std::scoped_lock lock(lock_of(this));
  overflow::count(bytes_in_memory(summary_, place) - bytes_in_memory(summary_, place_));
  std::swap(place_, place);
}

void Extent::write(std::string& out) const {
  if (const Place now = place(); now.bytes) {
    out.append(now.bytes.get(), summary_.byte_count);
    return;
  }
  ExtentReader reader(*this);
  for (std::size_t number = 0; number < summary_.block_count; ++number) {
    out.append(std::bit_cast<std::array<char, sizeof(DirectoryEntry)>>(reader.about(number)).data(),
               sizeof(DirectoryEntry));
  }
  for (std::size_t number = 0; number < summary_.block_count; ++number) out += reader.bytes_of(number);
}

Extent::Place Extent::rebuild(const Place& damaged) const {
  const Segment& segment = *damaged.segment;
  segment.is_damaged = true;
  if (!segment.rereader) throw std::runtime_error("points that overflowed into the cache's folder cannot be read");
  for (const std::vector<Entry>& entries : segment.rereader->entries(*damaged.tag, damaged.position, size())) {
    ExtentBuilder builder;
    for (std::size_t first = 0; first < size(); first += summary_.block_size)
      builder.add_block(std::span(entries).subspan(first, summary_.block_size));
    const ExtentRef rebuilt = builder.finish();
    if (rebuilt->summary_.checksum != summary_.checksum || rebuilt->summary_.byte_count != summary_.byte_count)
      continue;
    move_to(rebuilt->place());
    return rebuilt->place();
  }
  throw std::runtime_error("the cache has lost some points, and their log has changed since they were read");
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the buffer is written before it is read.
ExtentReader::ExtentReader(const Extent& extent) : extent_(&extent), place_(extent.place()) {
  const auto directory = bytes_in(std::span(directory_).first(extent.summary().block_count));
  std::memmove(directory.data(), fetch(0, directory, extent.summary().checksum), directory.size());
}

const char* ExtentReader::fetch(std::size_t offset, std::span<char> buffer, std::uint32_t checksum) {
  while (!place_.bytes) {
    const bool is_there = place_.segment->file.copy(place_.offset + offset, buffer);
    if (is_there && crc32c({buffer.data(), buffer.size()}) == checksum) return buffer.data();
    // It may have been moved, to a file that has taken this one's name.
    Extent::Place now = extent_->place();
    place_ = now.segment == place_.segment ? extent_->rebuild(place_) : std::move(now);
  }
  return place_.bytes.get() + offset;
}

std::string_view ExtentReader::bytes_of(std::size_t number) {
  const std::size_t begin = number == 0 ? 0 : directory_[number - 1].end;
  const std::size_t count = std::min(directory_[number].end - begin, buffer_.size() - PackedIntegers::kPadding);
  block_number_ = SIZE_MAX;
  return {fetch(extent_->directory_bytes() + begin, {buffer_.data(), count}, directory_[number].checksum), count};
}

const Block& ExtentReader::block(std::size_t number) {
  if (block_ && block_number_ == number) return *block_;
  const auto bytes = bytes_of(number);
  const Block& found = block_.emplace(bytes.data());
  if (!place_.bytes && !(found.makes_sense(bytes.size()) && found.size() == extent_->summary().block_size))
    throw std::runtime_error("a block in the cache makes no sense");
  block_number_ = number;
  return found;
}

std::size_t ExtentReader::seek(std::int64_t step, std::size_t begin, std::size_t end) {
  const std::size_t size = extent_->summary().block_size;
  // The last block's own last step may lie beyond `end`, so that block is never asked for it.
  const auto number =
      partition_point(begin / size, (end - 1) / size, [&](std::size_t each) { return about(each).last_step < step; });
  const auto first = number * size;
  return first + block(number).seek(step, std::max(begin, first) - first, std::min(end - first, size));
}

ExtentRef ExtentBuilder::extent_of(std::span<const Entry> entries) {
  thread_local ExtentBuilder builder;  // For its buffers.
  builder.summary_ = {};
  builder.add_block(entries);
  return builder.finish();
}

void ExtentBuilder::add_block(std::span<const Entry> entries) {
  if (size() == 0) {
    summary_ = {};
    summary_.first = entries.front();
    summary_.block_size = static_cast<std::uint32_t>(entries.size());
    summary_.is_ascending = 1;
    directory_.clear();
    blocks_.clear();
  }
  Block::Buffer buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written before it is read.
  const std::string_view bytes(buffer.data(), Block::encode(entries, buffer));
  blocks_ += bytes;

  Extent::DirectoryEntry about{.last_step = entries.back().step,
                               .values = {},
                               .end = static_cast<std::uint32_t>(blocks_.size()),
                               .checksum = crc32c(bytes)};
  const Block block(buffer.data());
  for (const auto index : block.landmarks()) {
    const double value = entries[index].value();
    about.values.include({.lowest = std::isfinite(value) ? value : NAN, .highest = value});
  }
  directory_.append(std::bit_cast<std::array<char, sizeof about>>(about).data(), sizeof about);

  const bool follows_on = summary_.block_count == 0 || entries.front().step > summary_.last.step;
  if (!follows_on || std::ranges::adjacent_find(entries, std::greater_equal{}, &Entry::step) != entries.end())
    summary_.is_ascending = 0;
  summary_.last = entries.back();
  summary_.values.include(about.values);
  ++summary_.block_count;
}

ExtentRef ExtentBuilder::finish() {
  const auto byte_count = directory_.size() + blocks_.size();
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  const auto bytes = std::make_shared_for_overwrite<char[]>(byte_count + PackedIntegers::kPadding);
  char* const end = std::ranges::copy(blocks_, std::ranges::copy(directory_, bytes.get()).out).out;
  std::fill_n(end, PackedIntegers::kPadding, '\0');
  summary_.byte_count = static_cast<std::uint32_t>(byte_count);
  summary_.checksum = crc32c(directory_);

  Extent::Place place{.bytes = bytes};
  // A smaller one may be the end of a line, which each append replaces.
  if (size() >= Block::kCapacity && overflow::is_due()) {
    if (const auto written = overflow::write({bytes.get(), byte_count}))
      place = {.segment = written->first, .offset = written->second};
  }
  return std::make_shared<const Extent>(std::exchange(summary_, {}), std::move(place));
}

}  // namespace runboard::host
