// The text dashboard.
#include <re2/re2.h>

#include "entry.h"
#include "runboard/summary_tab.h"

namespace runboard::text {
namespace {

constexpr const char* kName = "text";
constexpr std::uint64_t kMaxMatches = 10'000;
constexpr std::size_t kBytesBeforeMatch = 30;
constexpr std::size_t kBytesAfterMatch = 120;

// The page gets bytes that are no UTF-8 as \xNN, where JSON would have made them all alike.
std::string with_stray_bytes_spelled(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto length = utf8_character_length(text);
    result += length > 0 ? text.substr(0, length) : "\\x";
    if (length == 0) append_hex(result, static_cast<unsigned char>(text.front()));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

// Finds words as they were typed, in any case.
class Finder {
 public:
  explicit Finder(std::string_view words) : pattern_({words.data(), words.size()}, options()) {
    if (!pattern_.ok()) throw BadRequest("these words cannot be searched for: " + pattern_.error());
  }

  // The first match with a little of what is around it.
  [[nodiscard]] std::optional<std::string> excerpt(const std::string& text) const {
    re2::StringPiece match;
    if (!pattern_.Match(text, 0, text.size(), RE2::UNANCHORED, &match, 1)) return std::nullopt;
    const auto character_at = [&](std::size_t at) {
      while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) --at;
      return std::min(at, text.size());
    };
    const auto start = static_cast<std::size_t>(match.data() - text.data());
    const auto first = character_at(start - std::min(start, kBytesBeforeMatch));
    const auto last = character_at(start + match.size() + kBytesAfterMatch);
    return (first > 0 ? "…" : "") + text.substr(first, last - first);
  }

 private:
  static RE2::Options options() {
    RE2::Options chosen;
    chosen.set_literal(true);
    chosen.set_case_sensitive(false);
    chosen.set_log_errors(false);
    return chosen;
  }

  RE2 pattern_;
};

// A step that holds no text matches nothing. Its card says why.
std::optional<std::string> excerpt_at(const Series& series, const Point& point, const Finder& finder) {
  try {
    return finder.excerpt(Entry(series, point).raw());
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

class Text : public SummaryTab {
 public:
  static void describe(Description<Text>& plugin) {
    with_cards(plugin).name(kName).version("1.0").tab("Text", 50);
    plugin.get("tags", &Text::tag_lists).get("text", &Text::text).get("at", &Text::at).get("search", &Text::search);
  }

  explicit Text(Host host) : SummaryTab(host, kName) {}

 private:
  [[nodiscard]] Json tag_lists(const Request& /*request*/) const {
    const auto snapshot = host().snapshot();
    std::map<std::string_view, std::vector<std::string_view>> runs;
    for (const Series& series : snapshot.series({.plugin = kName})) runs[series.run()].push_back(series.tag());
    Json json;
    return json.object([&] {
      for (const auto& [run, tags] : runs) json.field(run, tags);
    });
  }

  void text(Exchange& exchange) const {
    const Request& request = exchange.request();
    const auto snapshot = host().snapshot();
    if (!snapshot.find(kName, request.required("run"), request.required("tag"))) {
      return exchange.respond({kJsonType, "[]"});
    }
    const auto style = request.param("markdown") == "false" ? Style::kPlain : Style::kMarkdown;
    const auto write_entry = [style](Json& json, const Series& series, const Point& point) {
      json.object([&] {
        json.field("wall_time", point.wall_time).field("step", point.step);
        json.field("text", Entry(series, point).html(style));
      });
    };
    send_json(exchange, series_as_json(request, write_entry));
  }

  // Each value has safe "html", or if that is asked for, the "raw" text.
  [[nodiscard]] Json at(const Request& request) const {
    return each_at_cursor(request, [&](Json& json, const Series& series, const Point& point) {
      const Entry entry(series, point);
      json.object([&] {
        if (request.param("raw") == "1") {
          json.field("raw", with_stray_bytes_spelled(entry.raw()));
        } else {
          json.field("html", entry.is_one_string() ? entry.first_cell_html() : entry.html(Style::kMarkdown));
        }
      });
    });
  }

  // The first `limit` entries that have the `words`: series by series, the last written first.
  void search(Exchange& exchange) const {
    const Request& request = exchange.request();
    const Finder finder(request.param("words").value_or(""));
    auto room = std::min(request.number<std::uint64_t>("limit").value_or(kMaxMatches), kMaxMatches);
    const auto snapshot = host().snapshot();
    Json json;
    const auto search_in = [&](const Series& series) {
      if (room == 0) return;
      const auto points = series.points({.points = Points::kWritten});
      std::map<std::int64_t, std::size_t> entries;
      for (const Point& point : points) ++entries[point.step];
      auto entries_before = entries;
      for (auto point = points.rbegin(); point != points.rend() && room > 0 && !exchange.is_cancelled(); ++point) {
        const auto entry = --entries_before[point->step];
        const auto excerpt = excerpt_at(series, *point, finder);
        if (!excerpt) continue;
        --room;
        json.object([&] {
          json.field("run", series.run()).field("tag", series.tag()).field("step", std::to_string(point->step));
          json.field("entry", entry).field("entries", entries[point->step]).field("excerpt", excerpt);
        });
      }
    };
    exchange.respond(json.array([&] { std::ranges::for_each(series_of_runs(snapshot, kName, request), search_in); }));
  }
};

}  // namespace
}  // namespace runboard::text

RUNBOARD_PLUGIN(runboard::text::Text)
