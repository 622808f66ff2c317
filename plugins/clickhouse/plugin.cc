// A team's jobs in ClickHouse: `runboard push` sends them there, and --source serves them.
#include "runboard/plugin.h"

#include <memory>

#include "push/command.h"
#include "runboard/detail/environment.h"
#include "runboard/detail/secret_file.h"
#include "runboard/job_table.h"
#include "serve/source.h"

namespace runboard::clickhouse {
namespace {

constexpr Flag<std::string> kSource{.name = "source",
                                    .default_value = nullptr,
                                    .help = "Serve the jobs in this database too: clickhouse://HOST:PORT/DATABASE.",
                                    .is_secret = true};
constexpr Flag<std::filesystem::path> kPasswordFile{
    .name = "clickhouse_password_file",
    .default_value = nullptr,
    .help = "A file with the password of the ClickHouse account. $CLICKHOUSE_PASSWORD is the default."};
constexpr Flag<std::filesystem::path> kCaFile{
    .name = "clickhouse_ca_file",
    .default_value = nullptr,
    .help = "For clickhouses://, the certificates to trust in place of the system's."};

// A password may begin or end with a space, but not with a line's end.
std::string read_password(const std::filesystem::path& path) try {
  const auto text = replace_all(detail::read_secret_file(path), "\r", "\n");
  auto lines = split(text, '\n');
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  if (lines.size() != 1) throw std::runtime_error("must have the password on one line, and nothing else");
  return std::string(lines.front());
} catch (const std::runtime_error& error) {
  throw FlagError(kPasswordFile, path.string() + ' ' + error.what());
}

// Throws std::invalid_argument or FlagError.
Address address_of(const Host& host, std::string_view url) {
  Address address = Address::parse(url);
  if (address.user.empty()) address.user = environment_variable("CLICKHOUSE_USER").value_or("default");
  const auto file = host.flag(kPasswordFile);
  address.password = file.empty() ? environment_variable("CLICKHOUSE_PASSWORD").value_or("") : read_password(file);
  address.ca_file = host.flag(kCaFile);
  return address;
}

std::unique_ptr<DatabaseSource> source_of(const Host& host) try {
  const auto url = host.flag(kSource);
  if (url.empty()) return nullptr;
  return std::make_unique<DatabaseSource>(address_of(host, url), [host] { return host.is_stopping(); });
} catch (const std::invalid_argument& fault) {
  throw FlagError(kSource, fault.what());
}

class ClickHouse {
 public:
  static void describe(Description<ClickHouse>& plugin) {
    plugin.name("clickhouse").version("1.0").uses(kJobTableId).flag(kSource).flag(kPasswordFile).flag(kCaFile);
    plugin.provides(RUNBOARD_ON_DEMAND_SOURCE_ID,
                    [](const ClickHouse& self) { return self.source_ ? &self.source_->table() : nullptr; });
    plugin.program({.name = "push",
                    .help = "Send the logs to ClickHouse, as far as it does not have them.",
                    .parameters = {{"to", "clickhouse://[USER@]HOST:PORT/DATABASE, or clickhouses:// for TLS."},
                                   {"as", "Put this name before those of the jobs."},
                                   {"cluster", "Create the tables on this cluster, sharded by job."},
                                   {.name = "follow", .help = "Go on sending what is written.", .is_switch = true}},
                    .follows = true},
                   &ClickHouse::push);
  }

  explicit ClickHouse(Host host) : host_(host), source_(source_of(host)) {}

  [[nodiscard]] bool is_active() const { return source_ != nullptr; }

 private:
  [[nodiscard]] int push(const Request& request) const {
    Address address;
    try {
      address = address_of(host_, request.param("to").value_or(""));
    } catch (const std::invalid_argument& fault) {
      throw BadRequest("--to: " + std::string(fault.what()));
    }
    return run_push(host_, address, request);
  }

  Host host_;
  std::unique_ptr<DatabaseSource> source_;
};

}  // namespace
}  // namespace runboard::clickhouse

RUNBOARD_PLUGIN(runboard::clickhouse::ClickHouse)
