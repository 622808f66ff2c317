// Turns what a handler answers into what is sent. Compression, ETag, Range and the security headers happen here, once,
// for the host and every plugin. Belongs to one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "host/http/gzip.h"
#include "host/http/message.h"
#include "host/http/outbox.h"

namespace runboard::host {

class Reply {
 public:
  // `request` must outlive the reply.
  Reply(const HttpRequest& request, std::shared_ptr<Outbox> outbox) : request_(&request), outbox_(std::move(outbox)) {}

  void send(int code, Headers headers, std::string_view body);

  // A stream that turns out short is sent as a whole answer. write() returns false once nobody is reading.
  void begin(int code, Headers headers);
  bool write(std::string_view bytes);
  void finish();

  [[nodiscard]] const std::shared_ptr<Outbox>& outbox() const { return outbox_; }

  // Answers {"error": message}, or breaks a stream that is under way.
  void fail(int code, std::string_view message);

  // Breaks the connection. It needs no memory.
  void break_off() { outbox_->end(Outbox::State::kBroken); }

  [[nodiscard]] bool is_cancelled() const { return outbox_->has_client_left(); }

 private:
  [[nodiscard]] std::string_view request_header(std::string_view name) const;
  [[nodiscard]] bool should_compress(const Headers& headers) const;
  // Narrows the answer to 304, 206 or 416 if the request asks for that.
  void apply_conditions(ResponseHead& head, std::string_view& body, bool is_compressed) const;

  const HttpRequest* request_;
  std::shared_ptr<Outbox> outbox_;
  ResponseHead stream_head_;
  std::string unsent_;
  bool is_streaming_ = false;
  std::optional<Gzip> gzip_;
};

}  // namespace runboard::host
