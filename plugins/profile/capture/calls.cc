#include "capture/calls.h"

#include <algorithm>
#include <future>
#include <list>
#include <memory>
#include <thread>
#include <utility>

#include "runboard/http.h"

namespace runboard::profile {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kCheckInterval{25};
constexpr std::size_t kMaxQuotedLength = 160;

Reply converse(rpc::OutgoingCall& call, std::string_view request) {
  Reply reply;
  if (call.write(request)) call.half_close();
  for (std::string message; call.read(message);) reply.message = std::exchange(message, {});
  reply.status = call.finish();
  return reply;
}

// Runs on a thread of its own. Destroying it cancels the call, and waits for that thread.
class PendingCall {
 public:
  PendingCall(const std::string& method, const Call& call, std::chrono::milliseconds timeout)
      : call_(rpc::library().call(call.address, method, timeout)),
        reply_(std::async(std::launch::async, converse, std::ref(*call_), std::string_view(call.request))) {}
  PendingCall(const PendingCall&) = delete;
  PendingCall& operator=(const PendingCall&) = delete;
  ~PendingCall() { call_->cancel(); }

  [[nodiscard]] Reply wait(const CheckWanted& check_wanted) {
    while (reply_.wait_for(kCheckInterval) != std::future_status::ready) check_wanted();
    return reply_.get();
  }

 private:
  std::unique_ptr<rpc::OutgoingCall> call_;
  std::future<Reply> reply_;
};

}  // namespace

std::vector<Reply> call_all(const std::string& method, std::span<const Call> calls, std::chrono::milliseconds timeout,
                            const CheckWanted& check_wanted) {
  std::list<PendingCall> pending;
  for (const Call& call : calls) pending.emplace_back(method, call, timeout);
  std::vector<Reply> replies;
  replies.reserve(calls.size());
  for (PendingCall& call : pending) replies.push_back(call.wait(check_wanted));
  return replies;
}

void pause_for(std::chrono::milliseconds time, const CheckWanted& check_wanted) {
  for (const auto end = Clock::now() + time; Clock::now() < end;) {
    check_wanted();
    std::this_thread::sleep_until(std::min(end, Clock::now() + kCheckInterval));
  }
}

std::string quoted_words(std::string_view words) {
  // What follows a brace or a line break is a dump or a stack trace.
  const auto kept = trim(words.substr(0, std::min(words.find_first_of("{}\n"), kMaxQuotedLength)));
  return in_quotes(std::string(kept) + (kept.size() < trim(words).size() ? "…" : ""));
}

}  // namespace runboard::profile
