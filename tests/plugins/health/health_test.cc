#include <cmath>
#include <functional>
#include <random>

#include "tests/support/summaries.h"

namespace runboard::testing {
namespace health_test {

using Shape = std::function<double(double step)>;

struct HealthBoard : PluginBoard {
  explicit HealthBoard(const Launch& launch = {}) : PluginBoard("health", launch) {}

  // Each as "kind run tag step".
  [[nodiscard]] Strings findings(bool only_serious = false) const {
    Strings texts;
    for (const Parsed& finding : ask("findings").items()) {
      if (only_serious && finding["severity"].text() != "serious") continue;
      const auto kind = finding["kind"].text();
      const auto place =
          kind == "damage" ? "" : ' ' + finding["tag"].text() + ' ' + std::to_string(finding["step"].integer());
      texts.push_back(kind + ' ' + finding["run"].text() + place);
    }
    std::ranges::sort(texts);
    return texts;
  }

  [[nodiscard]] Strings serious() const { return findings(true); }

  // For runs of different lengths that are not meant as siblings.
  [[nodiscard]] static Strings without_stalls(Strings texts) {
    std::erase_if(texts, [](const std::string& text) { return text.starts_with("stall"); });
    return texts;
  }

  void curves(const std::string& run, std::int64_t count, const std::map<std::string, Shape>& shapes) {
    log(run, [&](EventWriter& writer) {
      for (const auto& [tag, shape] : shapes) add_curve(writer, tag, count, shape);
    });
  }

  double noise() { return std::normal_distribution<>()(random); }
  double falling(double step) { return 1 + (3 * std::exp(-step / 600)) + (0.04 * noise()); }

  std::mt19937 random{1};
};

}  // namespace health_test

BOOST_FIXTURE_TEST_SUITE(health_test, HealthBoard)

BOOST_AUTO_TEST_CASE(spikes_are_found_at_their_exact_steps) {
  curves("r", 3000,
         {{"train/loss", [&](double step) { return step == 700 || step == 2999 ? 9 : falling(step); }},
          {"slow_loss",
           [&](double step) { return falling(step) + (step >= 1500 ? 4 * std::exp((1500 - step) / 200) : 0); }},
          {"accuracy", [&](double step) { return step == 1234 ? 0.1 : 0.9 + (0.01 * noise()); }}});
  BOOST_TEST(findings() == (Strings{"spike r accuracy 1234", "spike r slow_loss 1500", "spike r train/loss 2999",
                                    "spike r train/loss 700"}),
             kEach);
}

// Most of the names say nothing, so that it is the shapes that are judged.
BOOST_AUTO_TEST_CASE(schedules_counters_noise_and_a_falling_loss_are_no_spikes) {
  curves("r", 10'000,
         {{"step decay", [](double step) { return std::pow(0.1, std::floor(step / 3000)); }},
          {"warm-up", [](double step) { return std::min(step / 500, 1.0) * (1 - (step / 10'000)); }},
          {"warm restarts", [](double step) { return 1 + std::cos(3.14 * std::fmod(step, 700) / 700); }},
          {"loss weight", [](double step) { return 1 + std::cos(3.14 * std::fmod(step, 2000) / 2000); }},
          {"counter", [](double step) { return step * 4096; }},
          {"counter that resets", [](double step) { return std::fmod(step, 391); }},
          {"sparse", [&](double /*step*/) { return noise() > 3 ? 1 : 0; }},
          {"heavy tails", [&](double /*step*/) { return std::exp(noise()); }},
          {"wild", [&](double /*step*/) { return noise() / std::hypot(noise(), noise()); }},
          {"habit", [&](double step) { return std::fmod(step, 100) == 99 ? 50 : noise(); }},
          {"level shift", [&](double step) { return (step < 5000 ? 0 : 100) + noise(); }},
          {"rollout/epRewMean", [&](double step) { return step == 5000 ? 900 : noise(); }},
          {"loss", [&](double step) { return falling(step) - (step < 5000 ? 0 : 0.8); }},
          {"noisy loss", [&](double step) { return falling(step) * std::exp(0.5 * noise()); }}});
  BOOST_TEST(findings() == Strings{}, kEach);
}

BOOST_AUTO_TEST_CASE(a_habit_is_known_however_long_the_series) {
  curves("r", 50'000, {{"habit", [](double step) { return std::fmod(step, 100) == 99 ? 50 : std::sin(step); }}});
  BOOST_TEST(findings().size() == 0U);
}

BOOST_AUTO_TEST_CASE(many_small_spikes_do_not_hide_a_later_large_one) {
  const auto shape = [](double step) { return std::fmod(step, 250) == 249 ? 10 : std::sin(step); };
  curves("r", 55'000, {{"x", [&](double step) { return step == 54'100 ? 1000 : shape(step); }}});
  const auto found = findings();
  BOOST_TEST(found.size() == 200U);
  BOOST_TEST(std::ranges::count(found, "spike r x 54100") == 1);
}

BOOST_AUTO_TEST_CASE(repeated_steps_do_not_crowd_out_a_restart) {
  curves("r", 20, {{"loss", [](double /*step*/) { return 1; }}});
  log("r", [](EventWriter& writer) {
    for (int twice = 20; twice < 600; ++twice) writer.add_scalar({.tag = "loss"}, twice / 2, 1, kEpoch + 100 + twice);
  });
  BOOST_TEST(findings() == Strings{"restart r loss 10"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_run_that_grows_gives_what_it_would_read_whole) {
  const auto loss = [&](double step) { return step == 150 || step == 420 ? 30 : falling(step); };
  curves("r", 300, {{"loss", loss}});
  BOOST_TEST(findings() == Strings{"spike r loss 150"}, kEach);
  const auto resume = [&](int from) {
    log("r", [&](EventWriter& writer) {
      for (int step = from; step < 500; ++step)
        writer.add_scalar({.tag = "loss"}, step, loss(step + (from == 400 ? 0.5 : 0)), kEpoch + (9 * from) + step);
    });
  };
  resume(300);
  BOOST_TEST(findings() == (Strings{"spike r loss 150", "spike r loss 420"}), kEach);
  resume(400);
  BOOST_TEST(findings() == (Strings{"restart r loss 400", "spike r loss 150"}), kEach);
}

BOOST_AUTO_TEST_CASE(a_lasting_nan_is_named_at_its_own_step_whatever_came_before) {
  curves("r", 100,
         {{"a loss", [](double step) { return step < 61 ? 1 : NAN; }},
          {"accuracy", [](double step) { return step < 62 ? 1 : NAN; }},
          {"grad_norm", [](double step) { return step < 3 ? INFINITY : 1; }},
          {"layer3/grad", [&](double step) { return (step < 58 ? 1 : 50) + (0.01 * noise()); }}});
  BOOST_TEST(findings() == (Strings{"nonfinite r a loss 61", "nonfinite r grad_norm 0"}), kEach);
  BOOST_TEST(serious() == Strings{"nonfinite r a loss 61"}, kEach);
  const auto lasting = ask("findings").at(0);
  BOOST_TEST(lasting["later_tags"].integer() == 1);
  BOOST_TEST(lasting["moved_first"].items().size() == 1U);
  BOOST_TEST(lasting["moved_first"].at(0)["tag"].text() == "layer3/grad");
  BOOST_TEST(lasting["moved_first"].at(0)["step"].integer() == 58);
}

BOOST_AUTO_TEST_CASE(a_nan_that_is_usual_is_a_notice_unless_nothing_trains) {
  const Shape nan = [](double /*step*/) { return NAN; };
  const Shape loss = [&](double step) { return falling(step); };
  curves("a/empty_set", 50, {{"loss", loss}, {"val_loss", nan}});
  curves("b/overflows", 50, {{"loss", loss}, {"grad_norm", [](double step) { return step == 49 ? INFINITY : 1; }}});
  curves("c/shown_as_zero", 50, {{"loss", [](double /*step*/) { return 0; }}, {"val_loss", nan}});
  BOOST_TEST(findings().size() == 3U);
  BOOST_TEST(serious() == Strings{"nonfinite c/shown_as_zero val_loss 0"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_divergence_is_found_at_its_onset) {
  curves("a/early", 4, {{"loss", [](double step) { return step < 2 ? 2.7 - (step / 10) : 400 * step; }}});
  curves("b/late", 3000, {{"loss", [&](double step) { return falling(step) * (step < 2990 ? 1 : 900); }}});
  curves("c/gradual", 460, {{"loss", [&](double step) { return falling(step) + std::exp((step - 400) / 5); }}});
  curves("d/to_chance", 3000, {{"loss", [&](double step) { return step < 2000 ? falling(step) : 4; }}});
  const auto found = without_stalls(findings());
  BOOST_TEST_REQUIRE(found.size() == 4U);
  BOOST_TEST(found == without_stalls(serious()), kEach);
  BOOST_TEST(found[0] == "divergence a/early loss 2");
  BOOST_TEST(found[1] == "divergence b/late loss 2990");
  BOOST_TEST(found[2].starts_with("divergence c/gradual loss 40"), found[2]);
  BOOST_TEST(found[3] == "divergence d/to_chance loss 2000");
}

BOOST_AUTO_TEST_CASE(the_only_loss_is_the_objective_and_neither_a_dip_nor_a_zero_hides_its_end) {
  const auto ending = [&](const Shape& end) {
    return Shape([this, end](double step) { return step < 200 ? falling(step) : end(step); });
  };
  const Shape high = ending([](double /*step*/) { return 800; });
  curves("a/named", 300, {{"train/ce_loss", high}});
  curves("b/entropy", 300, {{"train/cross_entropy", high}});
  curves("c/dip", 300, {{"loss", ending([](double step) { return step == 298 ? 0.9 : 800; })}});
  curves("d/zero", 300, {{"loss", ending([](double /*step*/) { return 0; })}});
  curves("e/solved", 300, {{"loss", [](double step) { return std::floor(1e4 * std::exp(-step / 20)) / 1e4; }}});
  BOOST_TEST(without_stalls(serious()) ==
                 (Strings{"divergence a/named train/ce_loss 200", "divergence b/entropy train/cross_entropy 200",
                          "divergence c/dip loss 200", "nonfinite d/zero loss 200"}),
             kEach);
}

BOOST_AUTO_TEST_CASE(overfitting_noise_terms_and_new_folds_are_no_divergence) {
  const auto rising = [](double step) { return 0.01 + (step / 100); };
  curves("a/overfits", 300,
         {{"val/loss", [](double step) { return 0.3 + (std::abs(step - 30) / 100); }},
          {"kl_loss", rising},
          {"train/loss", [&](double step) { return falling(step); }}});
  curves("b/diffusion", 2000, {{"loss", [&](double step) { return step == 0 ? 0.002 : 0.1 * std::exp(noise()); }}});
  curves("c/folds", 1010, {{"loss", [](double step) { return 0.1 + (2 * std::exp(-std::fmod(step, 500) / 50)); }}});
  curves("d/agent", 300, {{"train/loss", rising}, {"rollout/ep_rew_mean", rising}});
  curves("g/policy", 300,
         {{"loss", [&](double step) { return 1e-9 + (step * std::exp(noise() / 9) / 1e4); }}, {"reward", rising}});
  curves("f/running_sum", 300, {{"loss", [](double step) { return 2 * (step + 1); }}});
  curves("e/negative", 300, {{"loss", [](double step) { return (step / 100) - 0.5; }}});
  BOOST_TEST(without_stalls(serious()) == Strings{}, kEach);
}

BOOST_AUTO_TEST_CASE(a_flat_loss_can_spike_and_a_ramp_or_an_agents_noise_cannot) {
  const Shape spiky = [&](double step) { return step == 200 ? 9 : 1 + (0.01 * noise()); };
  curves("a/flat", 400, {{"loss", [](double step) { return step == 128 ? -0.07 : -20; }}, {"system/cpu", spiky}});
  curves("b/ramp", 400,
         {{"loss", [&](double step) { return 1 + (0.004 * std::clamp(step - 150, 0.0, 50.0)) + (0.002 * noise()); }}});
  curves("c/agent", 400, {{"losses/value_loss", spiky}, {"charts/episodic_return", spiky}});
  BOOST_TEST(findings() == Strings{"spike a/flat loss 128"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_job_that_has_summed_up_has_not_stalled) {
  const Shape flat = [](double /*step*/) { return 1; };
  curves("long", 1000, {{"train/loss", flat}});
  curves("short", 400, {{"train/loss", flat}});
  BOOST_TEST(serious() == Strings{"stall short train/loss 399"}, kEach);
  log("short", [](EventWriter& writer) { writer.add_scalar({.tag = "train/train_runtime"}, 399, 400, kEpoch + 400); });
  BOOST_TEST(findings() == Strings{}, kEach);
}

BOOST_AUTO_TEST_CASE(a_stall_is_a_run_that_its_siblings_have_left_behind) {
  const std::map<std::string, Shape> flat{{"loss", [](double /*step*/) { return 1; }}};
  curves("sweep/a", 1000, flat);
  curves("sweep/b", 995, flat);
  curves("sweep/dead", 400, flat);
  curves("other/short", 100, flat);
  BOOST_TEST(findings() == Strings{"stall sweep/dead loss 399"}, kEach);
}

BOOST_AUTO_TEST_CASE(a_stall_is_measured_by_the_median_of_the_siblings_still_at_work) {
  for (const int count : {100, 300, 500, 700, 900}) {
    curves(std::to_string(count), count, {{"loss", [](double /*step*/) { return 1; }}});
  }
  std::map<std::string, std::int64_t> medians;
  for (const Parsed& stall : ask("findings").items()) medians[stall["run"].text()] = stall["siblings_step"].integer();
  BOOST_TEST((medians == decltype(medians){{"100", 499}, {"300", 699}, {"500", 699}, {"700", 899}}));
}

BOOST_AUTO_TEST_CASE(damage_is_listed_with_its_place) {
  append("r", losses(0, 3) + std::string(40, 'x') + losses(3, 6));
  wait_for_steps("r", steps_from(0, 6));
  BOOST_TEST(findings() == Strings{"damage r"}, kEach);
  BOOST_TEST(ask("findings").at(0)["offset"].integer() == std::ssize(losses(0, 3)));
}

// The demo really trains its networks, and spoils the batch of step 1500 in four of them.
BOOST_AUTO_TEST_CASE(in_real_training_only_what_went_wrong_is_found) {
  const TemporaryDirectory logs;
  BOOST_TEST_REQUIRE(run_command({build_path("examples/demo/spirals_demo"), logs.path()}).code == 0);
  const HealthBoard real({.logdir = logs.path()});
  real.wait_until_loaded();
  auto found = real.findings();
  std::erase_if(found, [](const std::string& finding) {
    return finding.find("train/loss") == std::string::npos && finding.ends_with(" 1500");
  });
  BOOST_TEST(found == (Strings{"nonfinite lr0.03_w64_s1 train/loss 1500", "restart lr0.1_w16_s1 train/loss 1000",
                               "spike lr0.03_w64_s2 train/loss 1500", "spike lr0.1_w64_s2 train/loss 1500",
                               "spike lr0.5_w64_s2 train/loss 1500"}),
             kEach);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
