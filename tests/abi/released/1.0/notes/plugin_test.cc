#include <runboard/testing.h>

namespace {

using runboard::testing::expect_contains;
using runboard::testing::expect_equal;
using runboard::testing::Server;

std::string route(const std::string& name) { return "/data/plugin/notes/" + name; }

void log_losses(const Server& server, double opened, std::int64_t first, std::int64_t end) {
  runboard::EventWriter run(server.logdir() / "sweep/first", opened);
  for (auto step = first; step < end; ++step) {
    run.add_scalar({.tag = "loss"}, step, static_cast<double>(step), opened + static_cast<double>(step));
  }
  run.flush();
}

void reads_a_resumed_job() {
  const Server server;
  log_losses(server, 1.7e9, 0, 6);
  log_losses(server, 1.8e9, 3, 5);
  expect_equal(server.wait_for(route("rows"), R"("sum":10)").body,
               R"([{"run":"sweep/first","tag":"loss","last":4.0,"sum":10.0}])");
  expect_equal(server.wait_for(route("series?run=sweep/first&tag=loss&step=2"), R"("written":8)").body,
               R"({"current":[0,1,2,3,4],"some":[1,2],"buckets":[0,4],"superseded":[3,4,5],"written":8,)"
               R"("restarts":[3,3],"before":2,"has_step":true,"is_stamped":true,"content":"","parent":"sweep"})");
  expect_equal(server.get(route("records")).body, R"(["sweep/first",7,5,"sweep/first",3,4])");
  expect_contains(server.get(route("scalars?run=sweep/first&tag=loss&format=csv")).body, "Wall time,Step,Value");
}

void reads_every_point_of_a_job_that_was_run_twice() {
  const Server server;
  log_losses(server, 1.7e9, 0, 6);
  log_losses(server, 1.8e9, 0, 3);
  expect_contains(server.wait_for(route("series?run=sweep/first&tag=loss&step=2"), R"("written":9)").body,
                  R"("current":[0,1,2],)");
}

void reads_its_own_type_of_summary() {
  const Server server;
  runboard::EventWriter run(server.logdir() / "first");
  run.add_tensor("notes", {.tag = "diary"}, 3,
                 {.dtype = RUNBOARD_STRING, .shape = {1}, .bytes = {}, .strings = {"*so*"}});
  run.flush();
  expect_contains(server.wait_for(route("tags"), "diary").body, R"({"first":{"diary":)");
  expect_contains(server.get(route("notes?run=first&tag=diary")).body, "<em>so</em>");
}

void answers_requests() {
  const Server server({.flags = {"--notes_word=a", "--notes_word=b", "--notes_scale=0.5"}});
  expect_equal(server.get(route("settings")).body,
               R"([100,0.5,["a","b"],false,true,false,true,"image/gif","'=1",2.0,3.0,2.0])");
  expect_equal(server.get(route("samples")).body,
               R"({"fault":null,"node":"x","shape":[7],"word":"deep","matches":true})");
  const auto echo = server.call(
      {.method = "PUT", .target = route("echo/it?word=1&word=2"), .headers = {{"X-Word", "head"}}, .body = "body"});
  expect_equal(echo.body, "PUT echo/it 2 head body");
  expect_equal(server.call({.method = "POST", .target = route("fail?code=418")}).status, 418);
  expect_equal(server.get(route("wait")).body, "changed");
}

}  // namespace

int main() {
  return runboard::testing::run_cases({
      {"reads a resumed job", reads_a_resumed_job},
      {"reads every point of a job that was run twice", reads_every_point_of_a_job_that_was_run_twice},
      {"reads its own type of summary", reads_its_own_type_of_summary},
      {"answers requests", answers_requests},
  });
}
