#include "bucket.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <random>
#include <set>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "runboard/detail/backoff.h"
#include "runboard/file_system.h"
#include "runboard/http.h"
#include "runboard/text.h"

namespace runboard::s3 {
namespace {

using namespace std::chrono_literals;

constexpr auto kOnAThreadIfAny = std::launch::async | std::launch::deferred;
constexpr int kAttempts = 6;
constexpr auto kFirstPause = 100ms;
constexpr auto kLongestPause = 10s;
constexpr std::size_t kSmallestPartBytes = std::size_t{2} << 20U;
constexpr std::size_t kMostParts = 8;
constexpr std::size_t kMaxMessageBytes = 300;

bool is_made_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

std::string encoded_path(std::string_view key) { return '/' + replace_all(percent_encoded(key), "%2F", "/"); }

// Amazon sends it as it is stored. Google unpacks it on the way, and says so.
bool is_stored_compressed(const HttpAnswer& answer) {
  return lower_case(answer.header("content-encoding") + answer.header("x-goog-stored-content-encoding")).find("gzip") !=
         std::string::npos;
}

bool may_pass(const HttpAnswer& answer) {
  if (!answer.fault.empty()) return !answer.is_fault_lasting;
  const bool is_unusable_success = answer.status / 100 == 2;
  const bool is_server_fault = answer.status >= 500 && answer.status != 501;
  return is_unusable_success || is_server_fault || answer.status == 408 || answer.status == 429 ||
         parse_error(answer.body).code == "RequestTimeout";
}

// Where a refusal says that the bucket is, if that is elsewhere.
std::optional<std::string> other_region(const HttpAnswer& answer, const std::string& tried) {
  if (answer.status != 400 && answer.status / 100 != 3) return std::nullopt;
  auto region = answer.header("x-amz-bucket-region");
  if (region.empty()) region = parse_error(answer.body).region;
  return is_region(region) && region != tried ? std::optional(region) : std::nullopt;
}

std::string explain_refusal(int status, const std::string& code, const Settings& settings) {
  const auto keys = settings.keys ? "the keys from " + settings.keys->origin : "";
  if (code == "RequestTimeTooSkewed") return "this machine's clock is too far from the server's";
  if (code == "InvalidObjectState") return "the object is archived, and must be restored first";
  if (code == "ExpiredToken" || code == "TokenRefreshRequired") return keys + " have expired";
  if (code == "InvalidToken") return "access is denied: the session token of " + keys + " is not valid";
  if (status != 401 && status != 403) return "";
  if (!settings.keys) return "access is denied, and no keys were found; " + settings.how_to_give_keys;
  if (code == "InvalidAccessKeyId") return "access is denied: the server does not know " + keys;
  if (code == "SignatureDoesNotMatch") return "access is denied: the secret of " + keys + " is wrong";
  return "access is denied to " + keys + ", which need to be allowed to list the bucket and get its objects";
}

}  // namespace

Bucket::Bucket(Host host, HttpClient& http, std::string scheme, std::string name)
    : host_(host), http_(&http), scheme_(std::move(scheme)), name_(std::move(name)) {
  if (!is_made_of(lower_case(name_), "abcdefghijklmnopqrstuvwxyz0123456789.-_") || is_made_of(name_, ".")) {
    throw std::runtime_error(in_quotes(name_) + " cannot be a bucket's name; a server's address goes into S3_ENDPOINT");
  }
}

void Bucket::list(const std::string& prefix, const std::function<void(const Object&)>& visit) {
  {
    auto settings = std::make_shared<const Settings>(Settings::read(scheme_));
    const std::scoped_lock lock(mutex_);
    settings_ = std::move(settings);
  }
  std::set<std::string> tokens;
  for (ListingPage page{.objects = {}, .is_truncated = true, .next_token = {}}; page.is_truncated;) {
    const bool is_new = tokens.insert(page.next_token).second;
    if (!is_new) {
      throw std::runtime_error(
          "the server does not page its listing as ListObjectsV2 should, so some files would be missing");
    }
    // The parameters are in the order in which they are signed.
    const auto continuation =
        page.next_token.empty() ? "" : "continuation-token=" + percent_encoded(page.next_token) + '&';
    std::ignore = get("/?" + continuation + "encoding-type=url&list-type=2&prefix=" + percent_encoded(prefix),
                      std::nullopt, [&](const HttpAnswer& answer) {
                        auto parsed = parse_listing(answer.body);
                        if (parsed) page = std::move(*parsed);
                        return parsed.has_value();
                      });
    for (Object& object : page.objects) visit(with_decoded_size(std::move(object)));
  }
}

std::optional<std::size_t> Bucket::read(std::string_view key, std::uint64_t offset, std::span<char> into) {
  if (const auto copy = decoded(key)) return copy->file.read(offset, into);
  const auto count = std::clamp<std::size_t>(into.size() / kSmallestPartBytes, 1, kMostParts);
  const auto length = (into.size() + count - 1) / count;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    std::vector<std::future<std::optional<Part>>> parts;
    for (std::size_t start = 0; start < into.size(); start += length) {
      parts.push_back(std::async(start == 0 ? std::launch::deferred : kOnAThreadIfAny, &Bucket::read_part, this, key,
                                 offset + start, into.subspan(start, std::min(length, into.size() - start))));
    }
    std::size_t total = 0;
    std::set<std::string> versions;
    for (auto& pending : parts) {
      const auto part = pending.get();
      if (!part) return std::nullopt;
      if (part->is_encoded) throw ActualSize(decode(key));
      total += part->size;
      if (part->size != 0) versions.insert(part->etag);
    }
    if (versions.size() <= 1) return total;
  }
  throw std::runtime_error("it is replaced again and again while it is read");
}

std::optional<Bucket::Part> Bucket::read_part(std::string_view key, std::uint64_t offset, std::span<char> into) {
  const HttpAnswer answer =
      get(encoded_path(key), Range{.offset = offset, .length = into.size()}, [&](const HttpAnswer& got) {
        return got.status == 200 || got.header("content-range").starts_with("bytes " + std::to_string(offset) + '-');
      });
  if (answer.status == 404) return std::nullopt;
  return Part{.size = answer.status == 416 ? 0 : answer.body.copy(into.data(), into.size()),
              .etag = answer.header("etag"),
              .is_encoded = is_stored_compressed(answer)};
}

std::uint64_t Bucket::decode(std::string_view key) {
  const Descriptor file = unnamed_temporary_file();
  const auto answer =
      get(encoded_path(key), std::nullopt, [](const HttpAnswer& got) { return got.status == 200; }, &file);
  auto copy = std::make_shared<const DecodedObject>(File(file.path()), answer.header("etag"));
  const auto size = copy->file.stamp().size;
  const std::scoped_lock lock(mutex_);
  decoded_.insert_or_assign(std::string(key), std::move(copy));
  return size;
}

std::shared_ptr<const DecodedObject> Bucket::decoded(std::string_view key) {
  const std::scoped_lock lock(mutex_);
  const auto found = decoded_.find(key);
  return found != decoded_.end() ? found->second : nullptr;
}

// Drops the copy of an object that has been replaced.
Object Bucket::with_decoded_size(Object listed) {
  const auto copy = decoded(listed.key);
  if (copy && copy->etag.ends_with(listed.etag)) {
    listed.size = copy->file.stamp().size;
  } else if (copy) {
    const std::scoped_lock lock(mutex_);
    decoded_.erase(listed.key);
  }
  return listed;
}

HttpAnswer Bucket::get(const std::string& target, std::optional<Range> range, const Check& is_usable,
                       const Descriptor* decode_into) {
  std::unique_lock lock(mutex_);
  const auto settings = settings_;
  auto region = found_region_.value_or(settings->region.empty() ? "us-east-1" : settings->region);
  lock.unlock();
  detail::Backoff backoff(kFirstPause, kLongestPause);
  for (int attempt = 1;; ++attempt) {
    HttpAnswer answer = http_->get({origin(*settings, region) + target, range, settings.get(), region, decode_into});
    const bool is_absent =
        range && (answer.status == 416 || (answer.status == 404 && parse_error(answer.body).code != "NoSuchBucket"));
    if (answer.fault.empty() && (is_absent || (answer.status / 100 == 2 && is_usable(answer)))) return answer;

    // With AWS's own endpoints a chosen region is only a first guess, since each bucket has its own.
    const auto elsewhere =
        settings->region.empty() || settings->endpoint.empty() ? other_region(answer, region) : std::nullopt;
    if (attempt == kAttempts || !(elsewhere || may_pass(answer)))
      throw std::runtime_error(explain(answer, *settings, region));
    if (elsewhere) {
      const std::scoped_lock noting(mutex_);
      found_region_ = region = *elsewhere;
    } else {
      pause_before(backoff.next(), answer);
    }
  }
}

// Up to and with the bucket. A name with a dot cannot be in the host's, as no certificate would fit.
std::string Bucket::origin(const Settings& settings, const std::string& region) const {
  auto server = settings.endpoint;
  if (server.empty())
    server = "https://s3." + region + (region.starts_with("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com");
  if (!settings.puts_bucket_in_host || !is_made_of(name_, "abcdefghijklmnopqrstuvwxyz0123456789-"))
    return server + '/' + name_;
  return server.insert(server.find("://") + 3, name_ + '.');
}

std::string Bucket::explain(const HttpAnswer& answer, const Settings& settings, const std::string& region) const {
  const auto address = origin(settings, region);
  if (!answer.fault.empty()) return "there is no answer from " + address + ": " + answer.fault;
  if (answer.status / 100 == 2) return "what " + address + " answers is not S3; check the endpoint";

  const ErrorDocument error = parse_error(answer.body);
  auto reason = explain_refusal(answer.status, error.code, settings);
  if (answer.status == 404) reason = "there is no bucket named " + in_quotes(name_) + " at " + address;
  if (answer.status / 100 == 3 || error.code == "AuthorizationHeaderMalformed") {
    reason = "the bucket is not in the region " + region + " at " + address + "; check AWS_REGION and the endpoint";
  }
  if (const auto elsewhere = other_region(answer, region)) {
    reason = "the bucket is in the region " + *elsewhere + ", not " + region + "; set AWS_REGION=" + *elsewhere;
  }
  const auto quoted = [&](const std::string& text) {
    return settings.without_secrets(text).substr(0, kMaxMessageBytes);
  };
  if (reason.empty()) {
    reason = address + (may_pass(answer) ? " keeps failing" : " refuses the request") +
             (error.message.empty() ? "" : ": " + quoted(error.message));
  }
  return reason + " (" + std::to_string(answer.status) + (error.code.empty() ? "" : ' ' + quoted(error.code)) + ')';
}

// The pause is partly random, so that readers who were refused together do not come back together.
void Bucket::pause_before(std::chrono::milliseconds usual, const HttpAnswer& refusal) const {
  thread_local std::minstd_rand random(std::random_device{}());
  const std::chrono::duration<double> asked(parse_number<unsigned>(refusal.header("retry-after")).value_or(0));
  const auto own = usual * std::uniform_real_distribution(0.5, 1.5)(random);
  const auto end =
      std::chrono::steady_clock::now() + std::clamp<std::chrono::duration<double>>(asked, own, kLongestPause);
  while (std::chrono::steady_clock::now() < end) {
    if (host_.is_stopping()) throw std::runtime_error("runboard is stopping");
    std::this_thread::sleep_for(20ms);
  }
}

}  // namespace runboard::s3
