// Histograms, images, sounds, tables and console output, as the tensors that the dashboards take.
#pragma once

#include <cstdint>
#include <string_view>

#include "runboard/path.h"
#include "runboard/tensor.h"

namespace runboard::wandb {

// The dashboard for an object of this "_type". Empty if there is none.
[[nodiscard]] std::string_view plugin_for(std::string_view type);

// Of the record at `offset` in the .wandb file. Throws OutOfReach or std::runtime_error.
[[nodiscard]] Tensor load_media(const Path& log, std::uint64_t offset, std::string_view tag);

}  // namespace runboard::wandb
