// What a tag is called and what it holds.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>

namespace runboard::host {

enum class Kind : std::uint8_t { kScalars, kTensors };

struct Metadata {
  // What makes tracks one series, in the order in which series are listed.
  using Key = std::tuple<std::string_view, std::string_view, Kind>;

  bool operator==(const Metadata&) const = default;
  [[nodiscard]] Key key() const { return {plugin, tag, kind}; }

  std::string plugin;  // Empty if the file never said.
  std::string tag;
  Kind kind = Kind::kScalars;
  std::string plugin_content{};
  std::string display_name{};
  std::string description{};
  std::string logged_tag{};  // What its file calls it, if the job has renamed it.
  bool keeps_chart = false;  // It is drawn on the chart of that name.
  bool is_derived = false;
};

using MetadataRef = std::shared_ptr<const Metadata>;

// Gives equal metadata one address, since each file of each run repeats the same tags. Any thread may call it.
[[nodiscard]] MetadataRef intern(Metadata metadata);

}  // namespace runboard::host
