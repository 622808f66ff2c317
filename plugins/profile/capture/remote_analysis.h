// The tool "trace_viewer@": a trace that stays with a TPU's master, which answers for one range of time on request.
#pragma once

#include <string>
#include <string_view>

#include "catalog.h"
#include "runboard/flag.h"
#include "runboard/host.h"
#include "runboard/http.h"

namespace runboard::profile {

inline constexpr Flag<std::string> kMasterChannel{
    .name = "master_tpu_unsecure_channel",
    .default_value = "",
    .help = "HOST or HOST:PORT of a TPU master that serves the traces of .tracetable files. The default port is 8466."};

class RemoteAnalysis {
 public:
  // Throws FlagError.
  explicit RemoteAnalysis(Host host);

  [[nodiscard]] bool is_offered() const { return !address_.empty(); }
  // Blocks until the master answers. Throws NotFound if the host has no tracetable, or the tool is not offered.
  [[nodiscard]] Response trace(const ProfileRun& run, std::string_view host, const Request& request) const;

 private:
  Host host_;
  std::string address_;
};

}  // namespace runboard::profile
