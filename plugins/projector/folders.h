// Finds the folders that may have embeddings.
#pragma once

#include <map>
#include <string>

#include "catalog.h"
#include "runboard/host.h"

namespace runboard::projector {

// By run name. It looks in each log directory, each run, and above each run named "train", where Keras puts its config.
[[nodiscard]] std::map<std::string, Folder> find_folders(const Host& host);

}  // namespace runboard::projector
