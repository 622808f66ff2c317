// A formula such as `exp({eval/loss})`, as steps on a stack. docs/runs.md has the language.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokens.h"

namespace runboard::derive {

// A tag of the job itself, or with `job`, of that one.
struct Input {
  bool operator==(const Input&) const = default;

  std::string tag;
  std::string job{};
};

// What a formula is given at one step.
struct Moment {
  double step = 0;
  double seconds = 0;  // Since the first point. NaN if the logs have no times.
  std::span<const double> inputs;
  std::span<const double> hparams;
};

// What a function such as rate() remembers of earlier steps.
struct Memory {
  std::optional<double> value;
  double extra = 0;
};

struct Function {
  std::string_view name;
  std::size_t arity;
  // Nothing means that there is no point at this step.
  std::optional<double> (*apply)(std::span<const double> arguments, const Moment& moment, Memory& memory);
};

struct Instruction {
  enum class Kind : std::uint8_t { kNumber, kInput, kHparam, kCall };

  Kind kind = Kind::kNumber;
  double number = 0;
  std::size_t index = 0;  // Among the inputs or the hyperparameters.
  const Function* function = nullptr;
};

struct Formula {
  // Throws FormulaError.
  [[nodiscard]] static Formula parse(std::string_view text, const Definitions& others);

  // For one step after another. `memories` has one for each instruction.
  [[nodiscard]] std::optional<double> evaluate(const Moment& moment, std::span<Memory> memories) const;

  [[nodiscard]] bool needs_times() const;

  std::vector<Instruction> program;
  std::vector<Input> inputs;  // The first is the job's own, and gives the steps.
  std::vector<std::string> hparams;
};

}  // namespace runboard::derive
