#include "family.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <span>

#include "runboard/scalar_routes.h"

namespace runboard::scalars {
namespace {

constexpr std::uint32_t kMostColumns = 2048;
constexpr std::uint32_t kMostRows = 1024;

struct FamilyMember {
  std::uint64_t number;
  Series series;
};

std::vector<FamilyMember> members_of(const Snapshot& snapshot, const Request& request) {
  const auto prefix = request.required("prefix");
  const auto suffix = request.required("suffix");
  std::vector<FamilyMember> members;
  for (const Series& series :
       snapshot.series({.plugin = kScalarType, .run = request.required("run"), .each_attempt = true})) {
    const auto tag = series.tag();
    if (tag.size() <= prefix.size() + suffix.size() || !tag.starts_with(prefix) || !tag.ends_with(suffix)) continue;
    const auto number =
        parse_number<std::uint64_t>(tag.substr(prefix.size(), tag.size() - prefix.size() - suffix.size()));
    if (number && series.size() > 0) members.push_back({*number, series});
  }
  std::ranges::stable_sort(members, {}, &FamilyMember::number);
  return members;
}

// Bins of one width for all members, aligned at 0 as the store's are.
class Columns {
 public:
  Columns(std::span<const FamilyMember> members, const Request& request) {
    for (const auto& [number, series] : members) {
      first_ = std::min(first_, series.at(0).step);
      last_ = std::max(last_, series.at(series.size() - 1).step);
    }
    first_ = std::max(first_, request.number<std::int64_t>("from").value_or(INT64_MIN));
    last_ = std::max(first_, std::min(last_, request.number<std::int64_t>("to").value_or(INT64_MAX)));
    const auto span = static_cast<std::uint64_t>(last_) - static_cast<std::uint64_t>(first_);
    const auto steps_per_column = span / request.number_between<std::uint32_t>("width", 1, kMostColumns);
    shift_ = std::min(64 - std::countl_zero(steps_per_column), 62);
  }

  [[nodiscard]] std::int64_t start_of(std::int64_t step) const { return (step >> shift_) << shift_; }
  [[nodiscard]] std::uint64_t width() const { return std::uint64_t{1} << shift_; }

  [[nodiscard]] Selection landmarks_of(const Series& series) const {
    const auto first = series.seek(first_);
    const auto end = last_ == INT64_MAX ? series.size() : series.seek(last_ + 1);
    return {.first = first, .count = end - first, .bucket_steps = width()};
  }

 private:
  std::int64_t first_ = INT64_MAX;
  std::int64_t last_ = INT64_MIN;
  int shift_ = 0;
};

// What is not finite counts most. Ratios come next, so that a gradient that vanishes shows like one that explodes.
auto oddness_of(double value, double usual) {
  const double size = std::abs(value) + std::abs(usual);
  if (!std::isfinite(value)) return std::pair(2.0, 0.0);
  return std::pair(size > 0 ? std::abs(value - usual) / size : 0, std::abs(value));
}

double median_of(std::span<const std::pair<Point, std::uint64_t>> points) {
  std::vector<double> values;
  for (const auto& [point, number] : points) {
    if (std::isfinite(point.value)) values.push_back(point.value);
  }
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::ranges::nth_element(values, middle);
  return values.empty() ? 0 : *middle;
}

void write_value(Json& json, double value) {
  if (static_cast<double>(static_cast<float>(value)) == value) {
    json.value(static_cast<float>(value));
  } else {
    json.value(value);
  }
}

void write_line(Json& json, const FamilyMember& member, const Columns& columns) {
  const auto points = member.series.points(columns.landmarks_of(member.series));
  json.field("tag", member.series.tag()).field("number", member.number).key("steps").array([&] {
    for (const Point& point : points) json.value(point.step);
  });
  json.key("values").array([&] {
    for (const Point& point : points) write_value(json, point.value);
  });
}

// One row of the heat map, for neighbouring members. A cell is [first step, value, its step, its member's number].
void write_heat_row(Json& json, std::span<const FamilyMember> members, const Columns& columns) {
  std::vector<std::pair<Point, std::uint64_t>> points;
  for (const FamilyMember& member : members) {
    member.series.for_each(columns.landmarks_of(member.series),
                           [&](const Point& point) { points.emplace_back(point, member.number); });
  }
  const double usual = median_of(points);
  std::map<std::int64_t, std::pair<Point, std::uint64_t>> cells;
  for (const auto& each : points) {
    auto& cell = cells.try_emplace(columns.start_of(each.first.step), each).first->second;
    if (oddness_of(each.first.value, usual) > oddness_of(cell.first.value, usual)) cell = each;
  }
  json.field("first", members.front().number).field("last", members.back().number).key("cells").array([&] {
    for (const auto& cell : cells) {
      json.array([&] {
        write_value(json.value(cell.first), cell.second.first.value);
        json.value(cell.second.first.step).value(cell.second.second);
      });
    }
  });
}

}  // namespace

Json answer_family(const Snapshot& snapshot, const Request& request) {
  const auto members = members_of(snapshot, request);
  const Columns columns(members, request);
  Json json;
  return json.object([&] {
    json.field("members", members.size()).field("bucket_steps", columns.width());
    if (!request.param("rows")) {
      json.key("lines").array([&] {
        for (const FamilyMember& member : members) json.object([&] { write_line(json, member, columns); });
      });
      return;
    }
    const std::size_t most_rows = request.number_between<std::uint32_t>("rows", 1, kMostRows);
    const auto per_row = (members.size() + most_rows - 1) / most_rows;
    json.key("rows").array([&] {
      for (std::size_t first = 0; first < members.size(); first += per_row) {
        const auto some = std::span(members).subspan(first, std::min(per_row, members.size() - first));
        json.object([&] { write_heat_row(json, some, columns); });
      }
    });
  });
}

}  // namespace runboard::scalars
