#include "tensors/slicing.h"

#include <algorithm>
#include <ranges>

#include "runboard/http.h"
#include "runboard/text.h"

namespace runboard::debugger {
namespace {

// Unlike split(), it keeps the empty parts.
std::vector<std::string_view> parts_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(trim(text.substr(0, end)));
    text.remove_prefix(end + 1);
  }
  parts.push_back(trim(text));
  return parts;
}

std::optional<std::int64_t> parse_bound(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto digits = text.substr(text.front() == '-' || text.front() == '+' ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    throw ValueError(in_quotes(text) + " is not a whole number");
  }
  // Beyond any size, all numbers mean the same, and sums of them cannot overflow.
  constexpr std::int64_t kHuge = std::int64_t{1} << 61U;
  const auto magnitude = std::min(parse_number<std::int64_t>(digits).value_or(kHuge), kHuge);
  return text.front() == '-' ? -magnitude : magnitude;
}

SliceItem parse_item(std::string_view text) {
  const auto parts = parts_of(text, ':');
  if (text.empty() || parts.size() > 3) throw ValueError(in_quotes(text) + " is neither an index nor start:stop:step");
  if (parts.size() == 1) return {.is_index = true, .start = parse_bound(text)};
  const auto step = parts.size() == 3 ? parse_bound(parts[2]).value_or(1) : 1;
  if (step == 0) throw ValueError("a slice's step cannot be 0");
  return {.start = parse_bound(parts[0]), .stop = parse_bound(parts[1]), .step = step};
}

struct Range {
  std::int64_t start;
  std::int64_t size;
};

Range resolve(const SliceItem& item, std::int64_t length) {
  if (item.is_index) {
    const auto index = item.start.value_or(0);
    if (index < -length || index >= length) {
      throw IndexError("index " + std::to_string(index) + " is out of range for a size of " + std::to_string(length));
    }
    return {.start = index < 0 ? index + length : index, .size = 1};
  }
  const bool is_forward = item.step > 0;
  const std::int64_t low = is_forward ? 0 : -1;
  const std::int64_t high = is_forward ? length : length - 1;
  const auto place = [&](std::int64_t bound) { return std::clamp(bound < 0 ? bound + length : bound, low, high); };
  const auto start = item.start ? place(*item.start) : (is_forward ? low : high);
  const auto stop = item.stop ? place(*item.stop) : (is_forward ? high : low);
  const auto distance = is_forward ? stop - start : start - stop;
  return {.start = start, .size = distance <= 0 ? 0 : ((distance - 1) / std::abs(item.step)) + 1};
}

}  // namespace

Slicing parse_slicing(std::string_view text) {
  text = trim(text);
  if (text.empty()) return {};
  if (!text.starts_with('[') || !text.ends_with(']')) throw ValueError("a slicing is in brackets, such as [0, :, ::2]");
  Slicing slicing;
  for (const auto item : parts_of(text.substr(1, text.size() - 2), ',')) slicing.push_back(parse_item(item));
  return slicing;
}

SliceItem parse_time_indices(std::string_view text) {
  text = trim(text);
  const auto slicing = parse_slicing(text.starts_with('[') ? std::string(text) : '[' + std::string(text) + ']');
  if (slicing.size() != 1) throw ValueError("time indices are one index or one range, such as -1 or 10:");
  return slicing.front();
}

Slice::Slice(const Shape& shape, const Slicing& slicing) {
  if (slicing.size() > shape.size()) {
    throw IndexError("the slicing has " + std::to_string(slicing.size()) + " items, but the tensor has only " +
                     std::to_string(shape.size()) + " dimensions");
  }
  // An empty tensor has no positions, and its other sizes may be too large to multiply.
  std::int64_t stride = std::ranges::count(shape, 0) == 0 ? 1 : 0;
  for (auto axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    const SliceItem item = axis < slicing.size() ? slicing[axis] : SliceItem();
    const Range range = resolve(item, shape[axis]);
    first_ += range.start * stride;
    if (!item.is_index) axes_.push_back({.size = range.size, .stride = range.size > 1 ? item.step * stride : 0});
  }
  std::ranges::reverse(axes_);
}

double Slice::cells() const {
  double product = 1;
  for (const Axis& axis : axes_) {
    if (axis.size == 0) break;
    product *= static_cast<double>(axis.size);
  }
  return product;
}

std::vector<std::size_t> Slice::positions() const {
  std::vector<std::size_t> positions{static_cast<std::size_t>(first_)};
  for (const Axis& axis : axes_) {
    std::vector<std::size_t> finer;
    finer.reserve(positions.size() * static_cast<std::size_t>(axis.size));
    for (const auto outer : positions) {
      for (std::int64_t index = 0; index < axis.size; ++index) {
        finer.push_back(outer + static_cast<std::size_t>(index * axis.stride));
      }
    }
    positions = std::move(finer);
  }
  return positions;
}

}  // namespace runboard::debugger
