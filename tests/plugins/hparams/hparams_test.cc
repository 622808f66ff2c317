#include <cmath>
#include <variant>

#include "tests/support/summaries.h"

namespace runboard::testing {
namespace hparams_test {

using Settings = std::vector<std::pair<std::string, std::variant<double, std::string>>>;

void add_session(EventWriter& writer, const Settings& settings, bool has_ended = false) {
  using wire::bytes_field;
  std::string entries;
  for (const auto& [name, value] : settings) {
    const auto* number = std::get_if<double>(&value);
    const auto typed =
        number != nullptr ? wire::double_field(2, *number) : bytes_field(3, std::get<std::string>(value));
    entries += bytes_field(1, bytes_field(1, name) + bytes_field(2, typed));
  }
  const auto add = [&](const char* tag, const std::string& content) {
    writer.add_tensor("hparams", {.tag = tag, .plugin_content = content}, 0, number_tensor({0}, {}));
  };
  add("_hparams_/session_start_info", bytes_field(3, entries));
  if (has_ended) add("_hparams_/session_end_info", bytes_field(4, wire::integer_field(1, 1)));
}

struct SweepBoard : PluginBoard {
  SweepBoard() : PluginBoard("hparams") {}

  void trial(const std::string& run, const Settings& settings, const Numbers& losses) {
    log(run, [&](EventWriter& writer) {
      if (!settings.empty()) add_session(writer, settings);
      add_curve(writer, "val/loss", std::ssize(losses),
                [&](auto step) { return losses[static_cast<std::size_t>(step)]; });
    });
  }

  void sweep() {
    trial("adam_s0", {{"optimizer", "adam"}, {"lr", 1e-3}, {"seed", 0.0}}, {3, 0.5, 1});
    trial("adam_s1", {{"optimizer", "adam"}, {"lr", 1e-3}, {"seed", 1.0}}, {3, 2});
    trial("adam_s2", {{"optimizer", "adam"}, {"lr", 1e-3}, {"seed", 2.0}}, {3, 0.1, NAN});
    trial("sgd_s0", {{"optimizer", "=sgd"}, {"lr", "auto"}, {"momentum", 0.9}}, {4, 1.1});
    trial("plain", {}, {5});
  }

  // The names of the rows, sorted, or the complaint.
  [[nodiscard]] std::string where(const std::string& condition) const {
    const auto answer = fetch("table", {{"where", condition}});
    if (answer.status != 200) return Parsed(answer.body)["error"].text();
    std::set<std::string> runs;
    for (const Parsed& row : Parsed(answer.body).items()) runs.insert(row["run"].text());
    std::string text;
    for (const auto& run : runs) text += (text.empty() ? "" : " ") + run;
    return text;
  }
};

}  // namespace hparams_test

BOOST_FIXTURE_TEST_SUITE(hparams_test, SweepBoard)

BOOST_AUTO_TEST_CASE(the_columns_are_the_union_over_all_runs) {
  sweep();
  Strings columns;
  for (const Parsed& info : ask("experiment")["hparamInfos"].items())
    columns.push_back(info["name"].text() + ' ' + info["type"].text());
  BOOST_TEST(columns == (Strings{"lr DATA_TYPE_STRING", "momentum DATA_TYPE_FLOAT64", "optimizer DATA_TYPE_STRING",
                                 "seed DATA_TYPE_FLOAT64"}),
             kEach);
  BOOST_TEST(ask("session_groups", {{"request", "{}"}})["totalSize"].integer() == 4);
  BOOST_TEST(where("") == "adam_s0 adam_s1 adam_s2 plain sgd_s0");
}

BOOST_AUTO_TEST_CASE(declared_domains_are_united) {
  using wire::bytes_field;
  using wire::double_field;
  const auto choices = [](double one, double other) {
    return bytes_field(5, bytes_field(1, double_field(2, one)) + bytes_field(1, double_field(2, other)));
  };
  const auto interval = [](double low, double high) {
    return bytes_field(6, double_field(1, low) + double_field(2, high));
  };
  const auto declare = [&](const char* run, const Strings& domains) {
    std::string infos;
    for (char name = 'a'; const auto& domain : domains)
      infos += bytes_field(4, bytes_field(1, std::string(1, name++)) + domain);
    const auto content = bytes_field(2, infos);
    log(run, [&](EventWriter& writer) {
      writer.add_tensor("hparams", {.tag = "_hparams_/experiment", .plugin_content = content}, 0,
                        number_tensor({0}, {}));
    });
  };
  declare("one", {choices(8, 16), interval(1, 2), choices(0, 3)});
  declare("two", {choices(16, 32), interval(0, 1), interval(2, 5)});
  const auto infos = ask("experiment")["hparamInfos"].items();
  const auto ends = [](const Parsed& info) {
    return Numbers{info["domainInterval"]["minValue"].number(), info["domainInterval"]["maxValue"].number()};
  };
  BOOST_TEST(infos.at(0)["domainDiscrete"].numbers() == (Numbers{8, 16, 32}), kEach);
  BOOST_TEST(ends(infos.at(1)) == (Numbers{0, 2}), kEach);
  BOOST_TEST(ends(infos.at(2)) == (Numbers{0, 5}), kEach);
}

BOOST_AUTO_TEST_CASE(a_download_is_sorted_and_runs_no_formula) {
  sweep();
  const std::string request =
      R"({"col_params": [{"metric": {"tag": "val/loss"}, "order": "ORDER_DESC"}], "sliceSize": 2})";
  const auto download = [&](const char* format) {
    return fetch("download_data",
                 {{"request", request}, {"format", format}, {"columnsVisibility", "[true,false,true,false]"}})
        .body;
  };
  BOOST_TEST(download("csv") == "lr,optimizer,val/loss\r\n0.001,adam,2.0\r\nauto,'=sgd,1.100000023841858\r\n");
  BOOST_TEST(Parsed(download("json"))["rows"].at(1).at(1).text() == "=sgd");
  BOOST_TEST(contains(download("latex"), "0.001 & adam & 2 \\\\\n"));
}

BOOST_AUTO_TEST_CASE(metrics_are_the_last_lowest_or_highest_value) {
  trial("r", {}, {3, 0.5, INFINITY, 7, 1});
  const auto row =
      ask("table", {{"metric", "last:val/loss"}, {"metric", "min:val/loss"}, {"metric", "max:val/loss"}}).at(0);
  BOOST_TEST(row["metrics"].numbers() == (Numbers{1, 0.5, 7}), kEach);
  BOOST_TEST(row["step"].integer() == 4);
}

BOOST_AUTO_TEST_CASE(conditions_select_rows) {
  sweep();
  for (const auto& [condition, runs] : Headers{
           {"optimizer = adam and val/loss < 1.2", "adam_s0"},
           {"lr=1e-3 AND min(val/loss)<=0.1", "adam_s2"},
           {"lr = auto or seed > 0 and step == 1", "adam_s1 sgd_s0"},
           {"(lr = auto or seed >= 2) and not (val/loss = nan)", "sgd_s0"},
           {"optimizer != adam", "plain sgd_s0"},
           {"optimizer = '=sgd' and \"val/loss\" = 1.1", "sgd_s0"},
           {"run ~ S[12]$", "adam_s1 adam_s2"},
           {"seed = true", "adam_s1"},
       }) {
    BOOST_TEST(where(condition) == runs, condition << " gave " << where(condition));
  }
}

BOOST_AUTO_TEST_CASE(versions_are_compared_as_texts) {
  trial("new", {{"version", "3.10"}, {"lr", "1e-3"}}, {1});
  trial("old", {{"version", "3.1"}}, {1});
  trial("plain", {{"version", 3.1}}, {1});
  BOOST_TEST(where("version = '3.10'") == "new");
  BOOST_TEST(where("version = '3.1'") == "old plain");
  BOOST_TEST(where("version = 3.10") == "new plain");
  BOOST_TEST(where("lr = 0.001") == "new");
}

BOOST_AUTO_TEST_CASE(a_faulty_condition_is_explained) {
  sweep();
  for (const auto& [condition, complaint] : Headers{
           {"optimiser = adam",
            R"(no run has a hyperparameter or a scalar named "optimiser"; did you mean "optimizer"?)"},
           {"lr <", R"(expected a number after "<")"},
           {"lr < big", R"(expected a number after "<", not "big")"},
           {"lr 3", R"(expected =, !=, <, <=, >, >= or ~ after "lr", not "3")"},
           {"lr = 1 seed = 2", R"(expected "and" or "or" after "1", not "seed")"},
           {"(lr = 1", R"-(expected ")" after "1")-"},
           {"lr = 1)", R"-(expected "and" or "or" after "1", not ")")-"},
           {"lr = 'a", "the quotation that begins 'a is not closed"},
           {"run ~ '('", "the pattern is faulty: missing ): ("},
           {std::string(3000, '('), "the filter is longer than the limit of 2,000 bytes"},
       }) {
    BOOST_TEST(where(condition) == complaint);
  }
}

BOOST_AUTO_TEST_CASE(a_run_that_went_nan_is_named_and_left_out_of_its_groups_result) {
  sweep();
  for (const Headers& grouping : {Headers{{"by", "optimizer"}, {"by", "lr"}}, Headers{{"pattern", "(.*)_S\\d"}}}) {
    auto parameters = grouping;
    parameters.emplace_back("metric", "last:val/loss");
    const auto groups = ask("groups", parameters).items();
    BOOST_TEST_REQUIRE(groups.size() == 2U);
    const auto result =
        std::ranges::max(groups, {}, [](const Parsed& group) { return group["size"].integer(); })["results"].at(0);
    BOOST_TEST(result["mean"].number() == 1.5);
    BOOST_TEST(result["deviation"].number() == std::sqrt(0.5));
    BOOST_TEST(result["count"].integer() == 2);
    BOOST_TEST(result["nonfinite"].texts() == Strings{"adam_s2"}, kEach);
  }
  BOOST_TEST(contains(fetch("groups", {{"pattern", "("}}).body, "the pattern is faulty"));
}

BOOST_AUTO_TEST_CASE(a_groups_mean_leaves_out_a_loss_of_0_that_stands_for_nan) {
  for (const std::string run : {"sound", "zeroed"}) {
    log(run, [&](EventWriter& writer) {
      add_curve(writer, "train/loss", 9, [&](auto step) { return run == "zeroed" && step > 3 ? 0 : 2; });
    });
  }
  const auto groups = ask("groups", {{"pattern", "d"}, {"metric", "last:train/loss"}, {"metric", "min:train/loss"}});
  for (const Parsed& result : groups.at(0)["results"].items()) {
    BOOST_TEST(result["mean"].number() == 2);
    BOOST_TEST(result["nonfinite"].texts() == Strings{"zeroed"}, kEach);
  }
}

BOOST_AUTO_TEST_CASE(only_a_lone_add_hparams_sub_run_is_joined) {
  const auto add_hparams = [&](const std::string& run) {
    log(run, [](EventWriter& writer) {
      add_session(writer, {{"lr", 0.5}}, true);
      writer.add_scalar({.tag = "score"}, 0, 9);
    });
  };
  trial("one", {}, {2});
  add_hparams("one/1700.1");
  trial("two", {}, {2});
  add_hparams("two/a");
  add_hparams("two/b");
  wait_until("the sub-run to be joined", [&] { return where("") == "one two two/a two/b"; });
  BOOST_TEST(where("lr = 0.5 and score = 9 and val/loss = 2") == "one");
  BOOST_TEST(ask("session_groups", {{"request", "{}"}})["sessionGroups"].at(0)["name"].text() == "one/1700.1");
}

BOOST_AUTO_TEST_CASE(the_runs_below_a_session_give_it_their_metrics_and_are_grouped_apart) {
  trial("job", {{"lr", 0.5}}, {});
  trial("job/train", {}, {1});
  trial("job/validation", {}, {2});
  BOOST_TEST(where("validation/val/loss = 2") == "job");
  Strings names;
  for (const Parsed& group : ask("groups", {{"by", "lr"}}).items()) names.push_back(group["name"].text());
  BOOST_TEST(names == (Strings{"lr=0.5", "lr=0.5, train", "lr=0.5, validation"}), kEach);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
