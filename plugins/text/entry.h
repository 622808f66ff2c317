// One step's text: a string, a list of them or a table.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runboard/data.h"

namespace runboard::text {

enum class Style : std::uint8_t { kMarkdown, kPlain };

class Entry {
 public:
  // Throws if the point holds no strings.
  Entry(const Series& series, const Point& point);

  // PyTorch logs its one string as a list, which the page does not set as a table.
  [[nodiscard]] bool is_one_string() const { return cells_.size() == 1; }

  // Safe for a page. A list or a table is an HTML table.
  [[nodiscard]] std::string html(Style style) const;
  [[nodiscard]] std::string first_cell_html() const;

  // Every character as it was logged, with tabs between columns and line breaks between rows.
  [[nodiscard]] std::string raw() const;

 private:
  std::vector<std::string> cells_;
  std::size_t rank_ = 0;
  std::size_t columns_ = 1;
};

}  // namespace runboard::text
