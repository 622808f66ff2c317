// A computation graph in no framework's terms. A plugin fills one in, and Hierarchy prepares it for the kit's viewer.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runboard::graph {

using Index = std::uint32_t;
inline constexpr Index kNone = std::numeric_limits<Index>::max();

struct Input {
  Index node = kNone;
  Index output = 0;
  bool is_control = false;
};

struct Node {
  std::string name;  // Unique among the nodes of one caller. Slashes part its scopes.
  std::string op{};
  std::string device{};
  Index caller = kNone;  // For a node of a function's body, the earlier node that calls it.
  std::vector<Input> inputs{};
  std::vector<std::string> shapes{};  // Of its outputs, such as "32×?×8".
  bool is_constant = false;
  bool is_missing = false;  // Only named as another's input.
  std::int64_t micros = 0;
  std::int64_t bytes = 0;
};

struct Model {
  std::vector<Node> nodes;
  std::map<std::string, std::string> scope_labels;  // By "outer/inner/". The default is the last name.
  std::set<std::string> bookkeeping;  // Names of scopes that are not the model, such as "gradients", without a number.
  std::vector<std::string> notes;     // Whole sentences, on what was odd.
};

using Attributes = std::vector<std::pair<std::string, std::string>>;

}  // namespace runboard::graph
