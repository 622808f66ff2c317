// Logged pictures and sounds. What each is follows from its first bytes: the writer's word for it is never taken.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/detail/decoded_text.h"
#include "runboard/shaped.h"
#include "runboard/text.h"

namespace runboard {

inline constexpr std::string_view kUnknownType = "application/octet-stream";

[[nodiscard]] inline bool is_riff(std::string_view bytes, std::string_view form) {
  return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == form;
}

// SVG is safe to serve: the host sends it under a policy that runs no script.
[[nodiscard]] inline std::optional<std::string_view> image_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1A\n")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a")) return "image/gif";
  if (is_riff(bytes, "WEBP")) return "image/webp";
  if (bytes.starts_with("BM")) return "image/bmp";
  const auto head = trim(detail::without_byte_order_mark(bytes).substr(0, 1024));
  const bool is_xml = head.starts_with("<?xml") || head.starts_with("<!DOCTYPE svg") || head.starts_with("<!--");
  if (head.starts_with("<svg") || (is_xml && head.find("<svg") != std::string_view::npos)) return "image/svg+xml";
  return std::nullopt;
}

[[nodiscard]] inline std::optional<std::string_view> audio_type(std::string_view bytes) {
  if (is_riff(bytes, "WAVE")) return "audio/wav";
  if (bytes.starts_with("OggS")) return "audio/ogg";
  if (bytes.starts_with("fLaC")) return "audio/flac";
  const bool has_frame_sync =
      bytes.size() >= 2 && bytes[0] == '\xFF' && (static_cast<unsigned char>(bytes[1]) & 0xE0U) == 0xE0U;
  if (bytes.starts_with("ID3") || has_frame_sync) return "audio/mpeg";
  return std::nullopt;
}

struct BatchItem {
  std::string bytes;
  std::optional<std::string_view> type;  // Nothing if the bytes are of no known format.
  std::string label{};                   // Markdown.
};

using Batch = std::vector<BatchItem>;

// An image summary is a list of strings: the width, the height, and then each picture's file. Throws if it is not.
[[nodiscard]] inline Batch load_pictures(const Series& series, const Point& point) {
  constexpr std::size_t kSizeFields = 2;
  auto strings = Shaped{"an image summary", Shaped::Of::kStrings, {kAnySize}}.load(series, point).strings;
  if (strings.size() < kSizeFields) {
    throw std::runtime_error("an image summary begins with a width and a height, but step " +
                             std::to_string(point.step) + " has not both");
  }
  Batch batch;
  for (std::string& file : std::span(strings).subspan(kSizeFields)) {
    const auto type = image_type(file);
    batch.push_back({.bytes = std::move(file), .type = type});
  }
  return batch;
}

// An audio summary is a table of strings, with a row for each clip: its file, and its label. Throws if it is not.
[[nodiscard]] inline Batch load_clips(const Series& series, const Point& point) {
  auto strings = Shaped{"an audio summary", Shaped::Of::kStrings, {kAnySize, 2}}.load(series, point).strings;
  Batch batch;
  for (std::size_t at = 0; at < strings.size(); at += 2) {
    const auto type = audio_type(strings[at]);
    batch.push_back({.bytes = std::move(strings[at]), .type = type, .label = std::move(strings[at + 1])});
  }
  return batch;
}

}  // namespace runboard
