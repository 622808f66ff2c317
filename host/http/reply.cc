#include "host/http/reply.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/limits.h"
#include "host/base/threads.h"
#include "host/http/negotiation.h"
#include "runboard/json.h"

namespace runboard::host {
namespace {

constexpr std::size_t kSmallestCompressedBytes = 512;
constexpr std::size_t kStreamPartBytes = 64 * kKiB;

// Logged SVG or HTML that is opened in a tab of its own must not run as our script.
constexpr std::string_view kInertPolicy = "default-src 'none'; style-src 'unsafe-inline'; sandbox";

bool is_sendable(const Headers::value_type& header) {
  const auto is_control = [](char character) {
    return static_cast<unsigned char>(character) < 0x20 && character != '\t';
  };
  const auto& [name, value] = header;
  return !name.empty() && name.find_first_of(": ") == std::string::npos &&
         name.size() + value.size() < kMaxAnswerHeaderBytes && std::ranges::none_of(name, is_control) &&
         std::ranges::none_of(value, is_control) && !equals_ignoring_case(name, "Content-Length") &&
         !equals_ignoring_case(name, "Transfer-Encoding");
}

ResponseHead make_head(int code, Headers headers) {
  std::erase_if(headers, [](const auto& header) { return !is_sendable(header); });
  const auto add_default = [&](std::string_view name, std::string_view value) {
    if (header_of(headers, name).empty()) headers.emplace_back(name, value);
  };
  add_default("Content-Type", "application/octet-stream");
  add_default("Cache-Control", "private, no-cache");
  add_default("X-Content-Type-Options", "nosniff");
  add_default("Vary", "Accept-Encoding");
  // A worker takes its policy from its script's answer. JSON is never rendered as a document.
  if (const auto type = header_of(headers, "Content-Type"); !type.starts_with("text/javascript") && type != kJsonType) {
    add_default("Content-Security-Policy", kInertPolicy);
  }
  return {.code = code >= 200 && code <= 599 ? code : 500, .headers = std::move(headers)};
}

}  // namespace

void Reply::send(int code, Headers headers, std::string_view body) {
  ResponseHead head = make_head(code, std::move(headers));
  const bool is_compressed =
      body.size() >= kSmallestCompressedBytes && request_header("range").empty() && should_compress(head.headers);
  if (head.code == 200 && (request_->method == "GET" || request_->method == "HEAD")) {
    apply_conditions(head, body, is_compressed);
  }
  if (head.code == 416) {
    std::erase_if(head.headers, [](const auto& header) { return equals_ignoring_case(header.first, "Content-Type"); });
    head.headers.emplace_back("Content-Type", kJsonType);
    body = R"({"error":"the range lies beyond the end of the answer"})";
  }
  if (head.code == 204 || head.code == 304) return outbox_->put_whole(std::move(head), "");

  if (is_compressed) head.headers.emplace_back("Content-Encoding", "gzip");
  std::string bytes = is_compressed ? Gzip(body.size()).finish(body) : std::string(body);
  head.length = bytes.size();
  outbox_->put_whole(std::move(head), std::move(bytes));
}

void Reply::begin(int code, Headers headers) { stream_head_ = {.code = code, .headers = std::move(headers)}; }

bool Reply::write(std::string_view bytes) {
  unsent_ += bytes;
  if (unsent_.size() < (is_streaming_ ? kStreamPartBytes : kMaxUnstreamedBytes)) return true;
  const bool was_streaming = std::exchange(is_streaming_, true);
  if (!was_streaming) {
    ResponseHead head = make_head(stream_head_.code, std::move(stream_head_.headers));
    if (should_compress(head.headers)) {
      gzip_.emplace(unsent_.size());
      head.headers.emplace_back("Content-Encoding", "gzip");
    }
    outbox_->put_head(std::move(head));
  }
  auto part = std::exchange(unsent_, {});
  return outbox_->put_part(gzip_ ? gzip_->compress(part) : std::move(part));
}

void Reply::finish() {
  if (!is_streaming_) return send(stream_head_.code, std::move(stream_head_.headers), unsent_);
  outbox_->put_part(gzip_ ? gzip_->finish(unsent_) : std::move(unsent_));
  outbox_->end(Outbox::State::kFinished);
}

void Reply::fail(int code, std::string_view message) {
  if (is_streaming_) return break_off();
  Json json;
  json.object([&] { json.field("error", with_memory_limit(std::string(message))); });
  send(code >= 400 ? code : 500, {{"Content-Type", std::string(kJsonType)}}, json.text());
}

std::string_view Reply::request_header(std::string_view name) const { return header_of(request_->headers, name); }

bool Reply::should_compress(const Headers& headers) const {
  return accepts_gzip(request_header("accept-encoding")) && header_of(headers, "Content-Encoding").empty() &&
         is_worth_compressing(header_of(headers, "Content-Type"));
}

void Reply::apply_conditions(ResponseHead& head, std::string_view& body, bool is_compressed) const {
  if (header_of(head.headers, "ETag").empty()) head.headers.emplace_back("ETag", entity_tag(body, is_compressed));
  const std::string tag(header_of(head.headers, "ETag"));
  head.headers.emplace_back("Accept-Ranges", "bytes");
  if (lists_tag(request_header("if-none-match"), tag)) {
    head.code = 304;
    return;
  }
  const auto range = parse_range(request_header("range"), body.size());
  if (const auto if_range = request_header("if-range"); !range || (!if_range.empty() && if_range != tag)) return;
  const auto sent = range->length == 0 ? "*" : fmt::format("{}-{}", range->first, range->first + range->length - 1);
  head.code = range->length == 0 ? 416 : 206;
  head.headers.emplace_back("Content-Range", fmt::format("bytes {}/{}", sent, body.size()));
  body = body.substr(range->first, range->length);
}

}  // namespace runboard::host
