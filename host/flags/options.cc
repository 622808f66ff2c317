#include "host/flags/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "host/base/environment.h"
#include "host/base/startup_error.h"
#include "host/flags/log_roots.h"
#include "host/platform/resources.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

constexpr double kLongestReloadSeconds = 1e6;
constexpr std::string_view kUnixScheme = "unix://";

std::map<std::string, std::int64_t> parse_sample_limits(std::string_view text) {
  std::map<std::string, std::int64_t> limits;
  for (const auto entry : split(text, ',')) {
    const auto equals = entry.find('=');
    const auto plugin = trim(entry.substr(0, equals));
    if (equals == std::string_view::npos || plugin.empty()) {
      throw std::invalid_argument("expected PLUGIN=COUNT, for example scalars=500,images=10");
    }
    const auto count = parse_number<std::int64_t>(trim(entry.substr(equals + 1)));
    if (!count || *count < 0) throw std::invalid_argument("COUNT must be a whole number; 0 keeps everything");
    limits[std::string(plugin)] = *count;
  }
  return limits;
}

std::string refine_sample_limits(std::string_view value, const Origin& /*origin*/) {
  parse_sample_limits(value);
  return std::string(value);
}

std::string refine_port(std::string_view value, const Origin& /*origin*/) {
  if (value != "default" && !parse_number<std::uint16_t>(value)) {
    throw std::invalid_argument("expected a number from 0 to 65535, or default");
  }
  return std::string(value);
}

std::string refine_host(std::string_view value, const Origin& origin) {
  if (!value.starts_with(kUnixScheme)) return std::string(value);
  if (value == kUnixScheme) throw std::invalid_argument("expected the socket's path, as in unix:///tmp/runboard.sock");
  return std::string(kUnixScheme) + origin.resolve_path(value.substr(kUnixScheme.size()));
}

std::string refine_interval(std::string_view value, const Origin& /*origin*/) {
  if (value.starts_with('-')) throw std::invalid_argument("expected a number of seconds that is not negative");
  return std::string(value);
}

std::string refine_size(std::string_view value, const Origin& /*origin*/) {
  if (value.starts_with('-')) throw std::invalid_argument("expected a number of bytes that is not negative");
  return std::string(value);
}

CacheOptions cache_options(const FlagValues& flags) {
  if (flags.is_on("no_cache")) return {};
  constexpr std::uint64_t kShareOfMemory = 4;
  const auto memory_bytes = parse_number<std::uint64_t>(flags.text("memory_bytes")).value_or(0);
  const std::filesystem::path given = flags.text("cache_dir");
  return {.directory = given.empty() ? user_directory("XDG_CACHE_HOME", ".cache").value_or("") : given,
          .max_bytes = parse_number<std::uint64_t>(flags.text("cache_max_bytes")).value_or(0),
          .memory_bytes = memory_bytes != 0 ? memory_bytes : MemoryUse::now().limit / kShareOfMemory};
}

ListenOptions listen_options(const FlagValues& flags) {
  ListenOptions options{
      .host = {}, .port = parse_number<std::uint16_t>(flags.text("port")), .reuses_port = flags.is_on("reuse_port")};
  const auto host = flags.text("host");
  if (host.starts_with(kUnixScheme)) options.socket_path = host.substr(kUnixScheme.size());
  if (!flags.is_on("bind_all")) options.host = host.empty() || host.starts_with(kUnixScheme) ? "localhost" : host;
  return options;
}

void keep_one_of(FlagValues& values, const char* first, const char* second) {
  const auto layer_of = [&](const char* name) {
    const FlagValue* value = values.find(name);
    const bool is_given = value != nullptr && !value->text.empty() && value->text != "false";
    return is_given ? value->origin.layer : Layer::kDefault;
  };
  if (layer_of(first) != layer_of(second)) return values.erase(layer_of(first) < layer_of(second) ? first : second);
  if (layer_of(first) == Layer::kDefault) return;
  throw StartupError(ExitCode::kUnusableFlags, fmt::format("{}--{} and --{} exclude each other; give only one",
                                                           values.find(second)->origin.heading(), first, second));
}

std::string checked_prefix(const FlagValue* given) {
  if (given == nullptr) return "";
  if (!given->text.empty() && !given->text.starts_with('/')) {
    throw StartupError(ExitCode::kUnusableFlags, fmt::format("{}--path_prefix must start with a slash, as in /{}",
                                                             given->origin.heading(), given->text));
  }
  return given->text.substr(0, given->text.find_last_not_of('/') + 1);
}

std::chrono::milliseconds as_interval(const std::string& seconds) {
  const auto bounded = std::min(parse_number<double>(seconds).value_or(0), kLongestReloadSeconds);
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(bounded));
}

}  // namespace

std::span<const FlagSpec> host_flags() {
  static const std::vector<FlagSpec> kFlags{
      {.name = "logdir",
       .type = RUNBOARD_FLAG_PATH,
       .is_repeated = true,
       .placeholder = "DIR",
       .help = "The folder to search for runs, at any depth, or a URL such as s3://BUCKET/PREFIX. It need not exist "
               "yet. With several, each run's name starts with that of its folder."},
      {.name = "logdir_spec",
       .placeholder = "NAME:DIR,...",
       .help = "Several log directories with names of your choice, in place of --logdir.",
       .refine = resolve_logdir_spec},
      {.name = "exclude",
       .is_repeated = true,
       .placeholder = "GLOB",
       .help = "Pass over the folders and files of this name, or with a slash in it, of this path below the log "
               "directory."},
      {.name = "host",
       .default_value = "localhost",
       .placeholder = "ADDRESS",
       .help = "The address to listen on, or unix://PATH for a socket that only you can open.",
       .refine = refine_host},
      {.name = "bind_all",
       .type = RUNBOARD_FLAG_SWITCH,
       .default_value = "false",
       .help = "Listen on all interfaces, in place of --host. Without a token, anyone who can reach this machine "
               "can then read the logs."},
      {.name = "port",
       .default_value = "default",
       .placeholder = "NUMBER",
       .help = "The port to listen on. \"default\" takes the first free one from 6006 up, and 0 takes any.",
       .refine = refine_port},
      {.name = "reuse_port",
       .type = RUNBOARD_FLAG_SWITCH,
       .default_value = "false",
       .help = "Share the port with a program that holds it for us, by SO_REUSEPORT."},
      {.name = "open",
       .type = RUNBOARD_FLAG_SWITCH,
       .default_value = "false",
       .help = "Open the page in a browser: the one that $BROWSER names, or else the desktop's."},
      {.name = "parent_pid",
       .type = RUNBOARD_FLAG_INTEGER,
       .placeholder = "PID",
       .help = "For a program that starts runboard: its own process id. runboard then ends when it does."},
      {.name = "auth",
       .type = RUNBOARD_FLAG_SWITCH,
       .default_value = "false",
       .help = "Make a token that every request needs, and print the address with it."},
      {.name = "auth_token_file",
       .type = RUNBOARD_FLAG_PATH,
       .placeholder = "FILE",
       .help = "Every request needs the token in this file. Open the page once with ?token=TOKEN."},
      {.name = "allowed_hosts",
       .is_repeated = true,
       .placeholder = "NAME,...",
       .help = "Answer to these host names too, such as a proxy's. *.example.com and * are patterns."},
      {.name = "allow_users",
       .is_repeated = true,
       .placeholder = "NAME,...",
       .help = "Other users of this machine who may use its loopback ports without a token, or all."},
      {.name = "path_prefix",
       .placeholder = "/PATH",
       .help = "Serve below this path, for a proxy that does not strip it."},
      {.name = "window_title", .help = "The title of the page."},
      {.name = "reload_interval",
       .type = RUNBOARD_FLAG_NUMBER,
       .default_value = "5",
       .placeholder = "SECONDS",
       .help = "How often to look at all files again. Changes on a local disk show sooner. 0 reads the logs only once.",
       .refine = refine_interval},
      {.name = "samples_per_plugin",
       .placeholder = "PLUGIN=COUNT,...",
       .help = "Thin the answers of TensorBoard's routes to this many points; 0 means all. The page is never thinned.",
       .refine = refine_sample_limits},
      {.name = "cache_dir",
       .type = RUNBOARD_FLAG_PATH,
       .placeholder = "DIR",
       .help = "Where to keep what has been read, so that the next start is quick. By default, ~/.cache/runboard."},
      {.name = "cache_max_bytes",
       .type = RUNBOARD_FLAG_INTEGER,
       .default_value = "4294967296",
       .placeholder = "BYTES",
       .help = "The size of the cache. What was used longest ago goes first.",
       .refine = refine_size},
      {.name = "memory_bytes",
       .type = RUNBOARD_FLAG_INTEGER,
       .default_value = "0",
       .placeholder = "BYTES",
       .help = "Past this, points stay in the cache and not in memory. 0 is a quarter of the machine's or the job's "
               "memory.",
       .refine = refine_size},
      {.name = "no_cache",
       .type = RUNBOARD_FLAG_SWITCH,
       .default_value = "false",
       .help = "Neither read nor write the cache."},
      {.name = "plugin_dir",
       .type = RUNBOARD_FLAG_PATH,
       .is_repeated = true,
       .placeholder = "DIR",
       .help = "Load the *.so files in this folder, ahead of all other plugins."},
      {.name = "disable_plugin",
       .is_repeated = true,
       .placeholder = "NAME",
       .help = "Leave out the plugin of this name."},
      {.name = "flagfile",
       .type = RUNBOARD_FLAG_PATH,
       .is_repeated = true,
       .placeholder = "FILE",
       .help = "Read flags from this file, one a line. The command line wins."},
      {.name = "undefok", .placeholder = "NAME,...", .help = "Pass over these flags if they are unknown."},
      {.name = "only_check_args", .type = RUNBOARD_FLAG_SWITCH, .help = "Check the flags, and exit."},
      {.name = "print_flags",
       .type = RUNBOARD_FLAG_SWITCH,
       .help = "Print the value of every flag and where it came from, as a flags file, and exit."},
      {.name = "inspect",
       .type = RUNBOARD_FLAG_SWITCH,
       .help = "Print the tags, steps and damage of each run, and exit."},
      {.name = "event_file",
       .type = RUNBOARD_FLAG_PATH,
       .placeholder = "FILE",
       .help = "With --inspect, one file in place of the log directories."},
      {.name = "tag", .help = "With --inspect, only this tag."},
      {.name = "version_tb",
       .type = RUNBOARD_FLAG_SWITCH,
       .help = "Print the version of TensorBoard that runboard stands in for, and exit."},
      {.name = "version", .type = RUNBOARD_FLAG_SWITCH, .help = "Print the version, and exit."},
      {.name = "help", .type = RUNBOARD_FLAG_SWITCH, .help = "Print this text, and exit."},
  };
  return kFlags;
}

FlagValues read_host_flags(std::span<const Setting> settings) {
  FlagValues values(host_flags(), settings);
  keep_one_of(values, "logdir", "logdir_spec");
  keep_one_of(values, "host", "bind_all");
  keep_one_of(values, "auth", "auth_token_file");
  keep_one_of(values, "logdir", "event_file");
  keep_one_of(values, "logdir_spec", "event_file");
  return values;
}

Options::Options(FlagValues values)
    : flags(std::move(values)),
      listen(listen_options(flags)),
      path_prefix(checked_prefix(flags.find("path_prefix"))),
      window_title(flags.text("window_title")),
      reload_interval(as_interval(flags.text("reload_interval"))),
      sample_limits(parse_sample_limits(flags.text("samples_per_plugin"))),
      cache(cache_options(flags)) {
  if (const auto logdirs = flags.list("logdir"); !logdirs.empty()) {
    roots = roots_of_logdirs(logdirs);
    data_location = fmt::to_string(fmt::join(logdirs, ","));
  } else {
    data_location = flags.text("logdir_spec");
    roots = roots_of_spec(data_location);
  }
  for (LogRoot& root : roots) root.excluded = flags.list("exclude");
}

}  // namespace runboard::host
