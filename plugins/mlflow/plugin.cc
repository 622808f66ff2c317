// Reads what MLflow has tracked, from its folders or from mlflow.db.
#include "runboard/plugin.h"

#include "database.h"
#include "folders.h"
#include "run_record.h"
#include "runboard/reader.h"
#include "tables.h"

namespace runboard::mlflow {
namespace {

bool is_database_name(std::string_view name) {
  return (name.starts_with("mlflow") || name.starts_with("mlruns")) &&
         (name.ends_with(".db") || name.ends_with(".sqlite"));
}

class Mlflow : public Reader {
 public:
  static void describe(Description<Mlflow>& plugin) { plugin.name("mlflow").version("1.0"); }

  explicit Mlflow(Host host) : host_(host) {}

  [[nodiscard]] Reader* reader() { return this; }

  [[nodiscard]] std::optional<Claim> claim(const Candidate& file) const override {
    if (is_database_name(file.name)) return Claim{.growth = RUNBOARD_DATABASE, .precedence = kPrecedence};
    return claim_in_folders(file);
  }

  [[nodiscard]] std::size_t parse(const Chunk& chunk, Output& output) const override {
    const Path path = host_.path(chunk.path);
    return is_database_name(path.name()) ? parse_database(chunk, output) : parse_in_folders(chunk, path, output);
  }

  [[nodiscard]] Tensor load(std::string_view path, std::string_view /*plugin*/, std::string_view /*tag*/,
                            const runboard_point& point) const override {
    return load_table(host_.path(path), point.step);
  }

 private:
  Host host_;
};

}  // namespace
}  // namespace runboard::mlflow

RUNBOARD_PLUGIN(runboard::mlflow::Mlflow)
