// YAML is read as plain maps, lists and texts. Its tags, such as !!python/object, are passed over and build nothing.
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "settings/settings_text.h"

namespace runboard::hparams {
namespace {

// Aliases can make a small file stand for billions of nodes, or for a loop.
constexpr std::size_t kMaxYamlNodes = 100'000;
constexpr std::size_t kMaxYamlTextBytes = std::size_t{16} << 20U;
constexpr int kMaxYamlDepth = 16;

class YamlFlattener {
 public:
  explicit YamlFlattener(Values& values) : values_(&values) {}

  // NOLINTBEGIN(misc-no-recursion): bounded by kMaxYamlDepth.
  void add(const YAML::Node& node, const std::string& name, int depth) {
    spend(name.size());
    if (depth > kMaxYamlDepth) return;
    if (node.IsMap()) return add_map(node, name, depth);
    if (!node.IsSequence()) return put_setting(*values_, name, value_of(node));
    if (std::any_of(node.begin(), node.end(),
                    [](const YAML::Node& item) { return item.IsMap() || item.IsSequence(); })) {
      for (std::size_t index = 0; const auto& item : node) add(item, below(name, std::to_string(index++)), depth + 1);
      return;
    }
    std::string text;
    for (const auto& item : node) text += (text.empty() ? "" : ", ") + text_of(value_of(item));
    put_setting(*values_, name, '[' + text + ']');
  }

 private:
  // What "<<" merges in comes first, so that the map's own keys win.
  void add_map(const YAML::Node& map, const std::string& name, int depth) {
    for (const auto& entry : map) {
      if (entry.first.Scalar() != "<<") continue;
      if (!entry.second.IsSequence()) add(entry.second, name, depth + 1);
      for (auto index = entry.second.IsSequence() ? entry.second.size() : 0; index-- > 0;)
        add(entry.second[index], name, depth + 1);
    }
    for (const auto& entry : map) {
      if (entry.first.Scalar() != "<<") add(entry.second, below(name, entry.first.Scalar()), depth + 1);
    }
  }
  // NOLINTEND(misc-no-recursion)

  static std::string below(const std::string& name, const std::string& key) {
    return name.empty() ? key : name + '.' + key;
  }

  Value value_of(const YAML::Node& node) {
    spend(node.Scalar().size());
    if (node.IsNull()) return std::string("None");
    constexpr std::string_view kPythonName = "tag:yaml.org,2002:python/name:";
    if (node.Tag().starts_with(kPythonName)) return node.Tag().substr(kPythonName.size());
    const bool is_quoted = node.Tag() == "!";
    return is_quoted ? Value(node.Scalar()) : value_of_plain_text(node.Scalar());
  }

  void spend(std::size_t bytes) {
    bytes_ += bytes;
    ++nodes_;
    if (nodes_ > kMaxYamlNodes || bytes_ > kMaxYamlTextBytes) {
      throw BadSettings("with its aliases it is larger than the limit of 100,000 values or 16 MiB");
    }
  }

  Values* values_;
  std::size_t nodes_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

void read_yaml_settings(std::string_view text, Values& values) {
  try {
    const YAML::Node root = YAML::Load(std::string(text));
    if (root.IsMap()) YamlFlattener(values).add(root, "", 0);
  } catch (const YAML::Exception& fault) {
    // The library's words may quote the file.
    throw BadSettings("line " + std::to_string(fault.mark.line + 1) + ": " + fault.msg.substr(0, fault.msg.find(':')));
  }
}

}  // namespace runboard::hparams
