// Decides which events of one plane are ops and kernels, and which HLO instruction each ran.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>

#include "formats/xplane.h"
#include "trace/builder.h"

namespace runboard::profile {

// The trace's HLO modules, by their program's id.
using Programs = std::map<std::uint64_t, Index>;

class XSpaceKinds {
 public:
  // What all events with one metadata id share.
  struct Base {
    std::uint64_t id;
    Kind kind;
    KnownStats stats{};
  };

  XSpaceKinds(const XPlane& plane, const Programs& programs, TraceBuilder& builder);

  [[nodiscard]] bool is_host() const { return is_host_; }
  [[nodiscard]] Hardware hardware() const { return hardware_; }

  [[nodiscard]] const Base& base_of(std::uint64_t metadata_id);
  // `stats` are the base's and then the event's own.
  [[nodiscard]] Index kind_of(const Base& base, const KnownStats& stats, bool is_on_xla_ops_line, bool has_duration);

 private:
  [[nodiscard]] std::optional<Op> op_of(const Kind& kind, const KnownStats& stats, bool is_on_xla_ops_line) const;
  [[nodiscard]] Index module_of(const KnownStats& stats) const;

  const XPlane* plane_;
  const Programs* programs_;
  TraceBuilder* builder_;
  bool is_host_;
  Hardware hardware_ = Hardware::kHost;
  std::unordered_map<std::uint64_t, Base> bases_;
  std::string key_;
  std::unordered_map<std::string, Index> kinds_;
};

}  // namespace runboard::profile
