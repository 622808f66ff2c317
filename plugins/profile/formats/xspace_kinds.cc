#include "formats/xspace_kinds.h"

#include <re2/re2.h>

#include "runboard/event_writer.h"

namespace runboard::profile {
namespace {

// From "op:Type".
std::optional<Op> framework_op(const std::string& text, bool is_on_device) {
  static const RE2 form("([A-Za-z0-9.][A-Za-z0-9_./>-]*):([A-Z_][A-Za-z0-9_]*)");
  Op op{.name = "", .category = "", .is_on_device = is_on_device};
  return RE2::FullMatch(text, form, &op.name, &op.category) ? std::optional(op) : std::nullopt;
}

// Any stat may come as a number or as text.
void append_to_key(std::string& key, const Stat& stat) {
  key.push_back(static_cast<char>(stat.type));
  if (stat) key.append(wire::raw(stat.text.empty() ? stat.bits : stat.text.size())).append(stat.text);
}

}  // namespace

XSpaceKinds::XSpaceKinds(const XPlane& plane, const Programs& programs, TraceBuilder& builder)
    : plane_(&plane), programs_(&programs), builder_(&builder), is_host_(plane.name == "/host:CPU") {
  if (plane.name.starts_with("/device:GPU:")) hardware_ = Hardware::kGpu;
  if (plane.name.starts_with("/device:TPU:")) hardware_ = Hardware::kTpu;
}

const XSpaceKinds::Base& XSpaceKinds::base_of(std::uint64_t metadata_id) {
  if (const auto known = bases_.find(metadata_id); known != bases_.end()) return known->second;
  // A plane's names come after its events, so a file that is cut off lacks them.
  Base base{.id = metadata_id, .kind = {.name = "(event " + std::to_string(metadata_id) + ')'}};
  if (const auto found = plane_->events.find(metadata_id); found != plane_->events.end()) {
    const auto& [name, display_name, stats] = found->second;
    base.kind.name = display_name.empty() ? name : display_name;
    if (base.kind.name != name) base.kind.long_name = name;
    Json json;
    for (const auto& encoded : stats) {
      const Stat stat = plane_->decode(encoded);
      base.stats.add(stat);
      stat.write(json);
    }
    if (base.kind.name != name) json.field("long_name", name);
    if (!json.text().empty()) base.kind.shared_args = '{' + json.take() + '}';
  }
  builder_->spend(base.kind.bytes());
  return bases_.emplace(metadata_id, std::move(base)).first->second;
}

Index XSpaceKinds::kind_of(const Base& base, const KnownStats& stats, bool is_on_xla_ops_line, bool has_duration) {
  const bool is_kernel = hardware_ == Hardware::kGpu && stats[StatRole::kKernelDetails] && has_duration;
  key_ = wire::raw(base.id);
  key_.append(1, is_kernel ? 'k' : ' ').append(1, is_on_xla_ops_line ? 'x' : ' ');
  for (const auto role :
       {StatRole::kProgramId, StatRole::kHloOp, StatRole::kHloModule, StatRole::kHloCategory, StatRole::kFrameworkOp}) {
    append_to_key(key_, stats[role]);
  }
  if (const auto known = kinds_.find(key_); known != kinds_.end()) return known->second;

  builder_->spend(key_.size());
  Kind kind = base.kind;
  kind.is_kernel = is_kernel;
  const auto instruction =
      hardware_ == Hardware::kTpu && is_on_xla_ops_line ? kind.name : stats[StatRole::kHloOp].as_text();
  if (!instruction.empty()) kind.hlo_module = module_of(stats);
  if (kind.hlo_module != kNone) kind.hlo_instruction = instruction;
  if (const auto op = op_of(kind, stats, is_on_xla_ops_line)) kind.op = builder_->op(*op);
  return kinds_[key_] = builder_->add_kind(std::move(kind));
}

Index XSpaceKinds::module_of(const KnownStats& stats) const {
  const Stat& id = stats[StatRole::kProgramId];
  const auto found = programs_->find(id.text.empty() ? id.bits : parse_number<std::uint64_t>(id.text).value_or(0));
  if (id) return found == programs_->end() ? kNone : found->second;
  // Older tracers give only the module's name.
  const auto prefix = stats[StatRole::kHloModule].as_text() + '(';
  for (const auto& [program, module] : *programs_) {
    if (builder_->trace().hlo_modules[module].name.starts_with(prefix)) return module;
  }
  return kNone;
}

std::optional<Op> XSpaceKinds::op_of(const Kind& kind, const KnownStats& stats, bool is_on_xla_ops_line) const {
  const auto hlo_op = stats[StatRole::kHloOp].as_text();
  const Op xla_op{
      .name = stats[StatRole::kHloModule].as_text() + '/' + hlo_op, .category = "XLA", .is_on_device = !is_host_};
  if (is_host_) {
    const auto& name = kind.full_name();
    if (name.starts_with("Iterator::")) return Op{.name = name, .category = "Dataset"};
    if (auto op = framework_op(name, false)) return op;
    return !hlo_op.empty() && name == hlo_op ? std::optional(xla_op) : std::nullopt;
  }
  if (hardware_ == Hardware::kGpu)
    return hlo_op.empty() ? framework_op(stats[StatRole::kFrameworkOp].as_text(), true) : xla_op;
  if (hardware_ != Hardware::kTpu || !is_on_xla_ops_line) return std::nullopt;
  // Without its HLO, a program is known only by its id.
  const auto module = kind.hlo_module == kNone ? stats[StatRole::kProgramId].as_text()
                                               : builder_->trace().hlo_modules[kind.hlo_module].name;
  return Op{.name = module.substr(0, module.rfind('(')) + '/' + kind.name,
            .category = stats[StatRole::kHloCategory].as_text(),
            .is_on_device = true};
}

}  // namespace runboard::profile
