// One plane of an XSpace: its tables of names, where its lines lie, and the decoding of its stats.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/wire_file.h"
#include "runboard/json.h"

namespace runboard::profile {

// The stats that mean something to us.
enum class StatRole : std::uint8_t {
  kHloOp,
  kHloModule,
  kHloCategory,
  kProgramId,
  kFrameworkOp,
  kKernelDetails,
  kStepNumber,
  kAllocatorName,
  kIndexOnHost,
  kDeviceOrdinal,
  kBytesAllocated,
  kBytesReserved,
  kAllocationBytes,
  kProducerType,
  kProducerId,
  kConsumerType,
  kConsumerId,
  kCorrelationId,
  kProfileStartTime,
  kHloProto,
  kOther,
};

struct Stat {
  enum class Type : std::uint8_t { kAbsent, kReal, kUnsigned, kSigned, kText, kBytes };

  explicit operator bool() const { return type != Type::kAbsent; }
  // A number as its digits.
  [[nodiscard]] std::string as_text() const;
  [[nodiscard]] std::int64_t as_integer() const;
  // As a field, unless it is internal or binary. Throws Unreadable if `json` has grown too large.
  void write(Json& json) const;

  Type type = Type::kAbsent;
  StatRole role = StatRole::kOther;
  std::uint64_t bits = 0;
  std::string_view name{};
  std::string_view text{};
};

// The last stat of each role.
class KnownStats {
 public:
  void add(const Stat& stat);
  [[nodiscard]] const Stat& operator[](StatRole role) const;

 private:
  std::vector<Stat> stats_;
};

class XPlane {
 public:
  struct EventMetadata {
    std::string name;
    std::string display_name{};
    std::vector<std::string> stats{};  // Still encoded.
  };

  XPlane(WireFile& file, Stretch stretch, TraceBuilder& builder);

  // It points into `encoded` and into this plane. Throws wire::Malformed.
  [[nodiscard]] Stat decode(std::string_view encoded) const;

  std::string name;
  std::vector<Stretch> lines;
  std::unordered_map<std::uint64_t, EventMetadata> events;
  std::vector<std::string> stats;  // Still encoded.

 private:
  struct StatMetadata {
    std::string name;
    StatRole role{};
  };

  void add_event_metadata(std::string_view entry);
  void add_stat_metadata(std::string_view entry);

  std::unordered_map<std::uint64_t, StatMetadata> stat_metadata_;
};

}  // namespace runboard::profile
