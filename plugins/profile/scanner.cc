#include "scanner.h"

#include <algorithm>
#include <utility>

#include "runboard/detail/backoff.h"

namespace runboard::profile {
namespace {

using namespace std::chrono_literals;

// So that a large or slow tree is walked for only a small part of the time.
constexpr int kPausePerAskedScan = 10;
constexpr std::chrono::milliseconds kShortestPause = 2s;
// Requests do not wait for a slow scan, so this is how late a new profile can be.
constexpr std::chrono::milliseconds kLongestPause = 1min;
constexpr detail::Throttle kScans{.factor = 1000, .shortest = kShortestPause, .longest = kLongestPause};

}  // namespace

Scanner::Scanner(Host host, Listener on_scan) : host_(host), on_scan_(std::move(on_scan)) { scan_after(0ms); }

void Scanner::scan_after(std::chrono::milliseconds delay) {
  host_.post(delay, [this](Wake why) {
    if (why == Wake::kStopping) return;
    const auto took = scan_since(Clock::now() - 1s).took;
    scan_after(std::chrono::ceil<std::chrono::milliseconds>(kScans.pause_after(took)));
  });
}

std::shared_ptr<const Catalog> Scanner::current() {
  const Scan known = latest();
  return known.catalog ? known.catalog : scan_since(Clock::time_point::min()).catalog;
}

std::shared_ptr<const Catalog> Scanner::recent() {
  const Scan known = latest();
  if (known.catalog && known.took > 1s) return known.catalog;
  return scan_since(Clock::now() - (known.took * kPausePerAskedScan)).catalog;
}

std::shared_ptr<const Catalog> Scanner::rescan() { return scan_since(Clock::now()).catalog; }

Scanner::Scan Scanner::latest() {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

Scanner::Scan Scanner::scan_since(Clock::time_point time) {
  const std::scoped_lock turn(scanning_);
  if (Scan known = latest(); known.catalog && known.began >= time) return known;
  const auto began = Clock::now();
  auto catalog = std::make_shared<const Catalog>(host_, sniffer_);
  const auto took = Clock::now() - began;
  has_runs_ = !catalog->runs().empty();
  on_scan_(*catalog);
  const std::scoped_lock lock(mutex_);
  return latest_ = {.catalog = std::move(catalog), .began = began, .took = took};
}

}  // namespace runboard::profile
