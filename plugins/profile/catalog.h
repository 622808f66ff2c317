// Which profiles there are. It never changes.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/host.h"
#include "trace/trace.h"
#include "trace_sniffer.h"

namespace runboard::profile {

struct TraceFile {
  Path path;
  Format format;
};

struct ProfileRun {
  template <typename Value>
  using ByName = std::map<std::string, Value, std::less<>>;

  Path folder;
  ByName<TraceFile> traces{};         // By host.
  ByName<ByName<Path>> tool_files{};  // By tool, then by host. Those of "trace_viewer@" too.
};

class Catalog {
 public:
  Catalog() = default;
  // Walks the log directories. It gives up once the host is stopping.
  Catalog(const Host& host, TraceSniffer& sniffer);

  [[nodiscard]] const ProfileRun::ByName<ProfileRun>& runs() const { return runs_; }
  // Both throw NotFound.
  [[nodiscard]] const ProfileRun& run(std::string_view name) const;
  [[nodiscard]] const TraceFile& trace(std::string_view run, std::string_view host) const;

 private:
  ProfileRun::ByName<ProfileRun> runs_;
};

}  // namespace runboard::profile
