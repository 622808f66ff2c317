#include "address.h"
#include "row_binary.h"
#include "serve/job_description.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

using clickhouse::JobRow;
using clickhouse::SeriesRow;

std::string marked(const auto& row) {
  std::string bytes = "\1";
  clickhouse::append_row(bytes, row);
  return bytes;
}

void read_series(std::string_view input) {
  const JobRow job{.attempts = {{}}};
  for (SeriesRow& row : clickhouse::parse_marked_rows<SeriesRow>(input)) {
    const auto bytes = marked(row);
    require(marked(clickhouse::parse_marked_rows<SeriesRow>(bytes).at(0)) == bytes, "a row reads back as written");
    row.attempt = 1;
    if (row.is_sound()) std::ignore = clickhouse::JobDescription("job", job, {&row, 1}).plain();
  }
}

void read_url(std::string_view input) try {
  const auto address = clickhouse::Address::parse(input);
  require(clickhouse::Address::parse(address.location()).location() == address.location(), "a location is a URL");
  require(address.location().find_first_of("@'`\\ ") == std::string::npos, "a location has no account and no quote");
} catch (const std::invalid_argument& refusal) {
  throw std::runtime_error(refusal.what());
}

}  // namespace

std::vector<Target> targets() {
  const clickhouse::List list{.count = 1, .landmarks = {{.step = 5}}, .checksums = {{.count = 1, .hash = 2}}};
  const SeriesRow series{.plugin = "scalars",
                         .tag = "loss",
                         .contents = {"a"},
                         .restarts = {{}},
                         .lists = {list, {}, {}},
                         .parts = {{.count = 1}}};
  return {{"clickhouse_rows", read_series, {marked(series)}},
          {"clickhouse_url", read_url, {"clickhouses://ann@a.lab:8443,[::1]/team"}}};
}

}  // namespace runboard::fuzz
