// The outline of a Chrome trace: a list of events, bare or as "traceEvents" among other fields.
// Each event is parsed by itself, so that one that is invalid can be repaired, and one that is damaged passed over.
#include <algorithm>
#include <optional>

#include "formats/bounds.h"
#include "formats/chrome_events.h"
#include "formats/json_repair.h"
#include "formats/readers.h"
#include "formats/text_window.h"
#include "runboard/detail/decoded_text.h"
#include "runboard/json.h"
#include "runboard/json_reader.h"
#include "trace/json_members.h"

namespace runboard::profile {
namespace {

constexpr std::size_t kUsualWindow = std::size_t{16} * 1024;
constexpr const char* kCutOff = "the file is cut off";

class ChromeReader {
 public:
  ChromeReader(const File& file, TraceBuilder& builder)
      : window_(file), file_size_(file.stamp().size), builder_(&builder), events_(builder) {}

  void read() {
    try {
      read_outline();
      // The checksum of a gzipped file comes last.
      if (next_mark() && !window_.fault()) throw Unreadable("something follows the end of the trace");
      if (const auto& fault = window_.fault()) throw Unreadable(*fault);
    } catch (const Unreadable& fault) {
      builder_->give_up(fault_offset_.value_or(window_.offset()), fault.what());
    }
    events_.finish();
    describe_trace();
  }

 private:
  void read_outline() {
    const auto head = window_.ahead(3);
    window_.skip(head.size() - detail::without_byte_order_mark(head).size());
    if (take('[')) {
      // The format lets a bare list go without its end, for writers that may be killed.
      std::ignore = read_events();
    } else if (take('{')) {
      read_members();
    } else {
      fail(next_mark() ? "it is not a JSON object or list" : "it is empty");
    }
  }

  void read_members() {
    while (!take('}')) {
      report_progress();
      const auto offset = window_.offset();
      if (const auto fault = read_member()) {
        // PyTorch pastes the user's own metadata before the events, which it need not cost.
        if (has_events_ || !skip_to_events()) {
          fault_offset_ = offset;
          fail(*fault);
        }
        add_damage(offset, *fault);
      }
      take(',');
    }
    if (!has_events_) fail("it has no list traceEvents, so it is no trace");
  }

  // Returns what is wrong with it, if anything.
  std::optional<std::string> read_member() {
    const auto key = next_mark() == '"' ? strict_value() : std::nullopt;
    const std::string name(key ? json::text(json::parse(*key)) : "");
    if (!key || !take(':')) return next_mark() ? "a field's name was expected" : kCutOff;
    if (name == "traceEvents" && take('[')) {
      if (!read_events()) fail(kCutOff);
      has_events_ = true;
    } else if (const auto content = value()) {
      builder_->spend(name.size() + content->size());
      header_.key(name).raw(*content);
    } else {
      return "the field " + name.substr(0, 100) + " is cut off or garbled";
    }
    return std::nullopt;
  }

  // Returns whether there are any.
  bool skip_to_events() {
    constexpr std::string_view kKey = R"("traceEvents")";
    for (auto text = window_.ahead(kUsualWindow); text.size() > kKey.size(); text = window_.ahead(kUsualWindow)) {
      report_progress();
      const auto found = text.find(kKey);
      window_.skip(std::min(found, text.size() - kKey.size()));
      if (found != std::string_view::npos) return true;
    }
    return false;
  }

  // Returns whether the list ended before the file did.
  bool read_events() {
    while (const auto mark = next_mark()) {
      report_progress();
      if (mark == ']') return take(']');
      if (take(',')) continue;
      if (const auto event = mark == '{' ? value() : std::nullopt) {
        events_.add(fields_, *event);
      } else {
        skip_damage();
      }
    }
    return false;
  }

  // Goes on to the next thing that is an event beyond doubt.
  void skip_damage() {
    const auto offset = window_.offset();
    const bool was_too_deep = is_too_deep_;
    window_.skip(1);
    for (auto text = window_.ahead(kUsualWindow); !text.empty(); text = window_.ahead(kUsualWindow)) {
      report_progress();
      if (text.front() != '{') {
        window_.skip(std::min(text.find('{'), text.size()));
        continue;
      }
      const auto result = parser_.parse(text.data(), fields_);
      if (result.is_valid && !fields_.phase.empty()) {
        return add_damage(offset, was_too_deep ? too_deep() : "an event is garbled");
      }
      // What parsed is no event, or holds none; but a string that ran on may have swallowed the start of one.
      const auto parsed = text.substr(0, std::max<std::size_t>(result.length, 2) - 1);
      window_.skip(result.is_valid || result.is_too_deep ? parsed.size() : std::max<std::size_t>(parsed.rfind('{'), 1));
    }
    fault_offset_ = offset;
    fail(was_too_deep ? too_deep() : "the file is cut off or garbled");
  }

  void add_damage(std::uint64_t offset, std::string_view reason) {
    builder_->add_damage(offset, reason);
    ++damaged_places_;
    if (damaged_places_ >= kMaxDamagedPlaces) throw Unreadable("it is damaged in too many places");
  }

  void report_progress() {
    builder_->report(window_.offset(), [this] { return std::pair(window_.file_bytes_read(), file_size_); });
  }

  static std::string too_deep() { return "an event is nested more than " + std::to_string(kMaxJsonDepth) + " deep"; }

  // Both take the next value, and fill in `fields_`. The text is valid until the window is used again.
  std::optional<std::string_view> strict_value() {
    next_mark();
    for (auto size = kUsualWindow; size <= kMaxValueBytes; size *= 2) {
      const auto text = window_.ahead(size);
      const auto result = parser_.parse(text.data(), fields_);
      is_too_deep_ = result.is_too_deep;
      // An escape or a word that the window cuts fails a little before its end.
      constexpr std::size_t kLongestToken = 16;
      if (text.size() >= size && result.length + kLongestToken > text.size()) continue;
      if (!result.is_valid) return std::nullopt;
      window_.skip(result.length);
      return text.substr(0, result.length);
    }
    throw Unreadable(value_too_large());
  }

  std::optional<std::string_view> value() {
    if (const auto valid = strict_value()) return valid;
    auto repaired = repair_json(window_.ahead(kUsualWindow).substr(0, kUsualWindow));
    if (!repaired) repaired = repair_json(window_.ahead(kMaxRepairedBytes));
    if (!repaired) return std::nullopt;
    repaired_ = std::move(repaired->json);
    if (!parser_.parse(repaired_.c_str(), fields_).is_valid) return std::nullopt;
    window_.skip(repaired->length);
    builder_->note("Events and fields that were not valid JSON, and were repaired");
    return repaired_;
  }

  // After white space. Nothing at the end.
  std::optional<char> next_mark() {
    for (auto text = window_.ahead(1); !text.empty(); text = window_.ahead(1)) {
      const auto is_space = [](char letter) {
        return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
      };
      const auto spaces = static_cast<std::size_t>(std::ranges::find_if_not(text, is_space) - text.begin());
      window_.skip(spaces);
      if (spaces < text.size()) return text[spaces];
    }
    return std::nullopt;
  }

  bool take(char mark) {
    if (next_mark() != mark) return false;
    window_.skip(1);
    return true;
  }

  // The text may have ended for a reason of its own.
  [[noreturn]] void fail(const std::string& reason) const { throw Unreadable(window_.fault().value_or(reason)); }

  void describe_trace() {
    Trace& trace = builder_->trace();
    trace.header = '{' + header_.take() + '}';
    const auto base = parse_number<Time>(member_of(trace.header, "baseTimeNanoseconds")).value_or(0);
    if (base > 0 && base < kMaxTime) trace.clock_offset = base;
    const auto job = member_of(trace.header, "distributedInfo");
    trace.rank = parse_number<std::int64_t>(member_of(job, "rank"));
    trace.world_size = parse_number<std::int64_t>(member_of(job, "world_size"));
  }

  TextWindow window_;
  std::uint64_t file_size_;
  TraceBuilder* builder_;
  ChromeEvents events_;
  FieldParser parser_;
  ChromeFields fields_;
  std::string repaired_;
  Json header_;
  bool has_events_ = false;
  bool is_too_deep_ = false;
  std::uint64_t damaged_places_ = 0;
  std::optional<std::uint64_t> fault_offset_;  // If the reader has gone past it.
};

}  // namespace

void read_chrome_trace(const File& file, TraceBuilder& builder) { ChromeReader(file, builder).read(); }

}  // namespace runboard::profile
