#include "tensor_stats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "dump_limits.h"
#include "runboard/fields.h"
#include "runboard/proto/tensor.pb.h"
#include "runboard/tensor.h"
#include "runboard/wire_shape.h"

namespace runboard::debugger_v2 {
namespace {

using wire::Field;

// The fields of a TensorProto.

// The list that holds the elements where `tensor_content` does not.
std::uint32_t list_field_of(std::int32_t dtype) {
  switch (dtype) {
    case RUNBOARD_FLOAT32:
      return proto::Tensor::kFloatValFieldNumber;
    case RUNBOARD_FLOAT64:
      return proto::Tensor::kDoubleValFieldNumber;
    case RUNBOARD_INT64:
      return 10;
    case RUNBOARD_BOOL:
      return 11;
    case RUNBOARD_FLOAT16:
    case RUNBOARD_BFLOAT16:
      return 13;
    case RUNBOARD_UINT32:
      return 16;
    case RUNBOARD_UINT64:
      return 17;
    default:
      return 7;
  }
}

std::int32_t dtype_of(std::string_view tensor) {
  return static_cast<std::int32_t>(wire::field_in(tensor, proto::Tensor::kDtypeFieldNumber).integer());
}

std::vector<double> shape_of(std::string_view tensor) {
  const auto shape = wire::shape_in(wire::field_in(tensor, proto::Tensor::kTensorShapeFieldNumber).bytes, kMaxRank);
  if (!shape) throw BadRecord("a tensor's dimensions are not within the limit of " + std::to_string(kMaxRank));
  std::vector<double> sizes;
  for (const auto size : *shape) sizes.push_back(static_cast<double>(size));
  return sizes;
}

// Visits the elements that are written out. `dtype` must be a type of real number.
void for_each_element(std::string_view tensor, std::int32_t dtype, const auto& visit) {
  const auto width = element_size(dtype);
  const auto list = list_field_of(dtype);
  const auto visit_bits = [&](std::int64_t bits) {
    visit(element_to_double(dtype, std::bit_cast<std::array<char, sizeof bits>>(bits).data()));
  };
  wire::for_each_field(tensor, [&](const Field& field) {
    if (field.number != proto::Tensor::kTensorContentFieldNumber && field.number != list) return;
    const bool is_fixed_width = field.number == proto::Tensor::kTensorContentFieldNumber ||
                                list == proto::Tensor::kFloatValFieldNumber ||
                                list == proto::Tensor::kDoubleValFieldNumber;
    if (!is_fixed_width || field.bytes.data() == nullptr) return field.for_each_integer(visit_bits);
    if (field.bytes.size() % width != 0) throw BadRecord("a tensor's bytes do not fit its type");
    for (std::size_t at = 0; at < field.bytes.size(); at += width) visit(element_to_double(dtype, &field.bytes[at]));
  });
}

class Tally {
 public:
  void add(double value, double times = 1) {
    count_ += times;
    if (std::isnan(value)) {
      non_finite_.nan += times;
    } else if (value == -HUGE_VAL) {
      non_finite_.negative_infinity += times;
    } else if (value == HUGE_VAL) {
      non_finite_.positive_infinity += times;
    } else {
      add_finite(value, times);
    }
  }

  [[nodiscard]] double count() const { return count_; }

  void report(TensorStats& stats) const {
    stats.is_finite = finite_ == count_;
    stats.non_finite = non_finite_;
    stats.signs = signs_;
    if (finite_ == 0) return;
    const double shift = sum_ / finite_;
    const double variance = std::max(0.0, (squares_ / finite_) - (shift * shift));
    stats.statistics = {.min = min_, .max = max_, .mean = origin_ + shift, .variance = variance};
  }

 private:
  void add_finite(double value, double times) {
    if (finite_ == 0) origin_ = min_ = max_ = value;
    finite_ += times;
    signs_.negative += value < 0 ? times : 0;
    signs_.zero += value == 0 ? times : 0;
    signs_.positive += value > 0 ? times : 0;
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);
    sum_ += (value - origin_) * times;
    squares_ += (value - origin_) * (value - origin_) * times;
  }

  double count_ = 0;
  double finite_ = 0;
  NonFinite non_finite_;
  Signs signs_;
  double min_ = 0;
  double max_ = 0;
  double origin_ = 0;  // The sums are taken from here, so that a large mean does not drown the variance.
  double sum_ = 0;
  double squares_ = 0;
};

TensorStats stats_of_whole(std::string_view tensor) {
  TensorStats stats;
  const auto dtype = dtype_of(tensor);
  if (dtype == 0) return stats;
  const auto shape = shape_of(tensor);
  double size = 1;
  for (const double length : shape) size *= length;
  stats.dtype = dtype;
  stats.shape = shape;
  stats.rank = static_cast<double>(shape.size());
  stats.size = size;
  if (element_size(dtype) == 0) return stats;

  Tally tally;
  double last = 0;
  for_each_element(tensor, dtype, [&](double value) {
    tally.add(last = value);
    if (stats.first_values.size() < kMaxListedValues) stats.first_values.push_back(value);
  });
  const double missing = size - tally.count();
  if (missing < 0 || !std::isfinite(size) ||
      (missing > 0 && !wire::field_in(tensor, proto::Tensor::kTensorContentFieldNumber).bytes.empty())) {
    throw BadRecord("a tensor's shape disagrees with its elements");
  }
  if (missing > 0) tally.add(last, missing);  // A short list repeats its last element.
  tally.report(stats);
  return stats;
}

std::size_t summary_length(Mode mode) {
  switch (mode) {
    case Mode::kCurtHealth:
      return 2;
    case Mode::kConciseHealth:
      return 5;
    case Mode::kFullHealth:
      return 11;
    case Mode::kShape:
      return 10;
    default:
      return 0;
  }
}

// Reads four numbers: the size, and then the three counts.
void read_counts(TensorStats& stats, const double* numbers) {
  stats.size = numbers[0];
  stats.non_finite = {.negative_infinity = numbers[1], .positive_infinity = numbers[2], .nan = numbers[3]};
  stats.is_finite = numbers[1] == 0 && numbers[2] == 0 && numbers[3] == 0;
}

}  // namespace

std::optional<std::vector<double>> summary_of(Mode mode, std::string_view tensor) {
  const auto length = summary_length(mode);
  const auto dtype = dtype_of(tensor);
  if (length == 0 || dtype == 0) return std::nullopt;
  std::vector<double> numbers;
  numbers.reserve(length);
  if (element_size(dtype) != 0) {
    for_each_element(tensor, dtype, [&](double value) {
      if (numbers.size() <= length) numbers.push_back(value);
    });
  }
  if (numbers.size() != length) {
    throw BadRecord("a " + std::string(name_of(mode)) + " summary is not " + std::to_string(length) + " numbers");
  }
  return numbers;
}

TensorStats stats_of(Mode mode, std::string_view tensor) {
  if (mode == Mode::kFullTensor) return stats_of_whole(tensor);
  TensorStats stats;
  const auto summary = summary_of(mode, tensor);
  if (!summary) return stats;
  const auto& numbers = *summary;  // The first is the tensor's id.
  if (mode == Mode::kCurtHealth) {
    stats.is_finite = numbers[1] == 0;
  } else if (mode == Mode::kConciseHealth) {
    read_counts(stats, &numbers[1]);
  } else if (mode == Mode::kFullHealth) {
    stats.dtype = numbers[2];
    stats.rank = numbers[3];
    read_counts(stats, &numbers[4]);
    stats.signs = {.negative = numbers[8], .zero = numbers[9], .positive = numbers[10]};
  } else {
    stats.dtype = numbers[1];
    stats.rank = numbers[2];
    stats.size = numbers[3];
    auto& shape = stats.shape.emplace(numbers.begin() + 4, numbers.end());
    while (!shape.empty() && static_cast<double>(shape.size()) > numbers[2]) shape.pop_back();
  }
  return stats;
}

void write_stats(Json& json, const TensorStats& stats) {
  const auto known = [&](std::string_view name, const auto& part) {
    if (part) json.field(name, *part);
  };
  json.object([&] {
    known("finite", stats.is_finite);
    known("dtype", stats.dtype);
    known("rank", stats.rank);
    known("size", stats.size);
    known("shape", stats.shape);
    if (const auto& counts = stats.non_finite) {
      json.field("nan", counts->nan).field("negativeInfinity", counts->negative_infinity);
      json.field("positiveInfinity", counts->positive_infinity);
    }
    if (const auto& signs = stats.signs) {
      json.field("negative", signs->negative).field("zero", signs->zero).field("positive", signs->positive);
    }
    if (const auto& of = stats.statistics) {
      json.field("min", of->min).field("max", of->max).field("mean", of->mean);
      if (std::isfinite(of->variance)) json.field("variance", of->variance);
    }
    if (!stats.first_values.empty()) json.field("values", stats.first_values);
  });
}

}  // namespace runboard::debugger_v2
