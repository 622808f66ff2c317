#include "host/store/bucket_landmarks.h"

#include <limits>
#include <optional>
#include <vector>

namespace runboard::host {
namespace {

std::int64_t last_step_of_bucket(std::int64_t step, std::uint64_t width) {
  const auto bits = static_cast<std::uint64_t>(step);
  const auto steps_left = width - 1 - (bits - (static_cast<std::uint64_t>(bucket_of_step(step, width)) * width));
  constexpr auto kHighest = std::numeric_limits<std::int64_t>::max();
  return steps_left > static_cast<std::uint64_t>(kHighest) - bits ? kHighest
                                                                  : static_cast<std::int64_t>(bits + steps_left);
}

// Of `count` neighbours, calls `visit(index)` for those that hold the landmarks of all: the first and the last, and
// those with the extremes. If a value is not finite, that is any of them.
void for_each_telling(std::size_t count, const auto& values_of, const auto& visit) {
  std::size_t lowest = 0;
  std::size_t highest = 0;
  bool is_finite = true;
  for (std::size_t index = 0; index < count; ++index) {
    is_finite = is_finite && values_of(index).is_finite();
    if (values_of(index).lowest < values_of(lowest).lowest) lowest = index;
    if (values_of(index).highest > values_of(highest).highest) highest = index;
  }
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_finite || index == 0 || index == lowest || index == highest || index + 1 == count) visit(index);
  }
}

// Takes the extents in their order. A bucket's whole extents and blocks are read only if they hold a landmark.
class LandmarkWalk {
 public:
  LandmarkWalk(std::uint64_t bucket_steps, const std::function<bool(const Entry&)>& visit)
      : bucket_steps_(bucket_steps), visit_(&visit) {}

  // Returns whether the visitor wants more.
  bool add(const Extent& extent, std::size_t begin, std::size_t end) {
    const bool is_whole = end - begin == extent.size();
    if (is_whole) enter_bucket_of(extent.summary().first.step);
    if (is_whole && extent.summary().last.step <= last_step_) {
      whole_extents_.push_back(&extent);
      return is_wanted_;
    }
    add_whole_extents();
    ExtentReader reader(extent);
    const std::size_t size = extent.summary().block_size;
    while (begin < end && is_wanted_) {
      enter_bucket_of(reader.block(begin / size).step(begin % size));
      // Whole blocks, as far as they lie in the bucket.
      auto last = begin / size;
      while (begin % size == 0 && (last + 1) * size <= end && reader.about(last).last_step <= last_step_) ++last;
      if (last > begin / size) {
        add_whole_blocks(reader, begin / size, last);
        begin = last * size;
      } else {
        begin = (last * size) + add_from(reader.block(last), begin % size, std::min(end - (last * size), size));
      }
    }
    return is_wanted_;
  }

  void finish_bucket() {
    add_whole_extents();
    Landmarks landmarks;
    for (std::size_t index = 0; index < candidates_.size(); ++index) landmarks.add(index, candidates_[index].value());
    landmarks.drain([&](std::uint64_t index) { is_wanted_ = is_wanted_ && (*visit_)(candidates_[index]); });
    candidates_.clear();
  }

 private:
  void enter_bucket_of(std::int64_t step) {
    if (has_begun_ && step <= last_step_) return;
    finish_bucket();
    has_begun_ = true;
    last_step_ = last_step_of_bucket(step, bucket_steps_);
  }

  // As many entries as lie in the bucket, and at least one. Returns where they end.
  std::size_t add_from(const Block& block, std::size_t begin, std::size_t end) {
    if (last_step_ != INT64_MAX) end = block.seek(last_step_ + 1, begin + 1, end);
    Landmarks landmarks;
    for (; begin < end; ++begin) landmarks.add(begin, block.value(begin));
    landmarks.drain([&](std::uint64_t index) { candidates_.push_back(block.at(index)); });
    return end;
  }

  void add_whole_blocks(ExtentReader& reader, std::size_t first, std::size_t last) {
    for_each_telling(
        last - first, [&](std::size_t index) { return reader.about(first + index).values; },
        [&](std::size_t index) {
          const Block& block = reader.block(first + index);
          for (const auto landmark : block.landmarks()) candidates_.push_back(block.at(landmark));
        });
  }

  void add_whole_extents() {
    for_each_telling(
        whole_extents_.size(), [&](std::size_t index) { return whole_extents_[index]->summary().values; },
        [&](std::size_t index) {
          ExtentReader reader(*whole_extents_[index]);
          add_whole_blocks(reader, 0, reader.extent().summary().block_count);
        });
    whole_extents_.clear();
  }

  std::uint64_t bucket_steps_;
  const std::function<bool(const Entry&)>* visit_;
  bool is_wanted_ = true;
  bool has_begun_ = false;
  std::int64_t last_step_ = 0;                // Of the bucket.
  std::vector<Entry> candidates_;             // The bucket's landmarks are among them,
  std::vector<const Extent*> whole_extents_;  // or in these, which follow them.
};

}  // namespace

void for_each_landmark(const Column& column, std::uint64_t bucket_steps,
                       const std::function<bool(const Entry&)>& visit) {
  LandmarkWalk walk(bucket_steps, visit);
  column.for_each_part(
      [&](const ExtentRef& extent, std::size_t begin, std::size_t end) { return walk.add(*extent, begin, end); });
  walk.finish_bucket();
}

}  // namespace runboard::host
