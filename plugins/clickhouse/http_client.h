// POST requests to ClickHouse's HTTP interface. Connections are kept for the next. Any thread may call it.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "address.h"
#include "runboard/detail/curl.h"

namespace runboard::clickhouse {

struct HttpAnswer {
  long status = 0;
  std::string body;
  std::string fault;  // Why there is no whole answer.
  bool is_fault_lasting = false;
};

class HttpClient {
 public:
  // A transfer ends once `should_abort()`.
  HttpClient(const Address& address, std::function<bool()> should_abort)
      : address_(&address), should_abort_(std::move(should_abort)) {}

  // It gives up on a node that is silent for `patience`. Throws std::runtime_error if libcurl cannot be loaded.
  [[nodiscard]] HttpAnswer post(const std::string& node, const std::string& parameters, std::string_view body,
                                std::chrono::seconds patience);

 private:
  const Address* address_;
  std::function<bool()> should_abort_;
  detail::CurlPool handles_;
};

}  // namespace runboard::clickhouse
