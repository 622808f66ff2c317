#include <algorithm>
#include <cmath>
#include <utility>

#include "runboard/event_writer.h"
#include "tests/plugins/profile/xspace_parts.h"
#include "tests/support/board.h"

namespace runboard::testing {
namespace hlo_test {

using wire::bytes_field;
using wire::integer_field;

const std::string kRoutes = "/data/plugin/profile/";

struct Instruction {
  std::string name;
  std::string opcode;
  Steps operands{};  // By place, from 1.
  Steps called{};
};

std::string computation(std::int64_t id, const std::string& name, const std::vector<Instruction>& instructions) {
  const auto shape = integer_field(2, 11) + integer_field(3, 8) + integer_field(3, 4);
  auto bytes = bytes_field(1, name) + integer_field(5, id) + integer_field(6, std::ssize(instructions));
  std::int64_t place = 0;
  for (const Instruction& instruction : instructions) {
    auto one =
        bytes_field(1, instruction.name) + bytes_field(2, instruction.opcode) + bytes_field(3, shape) +
        bytes_field(7, bytes_field(2, "jit(f)/" + instruction.opcode) + bytes_field(3, "f.py") + integer_field(4, 7)) +
        integer_field(35, ++place);
    for (const auto operand : instruction.operands) one += integer_field(36, operand);
    for (const auto callee : instruction.called) one += integer_field(38, callee);
    bytes += bytes_field(2, one);
  }
  return bytes_field(3, bytes);
}

std::string entry(std::int64_t id, const std::string& name, const std::string& rest = "") {
  return integer_field(1, id) + bytes_field(2, integer_field(1, id) + bytes_field(2, name) + rest);
}

// The module "f(1)", whose instruction "loop" ran for 10 µs, with "inner" for 4 µs of them.
std::string xspace_of(const std::string& computations) {
  const auto proto = bytes_field(5, integer_field(1, 1) + bytes_field(6, bytes_field(1, computations)));
  const auto metadata = bytes_field(2, "/host:metadata") + bytes_field(5, entry(1, "Hlo Proto")) +
                        bytes_field(4, entry(1, "f(1)", proto));
  const auto event = [](std::int64_t id, const std::string& name, std::int64_t micros) {
    return bytes_field(4, integer_field(1, id) + integer_field(2, id) + integer_field(3, micros * 1'000'000) +
                              bytes_field(4, integer_field(1, 1) + bytes_field(5, name)) +
                              bytes_field(4, integer_field(1, 2) + bytes_field(5, "f")) +
                              bytes_field(4, integer_field(1, 3) + integer_field(4, 1)));
  };
  const auto host = bytes_field(2, "/host:CPU") + bytes_field(5, entry(1, "hlo_op")) +
                    bytes_field(5, entry(2, "hlo_module")) + bytes_field(5, entry(3, "program_id")) +
                    bytes_field(4, entry(1, "loop")) + bytes_field(4, entry(2, "inner")) +
                    bytes_field(3, integer_field(1, 1) + event(1, "loop", 10) + event(2, "inner", 4));
  return bytes_field(1, metadata) + bytes_field(1, host);
}

std::string looping_program() {
  return computation(1, "test", {{"p", "parameter"}, {"less", "compare", {1}}}) +
         computation(2, "body", {{"q", "parameter"}, {"inner", "add", {1, 1}}}) +
         computation(3, "main",
                     {{"x", "parameter"}, {"a", "tanh", {1}}, {"b", "negate", {2}}, {"loop", "while", {3}, {2, 1}}});
}

struct HloBoard : Board {
  void load(const std::string& xspace) const {
    write_file(logdir() / "plugins/profile/s/h.xplane.pb", xspace);
    wait_for(kRoutes + "catalog", R"("h")");
    wait_for(kRoutes + "hlo/modules?run=s&host=h", "total_us");
  }

  [[nodiscard]] Parsed ask(const std::string& question, Headers parameters = {}) const {
    parameters.insert(parameters.end(), {{"run", "s"}, {"host", "h"}, {"module", "f(1)"}});
    return json(kRoutes + "hlo/" + question + '?' + form_of(parameters));
  }

  [[nodiscard]] Strings labels_in(const std::string& id, Headers parameters) const {
    parameters.emplace_back("id", id);
    Strings labels;
    for (const Parsed& item : ask("view/levels", parameters)["levels"].at(0)["items"].items()) {
      labels.push_back(item["label"].text());
    }
    return labels;
  }
};

std::string attribute_of(const Parsed& item, const std::string& name) {
  for (const Parsed& attribute : item["attributes"].items()) {
    if (attribute["name"].text() == name) return attribute["value"].text();
  }
  return "none";
}

}  // namespace hlo_test

BOOST_FIXTURE_TEST_SUITE(hlo_test, HloBoard)

BOOST_AUTO_TEST_CASE(the_radius_says_how_much_is_drawn) {
  load(xspace_of(looping_program()));
  BOOST_TEST(labels_in("", {{"instruction", "a"}, {"radius", "1"}}) == (Strings{"x", "a", "b"}), kEach);
  BOOST_TEST(labels_in("", {{"instruction", "loop"}, {"radius", "2"}}) == (Strings{"a", "b", "loop"}), kEach);
  BOOST_TEST(labels_in("", {}) == (Strings{"x", "a", "b", "loop"}), kEach);
  BOOST_TEST(ask("view/levels", {{"id", ""}})["levels"].at(0)["edges"].at(0)["shape"].text() == "f32[8,4]");
}

BOOST_AUTO_TEST_CASE(called_computations_open_in_their_caller) {
  load(xspace_of(looping_program()));
  BOOST_TEST(labels_in("loop", {}) == (Strings{"body", "test"}), kEach);
  const auto centre = ask("centre", {{"instruction", "inner"}, {"radius", "0"}});
  BOOST_TEST(centre["id"].text() == "loop//body/inner");
  BOOST_TEST(centre["caller"].text() == "loop");
  BOOST_TEST(labels_in("", {{"instruction", "inner"}}) == (Strings{"q", "inner"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_node_has_its_origin_and_its_time_counted_once) {
  load(xspace_of(looping_program()));
  const auto loop = ask("view/item", {{"id", "loop"}});
  BOOST_TEST(loop["micros"].integer() == 10);
  BOOST_TEST(attribute_of(loop, "op_name") == "jit(f)/while");
  BOOST_TEST(attribute_of(loop, "source") == "f.py:7");
  BOOST_TEST(attribute_of(loop, "root of") == "main");
  const auto inner = ask("instructions").at(0);
  BOOST_TEST(inner["op"].text() == "f/inner");
  BOOST_TEST(inner["total_us"].number() == 4);
  BOOST_TEST(ask("modules").at(0)["total_us"].number() == 10);
}

BOOST_AUTO_TEST_CASE(every_op_of_a_real_profile_has_its_node) {
  load(read_file(source_path("tests/fixtures/profile/jax_mlp/plugins/profile/2026_12_25_02_44_39/node-a.xplane.pb")));
  std::size_t drawn = 0;
  std::size_t with_source = 0;
  for (const Parsed& module : ask("modules").items()) {
    const auto name = module["name"].text();
    for (const Parsed& row : ask("instructions", {{"module", name}}).items()) {
      const auto item =
          ask("view/item", {{"module", name}, {"instruction", row["name"].text()}, {"id", row["name"].text()}});
      BOOST_TEST(item["micros"].integer() == std::llround(row["total_us"].number()));
      ++drawn;
      if (attribute_of(item, "source").find(".py:") != std::string::npos) ++with_source;
    }
  }
  const auto ops = json(kRoutes + "data?run=s&host=h&tag=op_stats").items();
  BOOST_TEST(
      std::cmp_equal(drawn, std::ranges::count(ops, "XLA", [](const Parsed& op) { return op["category"].text(); })));
  BOOST_TEST(with_source > 0U);
}

BOOST_AUTO_TEST_CASE(unknown_names_are_told) {
  load(xspace_of(looping_program()));
  BOOST_TEST(contains(ask("centre", {{"instruction", "z"}})["error"].text(), "has no instruction \"z\""));
  BOOST_TEST(contains(ask("centre", {{"module", "g"}})["error"].text(), "no HLO module \"g\""));
}

BOOST_AUTO_TEST_CASE(a_computation_that_calls_itself_is_cut_with_a_note) {
  load(xspace_of(computation(1, "main", {{"loop", "call", {}, {1}}})));
  BOOST_TEST(contains(ask("view/summary")["notes"].at(0).text(), "left out"));
}

BOOST_AUTO_TEST_CASE(many_calls_to_a_computation_with_many_edges_are_cut_with_a_note) {
  const std::vector calls(100, Instruction{"call", "call", {}, {1}});
  load(xspace_of(computation(1, "wide", {{"p", "parameter"}, {"all", "tuple", Steps(100'000, 1)}}) +
                 computation(2, "main", calls)));
  BOOST_TEST(contains(ask("view/summary")["notes"].at(0).text(), "left out"));
}

BOOST_AUTO_TEST_CASE(a_long_name_counts_for_every_node_inside_its_own) {
  load(xspace_of(computation(1, "body", std::vector(200, Instruction{"p", "parameter"})) +
                 computation(2, "main", {{std::string(1'000'000, 'n'), "call", {}, {1}}})));
  BOOST_TEST(contains(ask("view/summary")["notes"].at(0).text(), "left out"));
}

BOOST_AUTO_TEST_CASE(an_impossible_time_on_a_tpu_counts_as_it_does_in_op_stats) {
  using namespace xspace;
  std::string events;
  for (std::uint64_t start = 0; const char* picos : {"nan", "-5", "5e24", "3000000"}) {
    events += event(1, times(start += 10, 2) + text_stat(1, "1") + text_stat(2, picos));
  }
  load(xspace_of(looping_program()) +
       plane("/device:TPU:0", line("XLA Ops", events) + event_name(1, "a") + stat_name(1, "program_id") +
                                  stat_name(2, "device_duration_ps")));
  BOOST_TEST(ask("instructions").at(0)["total_us"].number() == 7);
  BOOST_TEST(ask("view/item", {{"id", "a"}})["micros"].integer() == 7);
  BOOST_TEST(json(kRoutes + "data?run=s&host=h&tag=op_stats").at(0)["total_us"].number() == 7);
}

BOOST_AUTO_TEST_CASE(an_operand_that_is_not_there_is_damage) {
  load(xspace_of(computation(1, "main", {{"loop", "negate", {9}}})));
  BOOST_TEST(contains(ask("centre")["error"].text(), "\"f(1)\" is damaged"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
