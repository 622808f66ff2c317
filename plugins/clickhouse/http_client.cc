#include "http_client.h"

#include <new>

namespace runboard::clickhouse {
namespace {

constexpr long kConnectSeconds = 5;

std::size_t take_body(char* bytes, std::size_t /*one*/, std::size_t count, void* body) noexcept {
  try {
    static_cast<std::string*>(body)->append(bytes, count);
    return count;
  } catch (const std::bad_alloc&) {
    return 0;
  }
}

void note_fault(CURLcode code, bool uses_tls, HttpAnswer& answer) {
  answer.fault = detail::Curl::get().explain(code);
  if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
    answer.fault += "; name the authority's certificate in --clickhouse_ca_file";
    answer.is_fault_lasting = true;
  } else if (code == CURLE_SSL_CONNECT_ERROR) {
    answer.fault += "; if that port speaks plain HTTP, begin the URL with clickhouse://";
  } else if (!uses_tls &&
             (code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_UNSUPPORTED_PROTOCOL)) {
    answer.fault += "; if that port speaks TLS, begin the URL with clickhouses://";
  }
}

}  // namespace

HttpAnswer HttpClient::post(const std::string& node, const std::string& parameters, std::string_view body,
                            std::chrono::seconds patience) {
  detail::CurlRequest request(handles_, should_abort_);
  HttpAnswer answer;
  const auto url = (address_->uses_tls ? "https://" : "http://") + node + "/?" + parameters;
  request.set(CURLOPT_URL, url.c_str());
  request.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  request.set(CURLOPT_POSTFIELDS,
              body.empty() ? "" : body.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
  request.add_header("Content-Type: application/octet-stream");
  request.add_header("Expect:");
  request.set(CURLOPT_USERNAME, address_->user.c_str());
  request.set(CURLOPT_PASSWORD, address_->password.c_str());
  if (!address_->ca_file.empty()) request.set(CURLOPT_CAINFO, address_->ca_file.c_str());
  request.set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  request.set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  request.set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(patience.count()));
  request.set(CURLOPT_WRITEFUNCTION, take_body);
  request.set(CURLOPT_WRITEDATA, &answer.body);

  const CURLcode code = request.perform();
  answer.status = request.info<long>(CURLINFO_RESPONSE_CODE);
  if (code != CURLE_OK) note_fault(code, address_->uses_tls, answer);
  return answer;
}

}  // namespace runboard::clickhouse
