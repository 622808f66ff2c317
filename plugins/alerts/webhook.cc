// Posts a message to a URL, which is a secret.
#include <memory>

#include "receiver.h"
#include "runboard/detail/curl.h"

namespace runboard::alerts {
namespace {

constexpr long kWebhookSeconds = 10;

std::optional<Refusal> post(Host host, const std::string& url, const std::string& message) {
  const detail::Curl& curl = detail::Curl::get();
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl.init(), curl.cleanup);
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl.append(curl.append(nullptr, "Content-Type: application/json"), "Expect:"), curl.free_list);
  const auto set = [&](CURLoption option, auto value) { curl.set(handle.get(), option, value); };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "runboard");
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_POSTFIELDS, message.c_str());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT, kWebhookSeconds);
  set(
      CURLOPT_WRITEFUNCTION,
      +[](char* /*bytes*/, std::size_t /*one*/, std::size_t count, void* /*unused*/) { return count; });
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFODATA, &host);
  set(
      CURLOPT_XFERINFOFUNCTION, +[](void* asked, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
        return static_cast<Host*>(asked)->is_stopping() ? 1 : 0;
      });

  const CURLcode outcome = curl.perform(handle.get());
  long status = 0;
  curl_off_t retry_after = 0;
  curl.info(handle.get(), CURLINFO_RESPONSE_CODE, &status);
  curl.info(handle.get(), CURLINFO_RETRY_AFTER, &retry_after);
  if (status / 100 == 2) return std::nullopt;
  // Unlike curl's full message, this one does not name the host.
  if (status == 0) return Refusal{.reason = curl.explain(outcome)};
  return Refusal{.reason = "it answered with status " + std::to_string(status),
                 .retry_after = std::chrono::seconds(retry_after)};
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
