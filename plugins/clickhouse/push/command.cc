#include "push/command.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "push/pusher.h"
#include "runboard/detail/format.h"
#include "schema.h"

namespace runboard::clickhouse {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration kBetweenRounds = 2s;  // Each takes three inserts, and ClickHouse wants few of those.
constexpr Clock::duration kPatienceOfOnePush = 30s;
constexpr Clock::duration kTimeToReadLastPoints = 1s;
constexpr Clock::duration kTimeForLastRound = 5s;
constexpr Clock::duration kBetweenProgressLines = 2s;
constexpr Clock::duration kBetweenFollowingLines = 1min;
constexpr Clock::duration kLookForStop = 20ms;

std::string prefix_in(const Request& request) {
  std::string prefix;
  for (const auto part : split(request.param("as").value_or(""), '/'))
    prefix += (prefix.empty() ? "" : "/") + std::string(part);
  return as_utf8(prefix);
}

class PushCommand {
 public:
  PushCommand(const Host& host, const Address& address, const Request& request)
      : host_(host),
        follows_(request.param("follow") == "true"),
        database_(address, {.access = Database::Access::kWrite,
                            .should_abort = [this] { return is_out_of_time(); },
                            .wait_to_retry = [this](const auto&... failure) { return wait_to_retry(failure...); }}) {}

  void run(JobTable table, const std::string& cluster, std::string prefix) {
    // Until then, jobs may seem to end early, or not be joined yet.
    while (host_.load_state(host_.snapshot()) == LoadState::kLoading && !host_.is_stopping()) pause(kLookForStop);
    if (host_.is_stopping()) throw std::runtime_error("it was stopped while the logs were loading");
    const auto snapshot = host_.snapshot();
    if (!follows_ && snapshot.attempts().empty()) throw std::runtime_error("there are no logs in the log directory");
    create_schema(database_, cluster);
    Pusher pusher(host_, table, database_, Shards(database_), std::move(prefix));
    if (follows_) return follow(pusher);
    push_with_progress(pusher);
    if (host_.load_state(host_.snapshot()) == LoadState::kIncomplete)
      throw std::runtime_error("some logs could not be read");
  }

 private:
  void push_with_progress(Pusher& pusher) {
    const auto began = Clock::now();
    auto next_line = began + kBetweenProgressLines;
    const PushProgress sent = pusher.push([&](const PushProgress& progress) {
      if (is_out_of_time()) throw DatabaseError("it was stopped", true);
      if (Clock::now() < next_line) return;
      next_line = Clock::now() + kBetweenProgressLines;
      host_.info("at job " + std::to_string(std::min(progress.jobs_compared + 1, progress.jobs_to_compare)) + " of " +
                 std::to_string(progress.jobs_to_compare) + ", with " + detail::count_of(progress.points, "point") +
                 " sent");
    });
    const auto seconds = std::chrono::duration<double>(Clock::now() - began).count();
    host_.info("sent " + detail::count_of(sent.points, "point") + " in " + detail::rounded(seconds, 3) + " s; " +
               database_.address().location() + " is up to date with " + detail::count_of(sent.jobs_compared, "job"));
  }

  // A job's last points come just before the signal that ends its allocation, so one more round follows that.
  void follow(Pusher& pusher) {
    try_round([&] { push_with_progress(pusher); });
    std::uint64_t untold = 0;
    auto next_line = Clock::now() + kBetweenFollowingLines;
    while (!host_.is_stopping()) {
      const auto began = Clock::now();
      try_round([&] { untold += push_quietly(pusher); });
      if (Clock::now() > next_line) {
        tell_of(std::exchange(untold, 0));
        pusher.compare_all_next();
        next_line = Clock::now() + kBetweenFollowingLines;
      }
      const auto work = Clock::now() - began;
      pause(std::max(kBetweenRounds - work, work));
    }
    std::this_thread::sleep_for(kTimeToReadLastPoints);
    pusher.compare_all_next();
    tell_of(untold + push_quietly(pusher));
  }

  [[nodiscard]] static std::uint64_t push_quietly(Pusher& pusher) {
    return pusher.push([](const PushProgress& /*progress*/) {}).points;
  }

  // Logs that are out of reach may be back by the next round. The database's failures have been tried again already.
  void try_round(const auto& round) {
    try {
      round();
    } catch (const DatabaseError&) {
      throw;
    } catch (const OutOfReach& error) {
      tell_once(error.what());
    }
  }

  void tell_of(std::uint64_t points) const {
    if (points > 0) host_.info("sent " + detail::count_of(points, "more point"));
  }

  bool wait_to_retry(const DatabaseError& error, Clock::duration tried, Clock::duration time) {
    if (host_.is_stopping() || (!follows_ && tried + time > kPatienceOfOnePush)) return false;
    tell_once(error.what());
    pause(time);
    return true;
  }

  void tell_once(const std::string& failure) {
    const std::scoped_lock lock(mutex_);
    if (failure == last_failure_ && Clock::now() < next_warning_) return;
    host_.warn(failure + "; trying again");
    last_failure_ = failure;
    next_warning_ = Clock::now() + kBetweenFollowingLines;
  }

  void pause(Clock::duration time) const {
    for (const auto end = Clock::now() + time; Clock::now() < end && !host_.is_stopping();)
      std::this_thread::sleep_for(kLookForStop);
  }

  [[nodiscard]] bool is_out_of_time() {
    if (!host_.is_stopping()) return false;
    const std::scoped_lock lock(mutex_);
    deadline_ = std::min(deadline_, Clock::now() + (follows_ ? kTimeForLastRound : 0s));
    return Clock::now() >= deadline_;
  }

  Host host_;
  bool follows_;
  std::mutex mutex_;  // Inserts are sent by another thread.
  std::string last_failure_;
  Clock::time_point next_warning_;
  Clock::time_point deadline_ = Clock::time_point::max();
  Database database_;
};

}  // namespace

int run_push(const Host& host, const Address& address, const Request& request) {
  const std::string cluster(request.param("cluster").value_or(""));
  if (!cluster.empty() && !is_plain_name(cluster))
    throw BadRequest("--cluster: a cluster's name may have letters, digits, _ and -");
  const auto table = JobTable::find(host);
  if (!table) throw std::runtime_error("push needs the plugin hparams, which is not running");
  try {
    PushCommand(host, address, request).run(*table, cluster, prefix_in(request));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(address.location() + " is not up to date: " + error.what());
  }
  return 0;
}

}  // namespace runboard::clickhouse
