// An object store on loopback with the bucket "logs", whose answers a test can spoil. It checks no signatures.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "runboard/testing/files.h"
#include "runboard/text.h"
#include "tests/support/ports.h"

namespace runboard::testing {

class MockStore {
 public:
  struct Request {
    [[nodiscard]] bool is_listing() const { return query.contains("list-type"); }
    [[nodiscard]] std::string header(const std::string& name) const {
      return headers.contains(name) ? headers.at(name) : "";
    }

    std::string target;
    std::string key;
    std::map<std::string, std::string> query;
    std::map<std::string, std::string> headers;
    std::size_t first = 0;  // Of its range.
    std::size_t last = 0;
  };

  // Given the right answer as it would be sent, returns what to send.
  using Spoiler = std::function<std::string(const Request&, std::string answer)>;

  static constexpr std::size_t kPageSize = 50;

  MockStore() = default;
  MockStore(const MockStore&) = delete;
  MockStore& operator=(const MockStore&) = delete;
  ~MockStore() { ::shutdown(port_.socket(), SHUT_RDWR); }

  static std::string answer(int status, const std::string& body, const std::string& headers = "") {
    return "HTTP/1.1 " + std::to_string(status) + " Mock\r\nConnection: close\r\n" + headers +
           "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  }

  static std::string error(int status, const std::string& code, const std::string& more = "",
                           const std::string& headers = "") {
    return answer(status, "<Error><Code>" + code + "</Code>" + more + "</Error>", headers);
  }

  [[nodiscard]] std::string endpoint() const { return "http://127.0.0.1:" + std::to_string(port_.number()); }

  void put(const std::string& key, std::string bytes) {
    const std::scoped_lock lock(mutex_);
    objects_[key] = std::move(bytes);
  }

  void put_tree(const std::filesystem::path& folder, const std::string& prefix) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) put(prefix + entry.path().lexically_relative(folder).string(), read_file(entry));
    }
  }

  void remove(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    objects_.erase(key);
  }

  void spoil(Spoiler spoiler) {
    const std::scoped_lock lock(mutex_);
    spoiler_ = std::move(spoiler);
  }

  // Those since the last call.
  std::vector<Request> take_requests() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requests_, {});
  }

 private:
  void accept_all() {
    std::vector<std::jthread> connections;
    for (int client = 0; (client = ::accept4(port_.socket(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      if (connections.size() == 256) connections.erase(connections.begin());
      connections.emplace_back([this, client] { serve(Descriptor(client)); });
    }
  }

  void serve(const Descriptor& client) {
    std::string head;
    for (char byte = 0; !head.ends_with("\r\n\r\n"); head += byte) {
      if (::recv(client.get(), &byte, 1, 0) != 1) return;
    }
    const Request request = parse(head);
    std::unique_lock lock(mutex_);
    requests_.push_back(request);
    auto bytes = request.is_listing() ? listing(request) : object(request);
    const Spoiler spoiler = spoiler_;
    lock.unlock();
    if (spoiler) bytes = spoiler(request, std::move(bytes));
    ::send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  static Request parse(const std::string& head) {
    const auto lines = split(head, '\n');
    Request request;
    request.target = split(lines.front(), ' ').at(1);
    const auto parts = split(request.target, '?');
    request.key = percent_decoded(parts.front().substr(parts.front().find('/', 1) + 1));
    for (const auto pair : split(parts.size() > 1 ? parts.back() : "", '&')) {
      request.query[std::string(pair.substr(0, pair.find('=')))] = percent_decoded(pair.substr(pair.find('=') + 1));
    }
    for (const auto line : lines)
      request.headers[lower_case(line.substr(0, line.find(':')))] = trim(line.substr(line.find(':') + 1));
    if (const auto range = request.header("range"); !range.empty()) {
      request.first = std::stoul(range.substr(range.find('=') + 1));
      request.last = std::stoul(range.substr(range.find('-') + 1));
    }
    return request;
  }

  static std::string etag_of(const std::string& bytes) {
    return '"' + std::to_string(std::hash<std::string>()(bytes)) + '"';
  }

  [[nodiscard]] std::string listing(Request request) const {
    if (!request.target.starts_with("/logs/?")) return error(404, "NoSuchBucket");
    const auto& prefix = request.query["prefix"];
    const auto& token = request.query["continuation-token"];
    auto next = objects_.lower_bound(token.empty() ? prefix : percent_decoded(token.substr(token.find('=') + 1)));
    const auto has_more = [&] { return next != objects_.end() && next->first.starts_with(prefix); };
    std::string xml = R"(<?xml version="1.0"?><ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">)";
    for (std::size_t count = 0; has_more() && count < kPageSize; ++count, ++next) {
      xml += "<Contents><Key>" + replace_all(percent_encoded(next->first), "%20", "+") +
             "</Key><LastModified>2024-05-01T12:00:00.000Z</LastModified><ETag>" +
             replace_all(etag_of(next->second), "\"", "&quot;") + "</ETag><Size>" +
             std::to_string(next->second.size()) + "</Size></Contents>";
    }
    if (has_more()) {
      xml += "<IsTruncated>true</IsTruncated><NextContinuationToken>+/=" + percent_encoded(next->first) +
             "</NextContinuationToken>";
    }
    return answer(200, xml + "<EncodingType>url</EncodingType></ListBucketResult>");
  }

  [[nodiscard]] std::string object(const Request& request) const {
    if (!objects_.contains(request.key)) return error(404, "NoSuchKey");
    const std::string& bytes = objects_.at(request.key);
    if (request.first >= bytes.size()) return error(416, "InvalidRange");
    const auto part = bytes.substr(request.first, request.last + 1 - request.first);
    return answer(206, part,
                  "ETag: " + etag_of(bytes) + "\r\nContent-Range: bytes " + std::to_string(request.first) + '-' +
                      std::to_string(request.first + part.size() - 1) + '/' + std::to_string(bytes.size()) + "\r\n");
  }

  TakenPort port_;
  std::mutex mutex_;
  std::map<std::string, std::string> objects_;
  std::vector<Request> requests_;
  Spoiler spoiler_;
  std::jthread acceptor_{[this] { accept_all(); }};
};

}  // namespace runboard::testing
