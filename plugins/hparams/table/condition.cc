#include "table/condition.h"

#include <algorithm>
#include <array>
#include <memory>

#include "runboard/pattern.h"

namespace runboard::hparams {
namespace {

constexpr std::size_t kMaxConditionBytes = 2000;
constexpr std::array<std::string_view, 8> kComparisons{"<=", ">=", "!=", "==", "=", "<", ">", "~"};
constexpr std::string_view kWordEnds = " \t\r\n=!<>~()\"'";

struct Token {
  [[nodiscard]] bool is(std::string_view word) const { return !is_quoted && lower_case(text) == word; }
  [[nodiscard]] bool is_word() const {
    return is_quoted || (!text.empty() && kWordEnds.find(text[0]) == std::string_view::npos);
  }

  std::string_view text;  // Empty and unquoted at the end.
  bool is_quoted = false;
};

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    auto length = std::min(text.find_first_of(kWordEnds), text.size());
    const bool is_quoted = text[0] == '"' || text[0] == '\'';
    if (is_quoted) {
      length = text.find(text[0], 1) + 1;
      if (length == 0) throw BadRequest("the quotation that begins " + std::string(text) + " is not closed");
    } else if (length == 0) {
      const auto* symbol = std::ranges::find_if(kComparisons, [&](auto each) { return text.starts_with(each); });
      length = symbol == kComparisons.end() ? 1 : symbol->size();
    }
    tokens.push_back({.text = is_quoted ? text.substr(1, length - 2) : text.substr(0, length), .is_quoted = is_quoted});
    text.remove_prefix(length);
  }
  return tokens;
}

// PyTorch logs true and false as 1 and 0.
std::optional<double> number_of(std::string_view text) {
  const auto word = lower_case(text);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  return parse_number<double>(text);
}

std::optional<double> number_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return number_of(std::string_view(*text));
  const auto* truth = std::get_if<bool>(&value);
  return truth != nullptr ? (*truth ? 1 : 0) : std::get<double>(value);
}

// A logged 0.1 is the float nearest to it, and whoever types 0.1 means that one.
double as_logged(double typed, double logged) {
  const auto narrowed = [](double number) { return std::abs(number) < 0x1p24 ? static_cast<float>(number) : number; };
  return narrowed(typed) == logged ? logged : typed;
}

// As a text, "3.10" is another version than "3.1". But "1e-3" is a number that a config has left as a text.
bool is_like_a_version(std::string_view text) {
  return text.find('.') != std::string_view::npos && text.find_first_not_of("0123456789.") == std::string_view::npos;
}

bool equals(const Value& value, const std::string& typed, bool is_quoted) {
  const auto* text = std::get_if<std::string>(&value);
  if (text != nullptr && is_like_a_version(*text) && is_like_a_version(typed)) return *text == typed;
  if (text == nullptr && is_quoted && is_like_a_version(typed) && typed.ends_with('0') && !typed.ends_with(".0"))
    return false;
  const auto logged = number_of(value);
  const auto number = number_of(std::string_view(typed));
  if (!logged || !number) return text_of(value) == typed;
  return *logged == as_logged(*number, *logged) || (std::isnan(*logged) && std::isnan(*number));
}

// Operators wait on a stack until one that binds less tightly comes, so that nesting needs no recursion here.
class Parser {
 public:
  Parser(std::string_view text, const RunTable& table, std::string* unknown_name = nullptr)
      : tokens_(tokens_of(text)), table_(&table), unknown_name_(unknown_name) {}

  ColumnReader parse_column() && {
    ColumnReader read = column();
    if (next_ != tokens_.size()) fail("nothing more");
    return read;
  }

  Condition parse() && {
    if (tokens_.empty()) return [](const Row& /*row*/) { return true; };
    do {
      while (peek().is("(") || peek().is("not")) waiting_.push_back(take().is("(") ? kOpen : kNot);
      done_.push_back(comparison());
      while (peek().is(")")) close();
    } while (take_junction());
    reduce(kOr);
    if (!waiting_.empty()) fail("\")\"");
    return std::move(done_.back());
  }

 private:
  enum Operator : std::uint8_t { kOpen, kOr, kAnd, kNot };

  [[nodiscard]] Token peek() const { return next_ < tokens_.size() ? tokens_[next_] : Token{}; }
  Token take() { return tokens_.at(next_++); }

  [[noreturn]] void fail(const std::string& wanted) const {
    const auto place = next_ == 0 ? "at the start" : "after " + in_quotes(tokens_[next_ - 1].text);
    const auto found = next_ < tokens_.size() ? ", not " + in_quotes(peek().text) : "";
    throw BadRequest("expected " + wanted + ' ' + place + found);
  }

  std::string take_word(const std::string& wanted) {
    if (!peek().is_word()) fail(wanted);
    return std::string(take().text);
  }

  void close() {
    reduce(kOr);
    if (waiting_.empty()) fail("\"and\" or \"or\"");
    waiting_.pop_back();
    take();
  }

  bool take_junction() {
    if (next_ == tokens_.size()) return false;
    if (!peek().is("and") && !peek().is("or")) fail("\"and\" or \"or\"");
    const Operator junction = take().is("and") ? kAnd : kOr;
    reduce(junction);
    waiting_.push_back(junction);
    return true;
  }

  void reduce(Operator loosest) {
    for (; !waiting_.empty() && waiting_.back() >= loosest; waiting_.pop_back()) {
      Condition right = std::move(done_.back());
      if (waiting_.back() == kNot) {
        done_.back() = std::not_fn(std::move(right));
        continue;
      }
      done_.pop_back();
      done_.back() = [left = std::move(done_.back()), right = std::move(right), both = waiting_.back() == kAnd](
                         const Row& row) { return both ? left(row) && right(row) : left(row) || right(row); };
    }
  }

  [[nodiscard]] ColumnReader metric_reader(Metric metric) const {
    if (!table_->has_tag(metric.tag)) {
      if (unknown_name_ == nullptr) throw table_->unknown_name(metric.tag);
      *unknown_name_ = table_->unknown_name(metric.tag).what();
    }
    return [table = table_, metric = std::move(metric)](const Row& row) -> std::optional<Value> {
      return table->measure(row, metric);
    };
  }

  ColumnReader column() {
    auto name = take_word("a hyperparameter or a tag");
    if (const auto kind = Metric::kind_named(name); kind && peek().is("(")) {
      take();
      auto tag = take_word("a tag");
      if (!peek().is(")")) fail("\")\"");
      take();
      return metric_reader({.kind = *kind, .tag = std::move(tag)});
    }
    if (table_->has_hparam(name)) return [name](const Row& row) { return RunTable::hparam(row, name); };
    if (name == "run") return [](const Row& row) { return Value(std::string(row.attempt->run.name)); };
    if (name == "status" && !table_->has_tag(name)) {
      return [table = table_](const Row& row) { return Value(std::string(name_of(table->standing(row).status))); };
    }
    if (name != "step" || table_->has_tag(name))
      return metric_reader({.kind = Metric::Kind::kLast, .tag = std::move(name)});
    return [table = table_](const Row& row) {
      const auto step = table->step(row);
      return step ? std::optional<Value>(static_cast<double>(*step)) : std::nullopt;
    };
  }

  std::function<bool(const Value&)> test(std::string_view symbol) {
    if (symbol.starts_with('=') || symbol == "!=") {
      const bool is_quoted = peek().is_quoted;
      return [typed = take_word("a value"), is_quoted](const Value& value) { return equals(value, typed, is_quoted); };
    }
    if (symbol == "~") {
      return [pattern = std::make_shared<Pattern>(take_word("a pattern"))](const Value& value) {
        return (*pattern)(text_of(value));
      };
    }
    const auto bound = parse_number<double>(peek().text);
    if (!bound) fail("a number");
    take();
    return [typed = *bound, below = symbol[0] == '<', or_equal = symbol.size() == 2](const Value& value) {
      const double logged = number_of(value).value_or(std::nan(""));
      const double limit = as_logged(typed, logged);
      return (below ? logged < limit : logged > limit) || (or_equal && logged == limit);
    };
  }

  // A run that lacks the value meets only "!=".
  Condition comparison() {
    ColumnReader read = column();
    if (peek().is_quoted || std::ranges::count(kComparisons, peek().text) == 0) fail("=, !=, <, <=, >, >= or ~");
    const auto symbol = take().text;
    return [read = std::move(read), passes = test(symbol), is_negated = symbol == "!="](const Row& row) {
      const auto value = read(row);
      return (value && passes(*value)) != is_negated;
    };
  }

  std::vector<Token> tokens_;
  const RunTable* table_;
  std::string* unknown_name_;
  std::size_t next_ = 0;
  std::vector<Operator> waiting_;
  std::vector<Condition> done_;
};

}  // namespace

Condition parse_condition(std::string_view text, const RunTable& table, std::string* unknown_name) {
  if (text.size() > kMaxConditionBytes) throw BadRequest("the filter is longer than the limit of 2,000 bytes");
  return Parser(text, table, unknown_name).parse();
}

ColumnReader parse_column(std::string_view text, const RunTable& table) {
  // A name may have brackets or spaces of its own.
  const bool is_name = table.has_hparam(text) || table.has_tag(text);
  const std::string quoted =
      text.find('"') == std::string_view::npos ? in_quotes(text) : '\'' + std::string(text) + '\'';
  return Parser(is_name ? std::string_view(quoted) : text, table).parse_column();
}

}  // namespace runboard::hparams
