#include "formats/xplane.h"

#include <algorithm>
#include <array>

#include "runboard/proto/traces.pb.h"
#include "runboard/text.h"

namespace runboard::profile {
namespace {

namespace traces = proto::traces;

constexpr std::size_t kMetadataBytes = 100;  // Beside its text.

Stat::Type type_of_value(unsigned field) {
  if (field == traces::XStat::kRealFieldNumber) return Stat::Type::kReal;
  if (field == traces::XStat::kNaturalFieldNumber) return Stat::Type::kUnsigned;
  if (field == traces::XStat::kIntegerFieldNumber) return Stat::Type::kSigned;
  if (field == traces::XStat::kTextFieldNumber) return Stat::Type::kText;
  return field == traces::XStat::kBlobFieldNumber ? Stat::Type::kBytes : Stat::Type::kAbsent;
}

// In the order of StatRole.
constexpr std::array<std::string_view, static_cast<std::size_t>(StatRole::kOther)> kRoleNames{"hlo_op",
                                                                                              "hlo_module",
                                                                                              "hlo_category",
                                                                                              "program_id",
                                                                                              "tf_op",
                                                                                              "kernel_details",
                                                                                              "step_num",
                                                                                              "allocator_name",
                                                                                              "index_on_host",
                                                                                              "device_ordinal",
                                                                                              "bytes_allocated",
                                                                                              "bytes_reserved",
                                                                                              "allocation_bytes",
                                                                                              "_pt",
                                                                                              "_p",
                                                                                              "_ct",
                                                                                              "_c",
                                                                                              "correlation_id",
                                                                                              "profile_start_time",
                                                                                              "Hlo Proto"};

// A stat is decoded long after it was read, when its place in the file is no longer known.
std::string checked(std::string_view stat) {
  wire::for_each_field(stat, [](const wire::Field&) {});
  return std::string(stat);
}

}  // namespace

std::string Stat::as_text() const {
  std::string result(text);
  if (type == Type::kReal) append_number(result, std::bit_cast<double>(bits));
  if (type == Type::kUnsigned) append_number(result, bits);
  if (type == Type::kSigned) append_number(result, static_cast<std::int64_t>(bits));
  return result;
}

std::int64_t Stat::as_integer() const {
  if (type == Type::kSigned || type == Type::kUnsigned) return static_cast<std::int64_t>(bits);
  return parse_number<std::int64_t>(as_text()).value_or(0);
}

void Stat::write(Json& json) const {
  if (type == Type::kAbsent || type == Type::kBytes || name.starts_with('_')) return;
  // A browser would round a larger integer.
  constexpr std::uint64_t kExact = std::uint64_t{1} << 53U;
  const bool is_exact = bits <= kExact || (type == Type::kSigned && bits >= -kExact);
  if (json.text().size() > kMaxValueBytes) throw Unreadable(value_too_large());
  json.key(name);
  if (type == Type::kReal) {
    json.value(std::bit_cast<double>(bits));
  } else if (type == Type::kText) {
    json.value(text);
  } else {
    if (is_exact) {
      json.value(as_integer());
    } else {
      json.value(as_text());
    }
  }
}

void KnownStats::add(const Stat& stat) {
  if (stat.role == StatRole::kOther) return;
  const auto known = std::ranges::find(stats_, stat.role, &Stat::role);
  if (known == stats_.end()) {
    stats_.push_back(stat);
  } else {
    *known = stat;
  }
}

const Stat& KnownStats::operator[](StatRole role) const {
  static constexpr Stat kAbsent;
  const auto known = std::ranges::find(stats_, role, &Stat::role);
  return known == stats_.end() ? kAbsent : *known;
}

XPlane::XPlane(WireFile& file, Stretch stretch, TraceBuilder& builder) {
  builder.spend(sizeof(XPlane));
  file.for_each_field(stretch, [&](const FieldInFile& field) {
    const bool is_kept = field.number != traces::XPlane::kLinesFieldNumber && !field.content.is_cut &&
                         field.content.size <= kMaxValueBytes;
    builder.spend(kMetadataBytes + (is_kept ? field.content.size : 0));
    if (field.number == traces::XPlane::kNameFieldNumber) name = file.text(field.content);
    if (field.number == traces::XPlane::kLinesFieldNumber) lines.push_back(field.content);
    if (field.number == traces::XPlane::kEventMetadataFieldNumber)
      file.with_bytes(field.content, [this](auto entry) { add_event_metadata(entry); });
    if (field.number == traces::XPlane::kStatMetadataFieldNumber)
      file.with_bytes(field.content, [this](auto entry) { add_stat_metadata(entry); });
    if (field.number == traces::XPlane::kStatsFieldNumber)
      file.with_bytes(field.content, [this](auto stat) { stats.push_back(checked(stat)); });
  });
}

void XPlane::add_event_metadata(std::string_view entry) {
  EventMetadata& metadata = events[wire::field_in(entry, traces::Entry::kKeyFieldNumber).bits];
  wire::for_each_field(wire::field_in(entry, traces::Entry::kValueFieldNumber).bytes, [&](const wire::Field& field) {
    if (field.number == traces::XMetadata::kNameFieldNumber) metadata.name = field.bytes;
    if (field.number == traces::XMetadata::kDisplayNameFieldNumber) metadata.display_name = field.bytes;
    if (field.number == traces::XMetadata::kStatsFieldNumber) metadata.stats.push_back(checked(field.bytes));
  });
}

void XPlane::add_stat_metadata(std::string_view entry) {
  const auto stat_name =
      wire::field_in(wire::field_in(entry, traces::Entry::kValueFieldNumber).bytes, traces::XMetadata::kNameFieldNumber)
          .bytes;
  const auto role = static_cast<StatRole>(std::ranges::find(kRoleNames, stat_name) - kRoleNames.begin());
  stat_metadata_[wire::field_in(entry, traces::Entry::kKeyFieldNumber).bits] = {.name = std::string(stat_name),
                                                                                .role = role};
}

Stat XPlane::decode(std::string_view encoded) const {
  static const StatMetadata unknown{.name = "(unnamed)", .role = StatRole::kOther};
  const auto metadata_of = [this](std::uint64_t id) -> const StatMetadata& {
    const auto found = stat_metadata_.find(id);
    return found == stat_metadata_.end() ? unknown : found->second;
  };
  Stat stat;
  std::uint64_t id = 0;
  wire::for_each_field(encoded, [&](const wire::Field& field) {
    if (field.number == traces::XStat::kMetadataIdFieldNumber) id = field.bits;
    if (field.number == traces::XStat::kReferenceFieldNumber)
      stat = {.type = Stat::Type::kText, .text = metadata_of(field.bits).name};
    if (const auto type = type_of_value(field.number); type != Stat::Type::kAbsent) {
      stat = {.type = type, .bits = field.bits, .text = field.bytes};
    }
  });
  const StatMetadata& metadata = metadata_of(id);
  stat.name = metadata.name;
  stat.role = metadata.role;
  return stat;
}

}  // namespace runboard::profile
