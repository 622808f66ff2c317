#include "formula.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

void evaluate(std::string_view input) {
  const auto formula = derive::Formula::parse(input, {{"twice", "2 * {x}"}, {"loop", "{loop}"}});
  const std::vector<double> inputs(formula.inputs.size(), 2);
  const std::vector<double> hparams(formula.hparams.size(), 3);
  std::vector<derive::Memory> memories(formula.program.size());
  for (const double step : {1, 2})
    std::ignore = formula.evaluate({.step = step, .seconds = step, .inputs = inputs, .hparams = hparams}, memories);
}

}  // namespace

std::vector<Target> targets() {
  return {{"formulas", evaluate, {"exp({a/b}) - -2^lr", "rate({twice}) / max(step, 1e3)", "baseline({x}, 'b') - {x}"}}};
}

}  // namespace runboard::fuzz
