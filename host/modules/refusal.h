// The exceptions by which the loader refuses a module.
#pragma once

#include <stdexcept>

namespace runboard::host {

// Why a module is not loaded. The message completes "The plugin PATH is refused: ", and names the cure.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The two refusals that the loader may find a way around.
struct MissingLibrary : Refusal {
  using Refusal::Refusal;
};

struct SchemaClash : Refusal {
  using Refusal::Refusal;
};

}  // namespace runboard::host
