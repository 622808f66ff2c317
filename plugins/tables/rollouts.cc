#include "rollouts.h"

#include <algorithm>
#include <array>

#include "runboard/detail/decoded_text.h"
#include "runboard/detail/json_table.h"

namespace runboard::tables {
namespace {

constexpr std::size_t kReadBytes = std::size_t{1} << 20U;
constexpr std::uint64_t kMaxStepBytes = std::uint64_t{256} << 20U;

std::string_view stem_of(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  return name.substr(0, name.rfind('.'));
}

std::string_view folder_of(std::string_view path) { return stem_of(path.substr(0, path.rfind('/'))); }

bool has_sample(const json::Value& row) {
  constexpr std::array<std::string_view, 14> kWords{"prompt",    "prompts",    "completion", "completions", "response",
                                                    "responses", "generation", "input",      "output",      "question",
                                                    "answer",    "prediction", "trajectory", "messages"};
  return std::any_of(row.MemberBegin(), row.MemberEnd(), [&](const auto& each) {
    const bool is_text =
        each.value.IsString() || (each.value.IsArray() && !each.value.Empty() && !each.value[0].IsNumber());
    return is_text && std::ranges::count(kWords, lower_case(json::text(each.name))) != 0;
  });
}

// Gathers rows whose keys need not be the same.
class SampleTable {
 public:
  void add(const json::Value& row, const StepNames& steps) {
    auto& cells = rows_.emplace_back();
    for (const auto& each : row.GetObject()) {
      const auto name = json::text(each.name);
      if (steps.rank_of(name) && each.value.IsNumber()) continue;
      const auto column = static_cast<std::size_t>(std::ranges::find(headings_, name) - headings_.begin());
      if (column == headings_.size()) headings_.emplace_back(name);
      cells.resize(headings_.size());
      cells[column] = detail::cell_text(each.value);
    }
    if (rows_.size() * headings_.size() > detail::kMaxTableCells)
      throw std::runtime_error("the table has more than a million cells");
  }

  [[nodiscard]] Tensor finish() && {
    if (headings_.empty()) throw std::runtime_error("the file has changed since it was read");
    std::vector<std::string> all = headings_;
    for (auto& cells : rows_) {
      cells.resize(headings_.size());
      std::ranges::move(cells, std::back_inserter(all));
    }
    return detail::table_of(std::move(all), headings_.size());
  }

 private:
  std::vector<std::string> headings_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace

bool is_named_like_rollouts(std::string_view name) {
  static constexpr std::array<std::string_view, 7> kWords{"rollout",     "rollouts", "completions", "generations",
                                                          "predictions", "samples",  "trajectories"};
  return has_word(name, kWords);
}

bool is_one_step_of_rollouts(std::string_view path) {
  return parse_number<std::int64_t>(stem_of(path)) && is_named_like_rollouts(folder_of(path));
}

std::string tag_of_rollouts(std::string_view path) {
  return std::string(is_one_step_of_rollouts(path) ? folder_of(path) : stem_of(path));
}

std::optional<std::int64_t> step_of_sample(const json::Value& row, const StepNames& steps, std::string_view path) {
  if (!row.IsObject() || !has_sample(row)) return std::nullopt;
  if (is_one_step_of_rollouts(path)) return parse_number<std::int64_t>(stem_of(path));
  const auto rank = [&](const auto& each) { return steps.rank_of(json::text(each.name)).value_or(SIZE_MAX); };
  const auto best = std::min_element(row.MemberBegin(), row.MemberEnd(),
                                     [&](const auto& one, const auto& other) { return rank(one) < rank(other); });
  return rank(*best) != SIZE_MAX ? json::whole(best->value) : std::nullopt;
}

Tensor load_rollouts(const Path& path, const runboard_point& point, const StepNames& steps) {
  const File file(path);
  SampleTable table;
  std::string unread;
  detail::TextDecoder decoder;
  if (const auto mark = file.read(0, 2); detail::has_utf16_mark(mark)) decoder.append_to(unread, mark);
  for (auto offset = point.item; offset - point.item < kMaxStepBytes; offset += kReadBytes) {
    const auto more = file.read(offset, kReadBytes);
    const bool is_last = more.size() < kReadBytes;
    decoder.append_to(unread, more);
    const auto whole = is_last ? unread.size() : unread.rfind('\n') + 1;
    for (const auto line : split(std::string_view(unread).substr(0, whole), '\n')) {
      const auto row = json::parse(line);
      const auto step = step_of_sample(row, steps, path.text());
      if (step && step != point.step) return std::move(table).finish();
      if (step) table.add(row, steps);
    }
    if (is_last) return std::move(table).finish();
    unread.erase(0, whole);
  }
  throw std::runtime_error("the samples of this step are larger than the limit of 256 MiB");
}

}  // namespace runboard::tables
