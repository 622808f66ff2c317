#include "schema.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "rows.h"
#include "runboard/text.h"

namespace runboard::clickhouse {
namespace {

// It is created once all nodes of the push have everything else.
constexpr const char* kVersionView = "runboard_schema";
constexpr const char* kShardSuffix = "_local";

struct View {
  const char* name;
  const char* query;  // {NAME} stands for a table on the same shard.
};

constexpr View kJobsView{"jobs", R"(
  SELECT job, attempt, attempt = attempt_count AS is_latest, start_time, last_time,
    arrayMap(pair -> pair.1, attributes) AS attribute_keys, arrayMap(pair -> pair.2, attributes) AS attribute_values,
    origin, job_id
  FROM (
    SELECT job, origin, job_id, length(attempts_start_time) AS attempt_count, attempts_start_time, attempts_last_time,
      attempts_attributes
    FROM {job_rows} FINAL WHERE NOT is_removed)
  ARRAY JOIN attempts_start_time AS start_time, attempts_last_time AS last_time, attempts_attributes AS attributes,
    arrayEnumerate(attempts_start_time) AS attempt)"};

constexpr View kSeriesView{"series", R"(
  SELECT job, attempt, attempt = attempt_count AS is_latest, plugin, tag, holds_scalars, lists_count[1] AS steps,
    landmarks[-1].2 AS last_step, landmarks[-1].4 AS last_value,
    if(empty(finite), nan, arrayReduce('min', finite)) AS min_value,
    if(empty(finite), nan, arrayReduce('max', finite)) AS max_value, job_id, series_id
  FROM (
    SELECT job_id, series_id, attempt, plugin, tag, holds_scalars, lists_count, lists_landmarks[1] AS landmarks,
      arrayFilter(x -> isFinite(x), arrayMap(point -> point.4, landmarks)) AS finite
    FROM {series_rows} FINAL WHERE NOT is_removed) AS s
  ALL INNER JOIN (
    SELECT job_id, job, length(attempts_start_time) AS attempt_count FROM {job_rows} FINAL WHERE NOT is_removed) AS j
  USING job_id
  WHERE attempt <= attempt_count)"};

constexpr View kScalarsView{"scalars", R"(
  SELECT job, attempt, is_latest, tag, step, wall_time, value, ['main', 'abandoned', 'repeat'][list + 1] AS role,
    job_id, series_id
  FROM (
    SELECT job_id, series_id, list, slot, position, step, wall_time, value FROM {point_rows} FINAL WHERE list < 3) AS p
  ALL INNER JOIN (
    SELECT series_id, job, attempt, is_latest, tag, lists_count, lists_split, lists_head_slot, lists_tail_slot
    FROM (SELECT series_id, job, attempt, is_latest, tag FROM {series} WHERE holds_scalars) AS names
    ALL INNER JOIN (
      SELECT series_id, lists_count, lists_split, lists_head_slot, lists_tail_slot FROM {series_rows} FINAL) AS lists
    USING series_id) AS s
  USING series_id
  WHERE position < lists_count[list + 1]
    AND slot = if(position < lists_split[list + 1], lists_head_slot[list + 1], lists_tail_slot[list + 1]))"};

constexpr std::array kViews{kJobsView, kSeriesView, kScalarsView};

struct Name {
  static void fields(auto& self, const auto& visit) { visit("name", self.name); }

  std::string name;
};

struct Version {
  static void fields(auto& self, const auto& visit) { visit("toUInt32(version)", self.number); }

  std::uint32_t number = 0;
};

struct ClusterName {
  static void fields(auto& self, const auto& visit) { visit("cluster", self.name); }

  std::string name;
};

struct Replica {
  static void fields(auto& self, const auto& visit) {
    visit("toUInt32(replica_num)", self.number);
    visit("toUInt32(shard_weight)", self.shard_weight);
  }

  std::uint32_t number = 0;
  std::uint32_t shard_weight = 0;
};

std::set<std::string> tables_in(Database& database, const std::string& name, std::optional<std::size_t> node) {
  std::set<std::string> names;
  for (Name& each :
       database.select<Name>("system.tables WHERE database = '" + name + '\'', Database::kForCatalog, node))
    names.insert(std::move(each.name));
  return names;
}

std::vector<Replica> replicas_of(Database& database, const std::string& cluster, std::optional<std::size_t> node) {
  return database.select<Replica>("system.clusters WHERE cluster = '" + cluster + '\'', Database::kForCatalog, node);
}

void check_version(Database& database, std::optional<std::size_t> node) {
  const auto found = database.select<Version>(database.table(kVersionView), Database::kForCatalog, node);
  const auto version = found.empty() ? 0 : found.front().number;
  if (version == kSchemaVersion) return;
  throw DatabaseError("its schema has version " + std::to_string(version) + ", and this runboard knows only version " +
                          std::to_string(kSchemaVersion) + "; use a newer runboard",
                      true);
}

// The cluster that the node's tables span, which is empty for a single server. Nothing if it does not have them all.
std::optional<std::string> cluster_of_node(Database& database, std::optional<std::size_t> node) {
  const auto tables = tables_in(database, database.address().database, node);
  if (tables.contains(kVersionView)) {
    check_version(database, node);
    return database.select<ClusterName>(database.table(kVersionView), Database::kForCatalog, node).at(0).name;
  }
  for (const View& view : kViews) {
    if (tables.contains(view.name) && !tables.contains(JobRow::kTable))
      throw DatabaseError("it has a table " + std::string(view.name) + " that is not runboard's; name another database",
                          true);
  }
  return std::nullopt;
}

// The statements that create everything on one node, or through ClickHouse Keeper on all.
class Definitions {
 public:
  Definitions(Database& database, std::string cluster, std::size_t node)
      : database_(&database), cluster_(std::move(cluster)) {
    if (cluster_.empty()) return;
    const auto replicas = replicas_of(database, cluster_, node);
    if (replicas.empty())
      throw DatabaseError(
          database.address().nodes[node] + " knows no cluster " + cluster_ + "; system.clusters lists them", true);
    const auto system = tables_in(database, "system", node);
    has_keeper_ = system.contains("zookeeper");
    is_replicated_ = has_keeper_ && std::ranges::max(replicas, {}, &Replica::number).number > 1;
  }

  // The last creates the view of the version.
  [[nodiscard]] std::vector<std::string> statements() && {
    statements_.push_back("CREATE DATABASE IF NOT EXISTS `" + database_->address().database + '`' + on_cluster());
    // A granule is the least that a query reads, and most series are short.
    add_table<JobRow>("job_id", 128);
    add_table<SeriesRow>("job_id, series_id", 1024);
    add_table<PointRow>("job_id, series_id, list, position, slot", 1024);
    add_table<TensorRow>("job_id, series_id, step, item", 8);
    std::ranges::for_each(kViews, [this](const View& view) { add_view(view); });
    create("VIEW", kVersionView,
           "AS SELECT toUInt32(" + std::to_string(kSchemaVersion) + ") AS version, '" + cluster_ + "' AS cluster");
    return std::move(statements_);
  }

 private:
  [[nodiscard]] std::string on_cluster() const { return has_keeper_ ? " ON CLUSTER `" + cluster_ + '`' : ""; }
  [[nodiscard]] std::string on_shard(const std::string& name) const {
    return cluster_.empty() ? name : name + kShardSuffix;
  }

  void create(const std::string& kind, const std::string& name, const std::string& definition) {
    statements_.push_back("CREATE " + kind + " IF NOT EXISTS " + database_->table(name) + on_cluster() + ' ' +
                          definition);
  }

  void add_distributed(const std::string& name) {
    if (cluster_.empty()) return;
    create("TABLE", name,
           "AS " + database_->table(on_shard(name)) + " ENGINE = Distributed('" + cluster_ + "', '" +
               database_->address().database + "', '" + on_shard(name) + "', job_id % " +
               std::to_string(Shards::kKeys) + ')');
  }

  template <typename Row>
  void add_table(const std::string& key, int granularity) {
    const auto columns = columns_of<Row>(Types::kGiven);
    const auto path = "/clickhouse/tables/{shard}/" + database_->address().database + '/' + Row::kTable;
    const auto engine = is_replicated_ ? "ReplicatedReplacingMergeTree('" + path + "', '{replica}', revision)"
                                       : "ReplacingMergeTree(revision)";
    create("TABLE", on_shard(Row::kTable),
           '(' + columns + ") ENGINE = " + engine + " ORDER BY (" + key +
               ") SETTINGS index_granularity = " + std::to_string(granularity));
    add_distributed(Row::kTable);
  }

  // All rows of a job lie on one shard, so each shard joins its own.
  void add_view(const View& view) {
    std::string query = view.query;
    for (const std::string name : {JobRow::kTable, SeriesRow::kTable, PointRow::kTable, "series"}) {
      const auto placeholder = '{' + name + '}';
      query = replace_all(std::move(query), placeholder, database_->table(on_shard(name)));
    }
    create("VIEW", on_shard(view.name), "AS" + query);
    add_distributed(view.name);
  }

  Database* database_;
  std::string cluster_;
  bool has_keeper_ = false;
  bool is_replicated_ = false;
  std::vector<std::string> statements_;
};

// Why not all shards have the tables. Empty if they do.
std::string fault_of_shards(Database& database) {
  try {
    std::ignore = database.select_where<TensorRow>("job_id IN (0)");  // It is created last.
    return "";
  } catch (const DatabaseError& error) {
    if (!error.is_lasting) throw;
    return error.what();
  }
}

// Returns whether the node has the tables.
bool check_node(Database& database, std::optional<std::size_t> node, const std::string& cluster) {
  const auto found = cluster_of_node(database, node);
  if (found && !cluster.empty() && *found != cluster) {
    throw DatabaseError("its tables were made " + (found->empty() ? "for one server" : "for the cluster " + *found) +
                            "; leave out --cluster, or name another database",
                        true);
  }
  if (found.value_or(cluster).empty() && database.address().nodes.size() > 1)
    throw DatabaseError("several nodes must be of one cluster; give its name in --cluster", true);
  return found.has_value();
}

}  // namespace

void check_schema(Database& database) {
  if (!tables_in(database, database.address().database, {}).contains(kVersionView))
    throw DatabaseError("it has no tables of runboard's yet; `runboard push` creates them", true);
  check_version(database, {});
}

void create_schema(Database& database, const std::string& cluster) {
  // Only creating needs every node to answer.
  if (check_node(database, {}, cluster) && fault_of_shards(database).empty()) return;
  std::vector<std::size_t> unfinished;
  for (std::size_t node = 0; node < database.address().nodes.size(); ++node) {
    if (!check_node(database, node, cluster)) unfinished.push_back(node);
  }
  std::vector<std::string> last_statements;
  for (const auto node : unfinished) {
    auto statements = Definitions(database, cluster, node).statements();
    last_statements.push_back(std::move(statements.back()));
    statements.pop_back();
    for (const std::string& statement : statements) database.execute(statement, node);
  }
  for (std::size_t index = 0; index < unfinished.size(); ++index)
    database.execute(last_statements[index], unfinished[index]);
  if (const auto fault = fault_of_shards(database); !fault.empty()) {
    throw DatabaseError(fault +
                            "; if a shard lacks the tables, push once with --cluster and every node in --to, as in "
                            "clickhouse://A:8123,B:8123/DATABASE",
                        true);
  }
}

Shards::Shards(Database& database) {
  const auto cluster = cluster_of_node(database, {}).value_or("");
  if (!is_plain_name(cluster)) return;
  std::uint64_t total = 0;
  for (const Replica& replica : replicas_of(database, cluster, {})) {
    if (replica.number == 1) total += replica.shard_weight;
  }
  weight_ = std::clamp<std::uint64_t>(total, 1, kKeys);
}

}  // namespace runboard::clickhouse
