#include "formats/chrome_categories.h"

#include <map>

#include "runboard/text.h"

namespace runboard::profile {
namespace {

// PyTorch renamed its categories in 2021 and 2022.
std::string in_todays_spelling(const std::string& category) {
  static const std::map<std::string, std::string> renamed{{"operator", "cpu_op"},
                                                          {"runtime", "cuda_runtime"},
                                                          {"kernel", "kernel"},
                                                          {"memcpy", "gpu_memcpy"},
                                                          {"memset", "gpu_memset"}};
  const auto found = renamed.find(lower_case(category));
  return found == renamed.end() ? category : found->second;
}

}  // namespace

Kind kind_for(const ChromeFields& event) {
  Kind kind{.name = event.name, .category = in_todays_spelling(event.category)};
  kind.is_instant = event.phase == "i" || event.phase == "I" || event.phase == "R" || event.phase == "n";
  if (event.phase != "X") return kind;
  // An MTIA has one category for all that it does, and tells a copy's direction only in the arguments.
  if (kind.category == "mtia_ccp_events") {
    kind.is_copy = kind.name == "dma_request";
    kind.is_kernel = !kind.is_copy && kind.name != "event_wait" && kind.name != "event_record";
    if (kind.is_copy) kind.long_name = kind.name + ' ' + event.direction;
  } else {
    kind.is_copy = kind.category == "gpu_memcpy" || kind.category == "gpu_memset";
    kind.is_kernel = kind.category == "kernel" || kind.category == "hpu_op";
  }
  return kind;
}

}  // namespace runboard::profile
