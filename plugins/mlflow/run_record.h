// What MLflow keeps about a run, in either of its stores.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runboard/reader.h"

namespace runboard::mlflow {

inline constexpr std::int32_t kPrecedence = 20;

struct RunRecord {
  std::string id;
  std::string name;
  std::string folder;  // Where its job's name goes, as a path from the folder above the run's.
  std::string status;  // Such as FINISHED.
  bool is_deleted;
};

void write_run(const RunRecord& run, Output& output);

// MLflow keeps each parameter as a text. One that is plainly a number or a truth value becomes that again.
void write_parameter(std::string_view name, std::string_view text, Output& output);

}  // namespace runboard::mlflow
