// Logs summaries from a C++ program, in event files that runboard and TensorBoard read. Needs no library.
//
//   runboard::EventWriter writer("logs/run1");
//   writer.add_scalar({.tag = "loss", .display_name = "Loss", .description = "In *nats*."}, step, loss);
#pragma once

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "runboard/abi.h"
#include "runboard/detail/environment.h"
#include "runboard/tensor.h"
#include "runboard/wire.h"

namespace runboard {

// Names a series. All but the tag is optional, and is written with its first point.
struct SummaryInfo {
  std::string_view tag;
  std::string_view display_name{};
  std::string_view description{};  // Markdown.
  std::string_view plugin_content{};
};

// Use it from one thread at a time. Every method throws std::system_error if the file cannot be written.
class EventWriter {
 public:
  // Seconds since 1970.
  [[nodiscard]] static double now() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  }

  // Makes the run's directory, and a new event file in it.
  explicit EventWriter(const std::filesystem::path& run_directory, double wall_time = now())
      : path_(run_directory / file_name(wall_time)) {
    std::filesystem::create_directories(run_directory);
    file_.open(path_, std::ios::binary | std::ios::app);
    write(wire::double_field(kEventWallTime, wall_time) + wire::bytes_field(kEventFileVersion, "brain.Event:2"));
    flush();
  }

  // Stores a float32, the one type that TensorBoard's default loader shows.
  void add_scalar(const SummaryInfo& info, std::int64_t step, double value, double wall_time = now()) {
    const Tensor tensor{
        .dtype = RUNBOARD_FLOAT32, .shape = {}, .bytes = wire::raw(static_cast<float>(value)), .strings = {}};
    add_tensor("scalars", info, step, tensor, wall_time);
  }

  // Logs a tensor for the plugin that shows summaries of this name.
  void add_tensor(std::string_view plugin, const SummaryInfo& info, std::int64_t step, const Tensor& tensor,
                  double wall_time = now()) {
    const auto value = wire::bytes_field(kValueTag, info.tag) + wire::bytes_field(kValueTensor, encode(tensor)) +
                       wire::bytes_field(kValueMetadata, metadata(plugin, info));
    write(wire::double_field(kEventWallTime, wall_time) + wire::integer_field(kEventStep, step) +
          wire::bytes_field(kEventSummary, wire::bytes_field(kSummaryValue, value)));
  }

  // Points reach the file, and so the page, when the buffer is full, on flush(), and when the writer is destroyed.
  void flush() {
    file_.flush();
    check();
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  // As in event.proto and tensor.proto. This header must do without generated code.
  static constexpr unsigned kEventWallTime = 1, kEventStep = 2, kEventFileVersion = 3, kEventSummary = 5;
  static constexpr unsigned kSummaryValue = 1, kValueTag = 1, kValueTensor = 8, kValueMetadata = 9;
  static constexpr unsigned kMetadataPlugin = 1, kMetadataDisplayName = 2, kMetadataDescription = 3;
  static constexpr unsigned kPluginName = 1, kPluginContent = 2;
  static constexpr unsigned kTensorDtype = 1, kTensorShape = 2, kTensorContent = 4, kTensorStrings = 8;
  static constexpr unsigned kShapeDimension = 2, kDimensionSize = 1;

  static std::string file_name(double wall_time) {
    static std::atomic<int> files_made;
    // Files count in name order, so the serial number is padded.
    const auto serial = std::to_string(1'000'000 + files_made++).substr(1);
    return "events.out.tfevents." + std::to_string(static_cast<std::int64_t>(wall_time)) + '.' + machine_name() + '.' +
           std::to_string(::getpid()) + '.' + serial;
  }

  static std::string encode(const Tensor& tensor) {
    std::string shape;
    for (const auto size : tensor.shape) {
      shape += wire::bytes_field(kShapeDimension, wire::integer_field(kDimensionSize, size));
    }
    auto bytes = wire::integer_field(kTensorDtype, tensor.dtype) + wire::bytes_field(kTensorShape, shape);
    if (!tensor.bytes.empty()) bytes += wire::bytes_field(kTensorContent, tensor.bytes);
    for (const auto& text : tensor.strings) bytes += wire::bytes_field(kTensorStrings, text);
    return bytes;
  }

  // Every value names its plugin, so that damage to one record costs no other.
  std::string metadata(std::string_view plugin, const SummaryInfo& info) {
    const auto name = wire::bytes_field(kPluginName, plugin);
    const bool is_new = described_.emplace(plugin, info.tag).second;
    if (!is_new) return wire::bytes_field(kMetadataPlugin, name);
    return wire::bytes_field(kMetadataPlugin, name + wire::bytes_field(kPluginContent, info.plugin_content)) +
           wire::bytes_field(kMetadataDisplayName, info.display_name) +
           wire::bytes_field(kMetadataDescription, info.description);
  }

  void write(std::string_view event) {
    file_ << wire::record(event);
    check();
  }

  void check() const {
    if (!file_) throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }

  std::filesystem::path path_;
  std::ofstream file_;
  std::set<std::pair<std::string, std::string>> described_;
};

}  // namespace runboard
