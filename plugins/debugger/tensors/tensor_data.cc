#include "tensors/tensor_data.h"

#include <algorithm>
#include <limits>

#include "bounds.h"
#include "tensors/lists.h"
#include "tensors/picture.h"

namespace runboard::debugger {
namespace {

using Entry = TensorStore::Entry;
using Entries = std::vector<Entry>;

bool is_readable(const Entry& entry) { return entry && entry->value.is_readable(); }

void check_size(double cells) {
  if (cells <= kMaxAnsweredElements) return;
  throw ValueError("the answer would have more than " + std::to_string(kMaxAnsweredElements) +
                   " elements; take a smaller slice or fewer time indices");
}

void check_size(const Entries& entries, const Slicing& slicing) {
  double cells = 0;
  for (const Entry& entry : entries) cells += is_readable(entry) ? Slice(entry->value.shape, slicing).cells() : 1;
  check_size(cells);
}

// Returns the slice's shape.
std::vector<std::size_t> append_slice(Picture& picture, const Value& value, const Slicing& slicing) {
  if (!value.is_real()) throw ValueError("a picture needs real numbers, not " + std::string(dtype_name(value.dtype)));
  const Slice slice(value.shape, slicing);
  std::vector<std::size_t> shape;
  for (const auto& axis : slice.axes()) shape.push_back(static_cast<std::size_t>(axis.size));
  if (std::ranges::count(shape, 0U) != 0) throw ValueError("an empty slice makes no picture");
  for (const auto position : slice.positions()) picture.values.push_back(static_cast<float>(value.real_at(position)));
  return shape;
}

Picture picture_of(const Value& value, const Slicing& slicing) {
  Picture picture;
  const auto shape = append_slice(picture, value, slicing);
  if (shape.size() != 2 && (shape.size() != 3 || shape.back() != 3)) {
    throw ValueError("a picture needs a slice of height x width, or height x width x 3");
  }
  picture.height = shape[0];
  picture.width = shape[1];
  picture.channels = shape.size() == 3 ? 3 : 1;
  return picture;
}

// A row for each time index, of NaN where the value is gone.
Picture picture_over_time(const Entries& entries, const Slicing& slicing) {
  const auto first = std::ranges::find_if(entries, is_readable);
  if (first == entries.end()) throw ValueError("none of these values is kept, so they make no picture");
  Picture sample;
  append_slice(sample, (*first)->value, slicing);
  Picture picture{.height = entries.size(), .width = sample.values.size()};
  check_size(static_cast<double>(picture.height) * static_cast<double>(picture.width));
  for (const Entry& entry : entries) {
    if (!is_readable(entry)) {
      picture.values.insert(picture.values.end(), picture.width, std::numeric_limits<float>::quiet_NaN());
    } else if (append_slice(picture, entry->value, slicing) != std::vector{picture.width}) {
      throw ValueError("a picture of several time indices needs slices of one dimension and one length");
    }
  }
  return picture;
}

void write_each(Json& json, const Entries& entries, const auto& write) {
  json.array([&] {
    for (const Entry& entry : entries) {
      if (is_readable(entry)) {
        write(*entry);
      } else {
        json.value(nullptr);
      }
    }
  });
}

void write_data(Json& json, const TensorStore& store, const Request& request) {
  const auto key = request.required("watch_key");
  const auto times = request.param("time_indices").value_or("");
  const auto entries = store.at(key, parse_time_indices(times.empty() ? "-1" : times));
  const auto slicing = parse_slicing(request.param("slicing").value_or(""));
  const auto mapping = request.param("mapping").value_or("");
  const bool is_list = mapping.empty() || lower_case(mapping) == "none";
  if (!is_list && mapping != "health-pill" && mapping != "image/png") {
    throw ValueError("there is no mapping " + in_quotes(mapping) + "; there are none, health-pill and image/png");
  }
  // As in TensorBoard, several time indices give lists instead of pills. tensor_pills has those.
  if (mapping == "health-pill" && entries.size() <= 1) {
    return write_each(json, entries, [&](const StoredValue& stored) {
      if (stored.stats) {
        json.value(stored.stats->items());
      } else {
        json.value(nullptr);
      }
    });
  }
  check_size(entries, slicing);
  if (mapping != "image/png") {
    write_each(json, entries,
               [&](const StoredValue& stored) { write_list(json, stored.value, Slice(stored.value.shape, slicing)); });
  } else if (entries.size() > 1) {
    json.value(picture_over_time(entries, slicing).encode());
  } else {
    write_each(json, entries,
               [&](const StoredValue& stored) { json.value(picture_of(stored.value, slicing).encode()); });
  }
}

}  // namespace

Response tensor_data(const TensorStore& store, const Request& request) {
  try {
    Json json;
    json.object([&] {
      write_data(json.key("tensor_data"), store, request);
      json.field("error", nullptr);
    });
    return json;
  } catch (const SliceError& error) {
    Json json;
    json.object([&] {
      json.field("tensor_data", nullptr).key("error").object([&] {
        json.field("type", error.type).field("message", error.what());
      });
    });
    Response response(std::move(json));
    response.code = 500;  // What TensorBoard's clients expect.
    return response;
  }
}

}  // namespace runboard::debugger
