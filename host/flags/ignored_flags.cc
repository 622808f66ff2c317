#include "host/flags/ignored_flags.h"

#include <algorithm>
#include <array>

#include "runboard/text.h"

namespace runboard::host {
namespace {

struct IgnoredFlags {
  std::string_view names;
  std::string_view reason;
};

constexpr std::array<IgnoredFlags, 8> kIgnoredFlags{{
    {"load_fast generic_data extra_data_server_flags", "runboard has one loader, which keeps every point"},
    {"reload_task max_reload_threads", "runboard reads in the background, on all cores"},
    {"reload_multifile reload_multifile_inactive_secs", "runboard always follows all files of a run"},
    {"detect_file_replacement", "runboard always notices a replaced file"},
    {"purge_orphaned_data", "runboard keeps the points that a restart has superseded, and the page can show them"},
    {"grpc_data_provider grpc_creds_type", "runboard reads the logs itself, and connects to no data server"},
    {"verbosity v logtostderr alsologtostderr log_dir logger_levels showprefixforinfo stderrthreshold",
     "runboard has one level of messages, on stderr"},
    {"pdb pdb_post_mortem run_with_pdb run_with_profiling profile_file use_cprofile_for_profiling", "it is for Python"},
}};

}  // namespace

std::optional<std::string_view> why_ignored(std::string_view name) {
  const auto is_it = [name](std::string_view idle) {
    return name == idle || (name.starts_with("no") && name.substr(2) == idle);
  };
  for (const auto& [names, reason] : kIgnoredFlags) {
    if (std::ranges::any_of(split(names, ' '), is_it)) return reason;
  }
  return std::nullopt;
}

}  // namespace runboard::host
