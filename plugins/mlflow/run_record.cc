#include "run_record.h"

#include <cmath>

#include "runboard/json.h"

namespace runboard::mlflow {

void write_run(const RunRecord& run, Output& output) {
  const std::string& label = run.name.empty() ? run.id : run.name;
  output.attribute(RUNBOARD_JOB_ID, run.id);
  output.attribute(RUNBOARD_LABEL, label);
  output.attribute(RUNBOARD_JOB_NAME, run.folder + '/' + label);
  output.attribute(RUNBOARD_DELETED, run.is_deleted ? "true" : "");
  std::string_view outcome;
  if (run.status == "FINISHED") outcome = "finished";
  if (run.status == "FAILED" || run.status == "KILLED") outcome = "died";
  output.attribute(RUNBOARD_OUTCOME, outcome);
}

void write_parameter(std::string_view name, std::string_view text, Output& output) {
  // Python prints no number as "3.10" or "007", and a long one is an id.
  const bool is_padded = (text.find('.') != std::string_view::npos && text.ends_with('0') && !text.ends_with(".0") &&
                          text.find('e') == std::string_view::npos) ||
                         (text.size() > 1 && text.front() == '0' && text[1] != '.');
  const double number = parse_number<double>(text).value_or(HUGE_VAL);
  Json json;
  if (text == "True" || text == "False") {
    json.value(text == "True");
  } else if (!is_padded && std::abs(number) < 0x1p53) {
    json.value(number);
  } else {
    json.value(text);
  }
  output.hparam(name, json.text());
}

}  // namespace runboard::mlflow
