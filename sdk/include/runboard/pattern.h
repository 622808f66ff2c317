// A regular expression that a user typed. Optional: link re2, whose matching takes linear time whatever the pattern.
#pragma once

#include <re2/re2.h>

#include <string_view>

#include "runboard/http.h"

namespace runboard {

// Matches anywhere in a text, and ignores case. It also matches its own text, so a name such as "Linear[fc]" can be
// pasted as it is.
class Pattern {
 public:
  // Throws BadRequest.
  explicit Pattern(std::string_view pattern)
      : compiled_({pattern.data(), pattern.size()}, options()),
        verbatim_(RE2::QuoteMeta({pattern.data(), pattern.size()}), options()) {
    if (!compiled_.ok()) throw BadRequest("the pattern is faulty: " + compiled_.error());
  }

  [[nodiscard]] bool operator()(std::string_view text) const {
    return RE2::PartialMatch({text.data(), text.size()}, compiled_) ||
           RE2::PartialMatch({text.data(), text.size()}, verbatim_);
  }

 private:
  static RE2::Options options() {
    RE2::Options chosen;
    chosen.set_case_sensitive(false);
    chosen.set_log_errors(false);
    return chosen;
  }

  RE2 compiled_;
  RE2 verbatim_;
};

}  // namespace runboard
