// A module, or the part of it around one instruction, as a graph for the kit's viewer. It never changes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hlo/module.h"
#include "hlo/timings.h"
#include "runboard/graph/hierarchy.h"

namespace runboard::profile::hlo {

struct Scope {
  bool operator==(const Scope&) const = default;

  Index centre = kNone;  // An instruction. Without one, or with a radius of 0, the scope is the whole module.
  Index radius = 0;      // In edges, either way.
};

class Excerpt {
 public:
  // Both must outlive it.
  Excerpt(const Module& module, const ModuleTimings& timings, Scope scope);

  [[nodiscard]] const graph::Hierarchy& hierarchy() const { return hierarchy_; }
  [[nodiscard]] graph::Attributes attributes_of(Index node) const;
  // The viewer's id for the first node that shows this instruction.
  [[nodiscard]] std::optional<std::string> id_of(Index instruction) const;

 private:
  const Module* module_;
  const ModuleTimings* timings_;
  std::vector<Index> instruction_of_;  // By node. A computation is drawn anew in each of its callers.
  graph::Hierarchy hierarchy_;
};

}  // namespace runboard::profile::hlo
