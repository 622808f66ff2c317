// Brings module files into this process in such a way that a bad one cannot end it. Belongs to one thread at a time.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "host/modules/search_path.h"
#include "runboard/abi.h"
#include "runboard/file.h"

namespace runboard::host {

class ModuleLoader {
 public:
  // Returns what the module's entry point returns. Throws Refusal or std::system_error.
  [[nodiscard]] const runboard_plugin* load(const ModuleFile& module, const std::stop_token& stop);

 private:
  [[nodiscard]] const runboard_plugin* load_drop_in(const File& file, const std::string& path,
                                                    const std::stop_token& stop);
  [[nodiscard]] const runboard_plugin* load_for_good(const std::string& path);

  std::vector<std::string> loaded_paths_;
  std::vector<Descriptor> copies_;  // Kept open: the dynamic loader would take a reused number for the same module.
};

}  // namespace runboard::host
