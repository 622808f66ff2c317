// Single GET requests through libcurl, which signs them. Connections are kept for the next, and no redirect is
// followed. Any thread may call it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "runboard/detail/curl.h"
#include "runboard/detail/file_descriptor.h"
#include "settings.h"

namespace runboard::s3 {

struct Range {
  std::uint64_t offset;
  std::uint64_t length;
};

struct HttpGet {
  std::string url;  // It is signed as it stands, so it must be in S3's canonical form.
  std::optional<Range> range;
  const Settings* settings;
  std::string region;
  const Descriptor* decode_into = nullptr;  // Takes the body of a success, without its Content-Encoding.
};

struct HttpAnswer {
  // `name` is in lower case. Empty if there is no such header.
  [[nodiscard]] std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }

  int status = 0;
  std::map<std::string, std::string> headers;
  std::string body;   // Only the range that was asked for, even if the server sent all.
  std::string fault;  // Why there is no whole answer.
  bool is_fault_lasting = false;
};

class HttpClient {
 public:
  // A transfer ends once `is_stopping()`.
  explicit HttpClient(std::function<bool()> is_stopping) : is_stopping_(std::move(is_stopping)) {}

  // Throws std::runtime_error if libcurl cannot be loaded.
  [[nodiscard]] HttpAnswer get(const HttpGet& request);

 private:
  std::function<bool()> is_stopping_;
  detail::CurlPool handles_;
};

}  // namespace runboard::s3
