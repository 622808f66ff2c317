#include "formula.h"

#include <algorithm>

#include "functions.h"
#include "runboard/detail/nearest_name.h"

namespace runboard::derive {
namespace {

constexpr std::size_t kDeepestStack = 64;

const Function* function_named(std::string_view name, std::size_t arity) {
  const auto* found =
      std::ranges::find_if(kFunctions, [&](const Function& each) { return each.name == name && each.arity == arity; });
  return found != kFunctions.end() ? found : nullptr;
}

// -x^2 is -(x^2).
int binding_of(const Function& operation) {
  if (operation.name == "^") return 4;
  if (operation.arity == 1) return 3;
  return operation.name == "*" || operation.name == "/" ? 2 : 1;
}

template <typename Item>
std::size_t index_among(std::vector<Item>& all, Item item) {
  const auto index = static_cast<std::size_t>(std::ranges::find(all, item) - all.begin());
  if (index == all.size()) all.push_back(std::move(item));
  return index;
}

// Operators wait on a stack until one that binds less tightly comes.
class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  Formula parse() && {
    const auto own = std::ranges::adjacent_find(tokens_, [](const Token& one, const Token& next) {
      return one.kind == Token::Kind::kTag && !(next.is(",") && (&next + 1)->kind == Token::Kind::kQuoted);
    });
    if (own != tokens_.end()) formula_.inputs.push_back({own->text});
    do {
      while (take_opening()) {
      }
      take_operand();
      while (peek().is(")")) close();
    } while (take_junction());
    reduce(0);
    if (!waiting_.empty()) fail("\")\"");
    if (own == tokens_.end()) throw FormulaError("it needs a tag of the job's own, in braces, such as {train/loss}");
    return std::move(formula_);
  }

 private:
  // An operator, or an open bracket.
  struct Waiting {
    const Function* operation = nullptr;
    std::string called{};  // The function whose bracket it is.
    std::size_t arguments = 1;
  };

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() { return tokens_[next_++]; }

  [[noreturn]] void fail(const std::string& wanted) const {
    const auto place = next_ == 0 ? "at the start" : "after " + tokens_[next_ - 1].spelling();
    throw FormulaError("expected " + wanted + ' ' + place + ", and found " + peek().spelling());
  }

  void emit(const Instruction& instruction) {
    depth_ = depth_ + 1 - (instruction.function != nullptr ? instruction.function->arity : 0);
    if (depth_ > kDeepestStack) throw FormulaError("it is nested too deeply");
    formula_.program.push_back(instruction);
  }

  void reduce(int least_binding) {
    for (; !waiting_.empty() && waiting_.back().operation != nullptr; waiting_.pop_back()) {
      if (binding_of(*waiting_.back().operation) < least_binding) return;
      emit({.kind = Instruction::Kind::kCall, .function = waiting_.back().operation});
    }
  }

  bool take_opening() {
    const bool is_call = peek().kind == Token::Kind::kName && peek(1).is("(") && peek().text != "baseline";
    if (is_call) {
      waiting_.push_back({.called = take().text});
    } else if (peek().is("(") || peek().is("-")) {
      waiting_.push_back({.operation = peek().is("-") ? function_named("-", 1) : nullptr});
    } else {
      return false;
    }
    take();
    return true;
  }

  void take_baseline() {
    const bool is_sound =
        peek(2).kind == Token::Kind::kTag && peek(3).is(",") && peek(4).kind == Token::Kind::kQuoted && peek(5).is(")");
    if (!is_sound)
      throw FormulaError(R"(baseline takes a logged tag and a job's name, as in baseline({loss}, "sweep/a"))");
    emit({.kind = Instruction::Kind::kInput, .index = index_among(formula_.inputs, {peek(2).text, peek(4).text})});
    while (!take().is(")")) {
    }
  }

  void take_operand() {
    const Token& token = peek();
    const Function* constant = token.kind == Token::Kind::kName ? function_named(token.text, 0) : nullptr;
    if (token.kind == Token::Kind::kName && peek(1).is("(")) return take_baseline();
    if (token.kind == Token::Kind::kNumber) {
      emit({.kind = Instruction::Kind::kNumber, .number = token.number});
    } else if (token.kind == Token::Kind::kTag) {
      emit({.kind = Instruction::Kind::kInput, .index = index_among(formula_.inputs, {token.text})});
    } else if (constant != nullptr) {
      emit({.kind = Instruction::Kind::kCall, .function = constant});
    } else if (token.kind == Token::Kind::kName || token.kind == Token::Kind::kQuoted) {
      emit({.kind = Instruction::Kind::kHparam, .index = index_among(formula_.hparams, token.text)});
    } else {
      fail("a {tag}, a number or a hyperparameter");
    }
    take();
  }

  void close() {
    reduce(0);
    if (waiting_.empty()) fail("an operator");
    const Waiting bracket = waiting_.back();
    waiting_.pop_back();
    take();
    if (bracket.called.empty()) return;
    const Function* function = function_named(bracket.called, bracket.arguments);
    if (function == nullptr) throw unknown_function(bracket.called);
    emit({.kind = Instruction::Kind::kCall, .function = function});
  }

  static FormulaError unknown_function(const std::string& name) {
    std::vector<std::string> names{"baseline"};
    for (const Function& each : kFunctions) {
      if (each.name == name)
        return FormulaError(name + " takes " +
                            std::array{"no argument", "one argument", "two arguments"}.at(each.arity));
      if (each.name.size() > 1) names.emplace_back(each.name);
    }
    const auto nearest = nearest_name(name, names);
    return FormulaError("there is no function " + name + (nearest ? "; did you mean " + *nearest + '?' : ""));
  }

  bool take_junction() {
    if (peek().kind == Token::Kind::kEnd) return false;
    if (peek().is(",")) {
      reduce(0);
      if (waiting_.empty() || waiting_.back().called.empty()) fail("an operator");
      ++waiting_.back().arguments;
    } else {
      const Function* operation = peek().kind == Token::Kind::kSign ? function_named(peek().text, 2) : nullptr;
      if (operation == nullptr) fail("an operator");
      // 2^3^2 is 2^(3^2).
      reduce(binding_of(*operation) + (operation->name == "^" ? 1 : 0));
      waiting_.push_back({.operation = operation});
    }
    take();
    return true;
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  std::size_t depth_ = 0;
  std::vector<Waiting> waiting_;
  Formula formula_;
};

}  // namespace

Formula Formula::parse(std::string_view text, const Definitions& others) {
  return Parser(tokens_of(text, others)).parse();
}

std::optional<double> Formula::evaluate(const Moment& moment, std::span<Memory> memories) const {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): this runs for every point, and writes before it reads.
  std::array<double, kDeepestStack> stack;
  std::uint64_t missing = 0;  // A bit for each place in the stack. What depends on a missing value is missing too.
  std::size_t size = 0;
  for (std::size_t at = 0; at < program.size(); ++at) {
    const Instruction& each = program[at];
    std::optional<double> result = each.number;
    if (each.kind == Instruction::Kind::kInput) result = moment.inputs[each.index];
    if (each.kind == Instruction::Kind::kHparam) result = moment.hparams[each.index];
    if (each.function != nullptr) {
      size -= each.function->arity;
      const auto arguments = std::span(stack).subspan(size, each.function->arity);
      result = (missing >> size) != 0 ? std::nullopt : each.function->apply(arguments, moment, memories[at]);
      missing &= (std::uint64_t{1} << size) - 1;
    }
    if (!result) missing |= std::uint64_t{1} << size;
    stack[size++] = result.value_or(0);
  }
  return missing == 0 ? std::optional(stack[0]) : std::nullopt;
}

bool Formula::needs_times() const {
  return std::ranges::any_of(program, [](const Instruction& each) {
    return each.function != nullptr && (each.function->name == "rate" || each.function->name == "time");
  });
}

}  // namespace runboard::derive
