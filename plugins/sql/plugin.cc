// Serves the runs in a SQLite database of TensorBoard's, and imports log directories into one.
#include "runboard/plugin.h"

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "importer.h"
#include "reader.h"
#include "runboard/detail/environment.h"
#include "runboard/source.h"

namespace runboard::sql {
namespace {

constexpr Flag<std::string> kDatabase{
    .name = "db", .default_value = nullptr, .help = "Serve the runs in this database, given as sqlite:PATH."};
constexpr Flag<bool> kImport{.name = "db_import",
                             .default_value = "false",
                             .help = "Copy the log directories into --db, and keep it up to date."};
constexpr std::string_view kScheme = "sqlite:";

std::string new_temporary_database() {
  auto folder = (std::filesystem::temp_directory_path() / "runboard-import-XXXXXX").string();
  if (::mkdtemp(folder.data()) == nullptr) throw FlagError(kImport, "needs --db, as no temporary folder can be made");
  return folder + "/logs.sqlite";
}

std::string path_in(std::string_view uri) {
  // It is not repeated, as another database's may hold a password.
  if (!uri.starts_with(kScheme) || uri == kScheme) throw FlagError(kDatabase, "expected sqlite:PATH");
  uri.remove_prefix(kScheme.size());
  if (uri.starts_with("//") && !uri.starts_with("///"))
    throw FlagError(kDatabase, "expected sqlite:PATH, with no // before a relative path");
  if (uri.starts_with("//")) uri.remove_prefix(2);
  return uri.starts_with("~/") ? environment_variable("HOME").value_or("~").append(uri.substr(1)) : std::string(uri);
}

std::string database_path(const Host& host) {
  const auto uri = host.flag(kDatabase);
  const bool has_logs = !host.log_directories().empty();
  if (uri.empty() && !host.flag(kImport)) throw Decline("there is no --db");
  if (host.flag(kImport) && !has_logs) throw FlagError(kImport, "needs a --logdir to import");
  if (host.flag(kImport) && !host.is_serving()) throw Decline("--db_import is only for serving");
  if (!uri.empty()) return path_in(uri);
  auto path = new_temporary_database();
  host.info("there is no --db, so the logs are imported into " + path);
  return path;
}

class Sql : public Source {
 public:
  static void describe(Description<Sql>& plugin) { plugin.name("sql").version("1.0").flag(kDatabase).flag(kImport); }

  explicit Sql(Host host) : Sql(host, database_path(host)) {}

  [[nodiscard]] Source* source() { return this; }
  [[nodiscard]] static bool is_active() { return true; }

  // What is served has been committed.
  bool update(const Sink& sink) override {
    if (importer_) importer_->catch_up();
    return reader_.update(sink);
  }

  Tensor load(std::int64_t series_id, const Point& point) override { return reader_.load(series_id, point); }

 private:
  Sql(Host host, const std::string& path) try
      : Source(std::string(kScheme) + path, host.flag(kImport) ? Place::kInPlaceOfLogs : Place::kBesideLogs),
        importer_(host.flag(kImport) ? std::make_unique<Importer>(host, path) : nullptr),
        reader_(path) {
  } catch (const std::runtime_error& error) {
    throw FlagError(kDatabase, "cannot use " + path + ": " + error.what());
  }

  std::unique_ptr<Importer> importer_;  // It makes the file, and must be the last to close it.
  Reader reader_;
};

}  // namespace
}  // namespace runboard::sql

RUNBOARD_PLUGIN(runboard::sql::Sql)
