// Posts a message to a URL, which is a secret.
#include "receiver.h"
#include "runboard/detail/curl.h"

namespace runboard::alerts {
namespace {

constexpr long kWebhookSeconds = 10;

std::optional<Refusal> post(Host host, const std::string& url, const std::string& message) {
  detail::CurlPool connections;
  detail::CurlRequest request(connections, [host] { return host.is_stopping(); });
  request.set(CURLOPT_URL, url.c_str());
  request.add_header("Content-Type: application/json");
  request.add_header("Expect:");
  request.set(CURLOPT_POSTFIELDS, message.c_str());
  request.set(CURLOPT_TIMEOUT, kWebhookSeconds);
  request.set(
      CURLOPT_WRITEFUNCTION,
      +[](char* /*bytes*/, std::size_t /*one*/, std::size_t count, void* /*unused*/) { return count; });

  const CURLcode outcome = request.perform();
  const auto status = request.info<long>(CURLINFO_RESPONSE_CODE);
  if (status / 100 == 2) return std::nullopt;
  // Unlike curl's full message, this one does not name the host.
  if (status == 0) return Refusal{.reason = detail::Curl::get().explain(outcome)};
  return Refusal{.reason = "it answered with status " + std::to_string(status),
                 .retry_after = std::chrono::seconds(request.info<curl_off_t>(CURLINFO_RETRY_AFTER))};
}

}  // namespace

Receiver webhook_receiver(Host host, const std::string& url) {
  const auto scheme = lower_case(url.substr(0, url.find("://")));
  if (scheme != "http" && scheme != "https")
    throw std::invalid_argument("expected a URL that begins with https:// or http://");
  return {.name = "The alert webhook", .secret = url, .send = [host, url](const std::string& message) {
            return post(host, url, message);
          }};
}

}  // namespace runboard::alerts
