// What one receiver has been told, and is still to be told. docs/alerts.md describes the file.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "survey.h"

namespace runboard::alerts {

class Ledger {
 public:
  // Throws std::runtime_error, which says what is wrong with the text.
  [[nodiscard]] static Ledger parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  // Records the events of a condition, or without one the serious findings and the ends, and returns those that are to
  // be sent. When the ledger is new, those are only the ones that have happened since `start_time`.
  [[nodiscard]] std::vector<const Event*> take_news(const Survey& survey, std::string_view condition,
                                                    double start_time);

  // Whether take_news() has changed it since this was last asked.
  [[nodiscard]] bool take_change() { return std::exchange(has_changed_, false); }

  std::vector<std::string> unsent;  // JSON objects, the oldest first.
  std::uint64_t dropped = 0;        // The alerts that found the queue full.

 private:
  // The horizon of each event at its first sight, by its place: its tag and step.
  using Records = std::map<std::string, double>;

  bool has_begun_ = false;
  bool has_changed_ = false;
  std::map<std::string, Records> told_;  // By launch and topic.
  std::set<std::string> over_;           // The launches that had ended or died at the last survey.
};

}  // namespace runboard::alerts
