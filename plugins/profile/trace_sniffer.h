// Finds the Chrome traces whose names do not say so. A file is read once, and again when it changes. Belongs to one
// thread at a time.
#pragma once

#include <map>
#include <utility>

#include "runboard/path.h"

namespace runboard::profile {

class TraceSniffer {
 public:
  [[nodiscard]] bool is_trace(const Path& path);
  // Call after each search. Forgets the files that it did not ask about.
  void end_search() { former_ = std::exchange(known_, {}); }

 private:
  using Verdicts = std::map<std::string, std::pair<FileStamp, bool>>;

  Verdicts known_;
  Verdicts former_;
};

}  // namespace runboard::profile
