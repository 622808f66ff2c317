// Hyperparameters from texts and files, and the command that prints them.
#include "tests/support/log_folder.h"
#include "tests/support/summaries.h"

namespace runboard::testing {
namespace settings_test {

struct Configured : LogFolder {
  void job(const std::string& run, const std::string& last = "1") const {
    put(run + "/metrics.csv", "step,loss\n1,9\n2," + last + '\n');
  }

  void sweep() const {
    for (const auto& [run, last, settings] : {std::tuple("a", "2", "lr: 0.1\nseed: 0"),
                                              {"b", "4", "lr: 0.1\nseed: 1"},
                                              {"c", "nan", "lr: 0.001\nseed: 0"}}) {
      job(run, last);
      put(run + std::string("/args.yaml"), settings + std::string("\noutput_dir: =") + run);
    }
  }

  // As JSON.
  [[nodiscard]] std::string hparams(const std::string& run) const {
    const auto row = command({"runs", "--format=json", "--where=run = " + run}).output;
    const auto start = row.find("\"hparams\":") + 10;
    return row.substr(start, row.find(",\"metrics\":") - start);
  }
};

}  // namespace settings_test

BOOST_FIXTURE_TEST_SUITE(settings_test, Configured)

BOOST_AUTO_TEST_CASE(files_beside_the_logs_are_read_flat) {
  put("out/.hydra/config.yaml", "seed: 3\nbase: &base {lr: 1e-3, wd: 0}\nopt:\n  <<: *base\n  wd: 0.1\n");
  job("out/lightning_logs/version_0");
  put("out/lightning_logs/version_0/hparams.yaml",
      "betas: !!python/tuple\n- 0.9\n- 0.99\nact: !!python/name:torch.nn.ReLU ''\nversion: '3.10'\nresume: null\n"
      "model: !!python/object/apply:os.system {tied: true}\n");
  put("out/lightning_logs/version_0/config.json",
      "\xEF\xBB\xBF"
      R"({"layers": [{"n": 1}], "id2label": {"0": "cat"}})");
  BOOST_TEST(hparams("out/lightning_logs/version_0") ==
             R"({"act":"torch.nn.ReLU","base.lr":0.001,"base.wd":0.0,"betas":"[0.9, 0.99]","layers.0.n":1.0,)"
             R"("model.tied":true,"opt.lr":0.001,"opt.wd":0.1,"resume":"None","seed":3.0,"version":"3.10"})");
}

BOOST_AUTO_TEST_CASE(files_from_powershell_are_read) {
  job("run");
  put("run/config.json", as_utf16(u"{\"größe\": 2}\r\n"));
  put("run/args.yaml", as_utf16(u"lr: 0.5\r\n"));
  BOOST_TEST(hparams("run") == R"({"größe":2.0,"lr":0.5})");
}

BOOST_AUTO_TEST_CASE(texts_of_hugging_face_and_cleanrl_are_read) {
  const auto text = [&](const std::string& run, const char* tag, const char* content) {
    EventWriter(logs / run, kEpoch).add_tensor("text", {.tag = tag}, 0, string_tensor({1}, {content}), kEpoch);
  };
  text("hf", "model_config/text_summary", R"({"n_embd": 32})");
  text("rl", "hyperparameters/text_summary", "|param|value|\n|-|-|\n|gamma|0.99|\n|cuda|True|\n|env_id|Pong-v5|");
  BOOST_TEST(hparams("hf") == R"({"n_embd":32.0})");
  BOOST_TEST(hparams("rl") == R"({"cuda":true,"env_id":"Pong-v5","gamma":0.99})");
}

BOOST_AUTO_TEST_CASE(credentials_are_masked_and_tokens_of_text_are_not) {
  job("run");
  put("run/config.json", R"({"hub_token": "S1", "api_key": "S2", "wandb": {"apiKey": "S3"}, "db_password": 4711,
      "AWS_SECRET_ACCESS_KEY": "S4", "uri": "postgres://me:S5@db/x", "url": "https://h/x?token=S6&a=1",
      "loggers": [{"token": "S7"}], "other": "hf_S8aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
      "max_tokens": 512, "eos_token": "</s>", "pad_token_id": 0, "sort_key": "length", "use_auth_token": true})");
  const auto shown = hparams("run");
  for (const char* secret : {"S1", "S2", "S3", "S4", "S5", "S6", "S7", "S8", "4711"})
    BOOST_TEST(!contains(shown, secret), secret);
  for (const char* kept : {R"("max_tokens":512)", R"("eos_token":"</s>")", R"("pad_token_id":0)",
                           R"("sort_key":"length")", R"("use_auth_token":true)", "postgres://me:********@db/x"}) {
    BOOST_TEST(contains(shown, kept));
  }
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_read_is_named_and_costs_only_its_settings) {
  std::string laughs = "a0: &a0 [{x: 1}, {x: 1}]\n";
  for (int level = 1; level < 40; ++level) {
    const auto before = "*a" + std::to_string(level - 1);
    laughs += 'a' + std::to_string(level) + ": &a" + std::to_string(level) + " [" + before + ", " + before + ", " +
              before + "]\n";
  }
  job("run");
  put("run/hparams.yaml", laughs);
  put("run/args.yaml", "lr: 1\nbad: [\n");
  put("run/config.json", "{\n\"lr\": }");
  put("run/params.json", R"({"kept": 1})");
  write_file(scratch / "private.json", R"({"secret_plan": 1})");
  std::filesystem::create_symlink(scratch / "private.json", logs / "run/args.json");
  BOOST_TEST(hparams("run") == R"({"kept":1.0})");
  const auto said = complaints();
  for (const char* cause : {"hparams.yaml are left out: with its aliases", "args.yaml are left out: line 3",
                            "config.json are left out: line 2", "args.json are left out"}) {
    BOOST_TEST(contains(said, cause));
  }
}

BOOST_AUTO_TEST_CASE(the_placeholder_of_lightning_is_no_default_column) {
  put(std::string("run/") + kEventFile, scalar("hp_metric", 0, -1, kEpoch) + scalar("speed", 0, 1, kEpoch));
  BOOST_TEST(command({"runs"}).output == "run  status  step  speed\nrun  silent     0      1  \u2581\n");
}

BOOST_AUTO_TEST_CASE(the_table_is_filtered_sorted_and_grouped) {
  sweep();
  BOOST_TEST(command({"runs", "--where", "lr > 0.01", "--sort=-loss"}).output ==
             "run  status  step  loss      seed\n"
             "b    silent     2     4  \u2588\u2581     1\n"
             "a    silent     2     2  \u2588\u2581     0\n");
  BOOST_TEST(command({"runs", "--format=csv", "--metric=max(loss)", "--metric=loss", "--sort=loss"}).output ==
             "run,label,status,serious,step,max(loss),loss,lr,output_dir,seed\n"
             "a,a,silent,,2,9,2,0.1,'=a,0\nb,b,silent,,2,9,4,0.1,'=b,1\nc,c,silent,nonfinite,2,9,nan,0.001,'=c,0\n");
  BOOST_TEST(command({"runs", "--format=csv", "--group_by=all_but_seed", "--sort=loss"}).output ==
             "group,jobs,serious,loss,loss deviation,loss not finite\nlr=0.1,2,0,3,1.4142135623730951,0\n"
             "lr=0.001,1,1,,,1\n");
}

BOOST_AUTO_TEST_CASE(a_misspelt_name_gets_the_nearest_one) {
  sweep();
  for (const char* flag : {"--where=los < 1", "--sort=los", "--metric=min(los)"}) {
    const Outcome outcome = command({"runs", flag});
    BOOST_TEST(outcome.code != 0);
    BOOST_TEST(contains(outcome.errors, R"(did you mean "loss"?)"));
  }
  BOOST_TEST(contains(command({"runs", "--group_by=sead"}).errors, R"(did you mean "seed"?)"));
}

BOOST_AUTO_TEST_CASE(a_name_cannot_steer_the_terminal) {
  job("\x1B[2J");
  BOOST_TEST(contains(command({"runs"}).output, "\\x1B[2J  silent"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
