// What an address of the page asks to see. docs/page.md lists its keys.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/host.h"

namespace runboard::report {

struct ChartPlan {
  std::string title;
  std::vector<std::string> tags;
  std::string axis{};  // As in scalars.x.
  bool is_family = false;
  bool is_less_better = false;
};

class View {
 public:
  // A whole URL, its fragment, or the name of a saved view. Throws BadRequest.
  View(const Host& host, std::string_view given);

  [[nodiscard]] std::vector<std::string> all(std::string_view key) const;
  // Empty if it is absent.
  [[nodiscard]] std::string one(std::string_view key) const;
  [[nodiscard]] bool lists(std::string_view key, std::string_view value) const;
  [[nodiscard]] const std::string& fragment() const { return fragment_; }

  // The jobs and attempts that it draws.
  [[nodiscard]] std::vector<Attempt> attempts(const Host& host, const Snapshot& snapshot) const;
  // The pinned ones first, then those that the user made, and then the rest of the tab's `cards`.
  [[nodiscard]] std::vector<ChartPlan> charts(const std::vector<ChartPlan>& cards) const;

 private:
  std::string fragment_;
  std::multimap<std::string, std::string, std::less<>> values_;
};

}  // namespace runboard::report
