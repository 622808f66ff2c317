#include "host/flags/log_roots.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "host/base/startup_error.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

struct SpecEntry {
  std::string_view name;
  std::string_view path;
};

SpecEntry parse_entry(std::string_view entry) {
  const auto colon = entry.find(':');
  if (colon == std::string_view::npos || entry.starts_with('/') || entry.substr(colon).starts_with("://")) {
    return {.name = {}, .path = entry};
  }
  return {.name = entry.substr(0, colon), .path = entry.substr(colon + 1)};
}

// A URL loses its final slashes, so that names can be joined to it.
std::string root_path(std::string_view path) {
  if (!is_url(path)) return std::string(path);
  const auto start = path.find("://") + 3;
  const auto authority = path.substr(start, path.find('/', start) - start);
  const auto scheme = lower_case(path.substr(0, start));
  if (authority.empty())
    throw StartupError(ExitCode::kUnusableFlags, fmt::format("a log directory needs a name after {}", scheme));
  if (authority.find(':') != std::string_view::npos && path.find('@') != std::string_view::npos) {
    throw StartupError(
        ExitCode::kUnusableFlags,
        fmt::format("the page shows a log directory's URL, so {}... must hold no secret; put it into the environment",
                    scheme));
  }
  return scheme + std::string(path.substr(start, path.find_last_not_of('/') + 1 - start));
}

std::string plain_path(const std::string& path) {
  if (is_url(path)) return root_path(path);
  const auto plain = std::filesystem::absolute(path).lexically_normal().string();
  return plain.substr(0, plain.find_last_not_of('/') + 1);
}

std::string shortest_distinct_ending(const std::string& path, std::span<const std::string> all) {
  for (auto slash = path.rfind('/'); slash != std::string::npos && slash != 0; slash = path.rfind('/', slash - 1)) {
    const auto ending = path.substr(slash);
    if (std::ranges::count_if(all, [&](const auto& other) { return other.ends_with(ending); }) == 1)
      return ending.substr(1);
  }
  return path;
}

}  // namespace

std::vector<LogRoot> roots_of_logdirs(std::span<const std::string> paths) {
  std::vector<LogRoot> roots;
  std::vector<std::string> plain_paths;
  for (const auto& path : paths) {
    if (std::ranges::count(plain_paths, plain_path(path)) != 0) continue;
    plain_paths.push_back(plain_path(path));
    roots.push_back({.path = root_path(path)});
  }
  for (std::size_t index = 0; roots.size() > 1 && index < roots.size(); ++index) {
    roots[index].own_name = shortest_distinct_ending(plain_paths[index], plain_paths);
    roots[index].prefix = roots[index].own_name + '/';
  }
  return roots;
}

std::vector<LogRoot> roots_of_spec(std::string_view spec) {
  std::vector<LogRoot> roots;
  for (const auto entry : split(spec, ',')) {
    const auto [name, path] = parse_entry(entry);
    const auto prefix = name.empty() ? "" : std::string(name) + '/';
    roots.push_back({.path = root_path(path), .prefix = prefix, .own_name = prefix + '.'});
  }
  return roots;
}

std::string resolve_logdir_spec(std::string_view spec, const Origin& origin) {
  std::vector<std::string> entries;
  for (const auto entry : split(spec, ',')) {
    const auto [name, path] = parse_entry(trim(entry));
    if (path.empty()) throw std::invalid_argument("expected NAME:DIR,NAME:DIR, with a folder in each");
    entries.push_back(fmt::format("{}{}{}", name, name.empty() ? "" : ":", origin.resolve_path(path)));
  }
  return fmt::to_string(fmt::join(entries, ","));
}

}  // namespace runboard::host
