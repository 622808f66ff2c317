#include "http_client.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "decoded_object.h"
#include "runboard/detail/curl.h"
#include "runboard/text.h"

namespace runboard::s3 {
namespace {

constexpr std::size_t kMaxDocumentBytes = std::size_t{32} << 20U;  // A page of 1,000 keys has at most 4 MiB.
constexpr long kConnectSeconds = 10;
constexpr long kSilentSeconds = 30;
constexpr unsigned kFirstVersionThatSigns = CURL_VERSION_BITS(7, 75, 0);
constexpr unsigned kFirstVersionThatSignsTokens = CURL_VERSION_BITS(7, 86, 0);
// curl 7 leaves this header out, and AWS requires it. The hash is that of an empty body.
constexpr const char* kBodyHash =
    "x-amz-content-sha256: e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

using detail::Curl;

bool has_dot_segment(std::string_view url) {
  const auto segments = split(url.substr(0, url.find('?')), '/');
  return std::ranges::any_of(segments, [](std::string_view each) { return each == "." || each == ".."; });
}

// One request, and what curl's callbacks gather of its answer.
class Transfer {
 public:
  Transfer(detail::CurlRequest& handle, const HttpGet& request) : handle_(&handle), request_(&request) {}

  HttpAnswer run() {
    set(CURLOPT_URL, request_->url.c_str());
    // "." and ".." are ordinary parts of a key. Newer curls refuse to sign with this option, so other keys do without.
    if (has_dot_segment(request_->url)) set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
    set_callbacks();
    if (const auto& range = request_->range) {
      set(CURLOPT_RANGE,
          (std::to_string(range->offset) + '-' + std::to_string(range->offset + range->length - 1)).c_str());
    }
    if (request_->decode_into != nullptr) set(CURLOPT_ACCEPT_ENCODING, "gzip");
    set_trust(*request_->settings);
    set_signature(*request_->settings);
    note_outcome(handle_->perform());
    return std::move(answer_);
  }

 private:
  void set(CURLoption option, auto value) { handle_->set(option, value); }

  void set_callbacks() {
    set(CURLOPT_HEADERFUNCTION, receive<&Transfer::take_header>);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, receive<&Transfer::take_body>);
    set(CURLOPT_WRITEDATA, this);
  }

  void set_trust(const Settings& settings) {
    if (!settings.ca_bundle.empty()) set(CURLOPT_CAINFO, settings.ca_bundle.c_str());
    if (settings.verifies_tls) return;
    set(CURLOPT_SSL_VERIFYPEER, 0L);
    set(CURLOPT_SSL_VERIFYHOST, 0L);
  }

  void set_signature(const Settings& settings) {
    const auto& keys = settings.keys;
    // Google serves public objects from a cache for an hour.
    if (!keys) return handle_->add_header("Cache-Control: no-cache");
    if (const auto* found = curl_->version(CURLVERSION_FIRST);
        found->version_num < (keys->token.empty() ? kFirstVersionThatSigns : kFirstVersionThatSignsTokens)) {
      throw std::runtime_error("signing needs libcurl 7.75, or 7.86 for a session token, and this machine has " +
                               std::string(found->version));
    }
    set(CURLOPT_AWS_SIGV4, ("aws:amz:" + request_->region + ":s3").c_str());
    set(CURLOPT_USERNAME, keys->id.c_str());
    set(CURLOPT_PASSWORD, keys->secret.c_str());
    handle_->add_header(kBodyHash);
    if (!keys->token.empty()) handle_->add_header("x-amz-security-token: " + keys->token);
  }

  // Anything but the count ends the transfer.
  template <bool (Transfer::*Take)(std::string_view)>
  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t count, void* self) noexcept {
    try {
      return (static_cast<Transfer*>(self)->*Take)({bytes, count}) ? count : 0;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

  bool take_header(std::string_view line) {
    if (line.starts_with("HTTP/")) {
      answer_ = {};  // A proxy's answer may have come before.
      answer_.status = parse_number<int>(line.substr(line.find(' ') + 1, 3)).value_or(0);
      to_skip_ = request_->range && answer_.status == 200 ? request_->range->offset : 0;
    } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
      answer_.headers[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
    return true;
  }

  [[nodiscard]] std::optional<std::uint64_t> wanted_length() const {
    return request_->range && answer_.status / 100 == 2 ? std::optional(request_->range->length) : std::nullopt;
  }

  bool take_decoded(std::string_view bytes) {
    const int file = request_->decode_into->get();
    const auto offset = static_cast<off_t>(decoded_bytes_);
    decoded_bytes_ += bytes.size();
    return decoded_bytes_ <= kMaxDecodedBytes &&
           ::pwrite(file, bytes.data(), bytes.size(), offset) == std::ssize(bytes);
  }

  bool take_body(std::string_view bytes) {
    if (request_->decode_into != nullptr && answer_.status == 200) return take_decoded(bytes);
    const auto skipped = std::min<std::uint64_t>(to_skip_, bytes.size());
    to_skip_ -= skipped;
    bytes.remove_prefix(skipped);
    const auto room = wanted_length().value_or(kMaxDocumentBytes) - answer_.body.size();
    answer_.body += bytes.substr(0, room);
    return bytes.size() <= room;
  }

  void note_outcome(CURLcode code) {
    if (code == CURLE_OK || (code == CURLE_WRITE_ERROR && wanted_length() == answer_.body.size())) return;
    const bool is_about_trust = code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    answer_.fault = code == CURLE_WRITE_ERROR ? "its answer is over the limit of 32 MiB" : curl_->explain(code);
    if (code == CURLE_WRITE_ERROR && decoded_bytes_ > 0) {
      answer_.fault = "it is stored compressed, and unpacks to more than 16 GiB or than the temporary folder takes";
    }
    if (is_about_trust) answer_.fault += "; name the authority's certificate in AWS_CA_BUNDLE";
    if (code == CURLE_SSL_CONNECT_ERROR) answer_.fault += "; if it speaks plain HTTP, start the endpoint with http://";
    answer_.is_fault_lasting = is_about_trust || code == CURLE_WRITE_ERROR || code == CURLE_URL_MALFORMAT;
  }

  const Curl* curl_ = &Curl::get();
  detail::CurlRequest* handle_;
  const HttpGet* request_;
  HttpAnswer answer_;
  std::uint64_t to_skip_ = 0;
  std::uint64_t decoded_bytes_ = 0;
};

}  // namespace

HttpAnswer HttpClient::get(const HttpGet& request) {
  detail::CurlRequest handle(handles_, is_stopping_);
  return Transfer(handle, request).run();
}

}  // namespace runboard::s3
