#include "tensorboard/download.h"

#include <algorithm>

#include "runboard/csv.h"

namespace runboard::hparams {
namespace {

using Cells = std::vector<std::optional<Value>>;

// The first row has the headings.
std::vector<Cells> rows_of(const SessionGroups& groups, std::span<const json::Value> visible) {
  std::vector<Cells> rows(groups.slice.size() + 1);
  std::size_t column = 0;
  const auto add_column = [&](const std::string& title, const std::string& name, const auto& cell_of) {
    const auto index = column++;
    if (index < visible.size() && visible[index].IsFalse()) return;
    rows.front().emplace_back(title.empty() ? name : title);
    for (std::size_t row = 1; row < rows.size(); ++row) rows[row].push_back(cell_of(groups.slice[row - 1]));
  };
  for (const HparamInfo& info : groups.experiment.hparams) {
    add_column(info.display_name, info.name,
               [&](const SessionGroup& group) { return value_in(group.hparams(), info.name); });
  }
  for (std::size_t index = 0; const MetricInfo& info : groups.experiment.metrics) {
    add_column(info.display_name, info.name.tag, [&](const SessionGroup& group) {
      const auto& point = group.metrics[index];
      return point ? std::optional<Value>(point->value) : std::nullopt;
    });
    ++index;
  }
  return rows;
}

Json as_json(std::span<const Cells> rows) {
  Json json;
  const auto write_row = [&](const Cells& cells) {
    json.array([&] {
      for (const auto& cell : cells) {
        if (cell) {
          write_value(json, *cell);
        } else {
          json.value(nullptr);
        }
      }
    });
  };
  return json.object([&] {
    json.key("header");
    write_row(rows.front());
    json.key("rows").array([&] { std::ranges::for_each(rows.subspan(1), write_row); });
  });
}

std::string as_csv(std::span<const Cells> rows) {
  std::string text;
  for (const Cells& cells : rows) {
    for (const auto& cell : cells) {
      if (&cell != cells.data()) text += ',';
      if (!cell) continue;
      const auto* number = std::get_if<double>(&*cell);
      if (number != nullptr) {
        append_csv_number(text, *number);
      } else {
        append_csv_text(text, text_of(*cell));
      }
    }
    text += "\r\n";
  }
  return text;
}

std::string latex_text(std::string_view plain) {
  static const std::map<char, std::string_view> named{{'\\', "\\textbackslash{}"},  {'~', "\\textasciitilde{}"},
                                                      {'^', "\\textasciicircum{}"}, {'<', "\\textless{}"},
                                                      {'>', "\\textgreater{}"},     {'\n', " "}};
  std::string text;
  for (const char letter : plain) {
    if (std::string_view("#$%&_{}").find(letter) != std::string_view::npos) text += '\\';
    text += named.contains(letter) ? named.at(letter) : std::string_view(&letter, 1);
  }
  return text;
}

std::string as_latex(std::span<const Cells> rows) {
  std::string text = "\\begin{table}[tbp]\n\\begin{tabular}{" + std::string(rows.front().size(), 'l') + "}\n";
  for (const Cells& cells : rows) {
    for (const auto& cell : cells)
      text += (&cell == cells.data() ? "" : " & ") + (cell ? latex_text(text_of(*cell)) : "-");
    text += &cells == rows.data() ? " \\\\ \\hline\n" : " \\\\\n";
  }
  return text + "\\hline\n\\end{tabular}\n\\end{table}\n";
}

}  // namespace

Response download(const SessionGroups& groups, std::string_view format, const json::Value& visible) {
  const auto rows = rows_of(groups, json::items(visible));
  if (format == "json") return as_json(rows);
  if (format == "csv") return {kCsvType, as_csv(rows)};
  if (format == "latex") return {"application/x-latex", as_latex(rows)};
  throw BadRequest("the format must be csv, json or latex, not " + in_quotes(format));
}

}  // namespace runboard::hparams
