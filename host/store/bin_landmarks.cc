#include "host/store/bin_landmarks.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

namespace runboard::host {
namespace {

std::int64_t last_step_of_bin(std::int64_t step, std::uint64_t width) {
  const auto bits = static_cast<std::uint64_t>(step);
  const auto steps_left = width - 1 - (bits - (static_cast<std::uint64_t>(bin_of_step(step, width)) * width));
  constexpr auto kHighest = std::numeric_limits<std::int64_t>::max();
  return steps_left > static_cast<std::uint64_t>(kHighest) - bits ? kHighest
                                                                  : static_cast<std::int64_t>(bits + steps_left);
}

// A whole extent, a whole block of one, or an entry.
struct Piece {
  static Piece of(const Entry& entry) {
    const double value = entry.value();
    return {.values = {.lowest = std::isfinite(value) ? value : NAN, .highest = value}, .entry = entry};
  }

  ValueRange values;
  const Extent* extent = nullptr;
  std::optional<std::size_t> block{};
  Entry entry{};
};

// Takes the extents in their order. A bin's whole extents and blocks are read only if they hold a landmark.
class LandmarkWalk {
 public:
  LandmarkWalk(std::uint64_t bin_steps, const std::function<bool(const Entry&)>& visit)
      : bin_steps_(bin_steps), visit_(&visit) {}

  // Returns whether the visitor wants more.
  bool add(const Extent& extent, std::size_t begin, std::size_t end) {
    const Extent::Summary& summary = extent.summary();
    if (begin == 0) enter_bin_of(summary.first.step);
    if (end - begin == extent.size() && summary.last.step <= last_step_) {
      pieces_.push_back({.values = summary.values, .extent = &extent});
      return is_wanted_;
    }
    ExtentReader reader(extent);
    for (const std::size_t size = summary.block_size; begin < end && is_wanted_;) {
      const auto number = begin / size;
      const auto first = number * size;
      if (begin == first && first + size <= end && !pieces_.empty() && reader.about(number).last_step <= last_step_) {
        pieces_.push_back({.values = reader.about(number).values, .extent = &extent, .block = number});
        begin += size;
      } else {
        begin = first + add_from(reader.block(number), begin - first, std::min(end - first, size));
      }
    }
    return is_wanted_;
  }

  void finish_bin() {
    while (std::ranges::any_of(pieces_, [](const Piece& piece) { return piece.extent != nullptr; })) refine();
    Landmarks landmarks;
    for (std::size_t index = 0; index < pieces_.size(); ++index) landmarks.add(index, pieces_[index].entry.value());
    landmarks.drain([&](std::uint64_t index) { is_wanted_ = is_wanted_ && (*visit_)(pieces_[index].entry); });
    pieces_.clear();
  }

 private:
  void enter_bin_of(std::int64_t step) {
    if (has_begun_ && step <= last_step_) return;
    finish_bin();
    has_begun_ = true;
    last_step_ = last_step_of_bin(step, bin_steps_);
  }

  // As many entries as lie in the bin of the first. Returns where they end.
  std::size_t add_from(const Block& block, std::size_t begin, std::size_t end) {
    enter_bin_of(block.step(begin));
    if (last_step_ != INT64_MAX) end = block.seek(last_step_ + 1, begin + 1, end);
    if (end - begin == block.size()) {
      add_landmarks_of(block);
      return end;
    }
    Landmarks landmarks;
    for (; begin < end; ++begin) landmarks.add(begin, block.value(begin));
    landmarks.drain([&](std::uint64_t index) { pieces_.push_back(Piece::of(block.at(index))); });
    return end;
  }

  void add_landmarks_of(const Block& block) {
    for (const auto index : block.landmarks()) pieces_.push_back(Piece::of(block.at(index)));
  }

  // Keeps the pieces that may hold a landmark, and splits each into smaller ones. Those are the first, the last and
  // the ones with an extreme. If a value is not finite, it may be any.
  void refine() {
    std::swap(pieces_, coarse_);
    pieces_.clear();
    std::size_t lowest = 0;
    std::size_t highest = 0;
    bool is_finite = true;
    for (std::size_t index = 0; index < coarse_.size(); ++index) {
      const ValueRange& values = coarse_[index].values;
      is_finite = is_finite && values.is_finite();
      if (values.lowest < coarse_[lowest].values.lowest) lowest = index;
      if (values.highest > coarse_[highest].values.highest) highest = index;
    }
    for (std::size_t index = 0; index < coarse_.size(); ++index) {
      const bool is_end = index == 0 || index + 1 == coarse_.size();
      if (!is_finite || is_end || index == lowest || index == highest) split(coarse_[index]);
    }
  }

  void split(const Piece& piece) {
    if (piece.extent == nullptr) return pieces_.push_back(piece);
    if (!refining_ || &refining_->extent() != piece.extent) refining_.emplace(*piece.extent);
    if (piece.block) return add_landmarks_of(refining_->block(*piece.block));
    for (std::size_t number = 0; number < piece.extent->summary().block_count; ++number)
      pieces_.push_back({.values = refining_->about(number).values, .extent = piece.extent, .block = number});
  }

  std::uint64_t bin_steps_;
  const std::function<bool(const Entry&)>* visit_;
  bool is_wanted_ = true;
  bool has_begun_ = false;
  std::int64_t last_step_ = 0;  // Of the bin.
  std::vector<Piece> pieces_;   // They hold its landmarks.
  std::vector<Piece> coarse_;
  std::optional<ExtentReader> refining_;
};

}  // namespace

void for_each_landmark(const Column& column, std::uint64_t bin_steps, const std::function<bool(const Entry&)>& visit) {
  LandmarkWalk walk(bin_steps, visit);
  column.for_each_part(
      [&](const ExtentRef& extent, std::size_t begin, std::size_t end) { return walk.add(*extent, begin, end); });
  walk.finish_bin();
}

}  // namespace runboard::host
