// Answering requests from a plugin. Most handlers turn a Request into a Response. One that streams, or answers later,
// takes the Exchange instead.
#pragma once

#include <chrono>
#include <cmath>
#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runboard/abi.h"
#include "runboard/file_error.h"
#include "runboard/generator.h"
#include "runboard/interop.h"
#include "runboard/json.h"
#include "runboard/tensor.h"
#include "runboard/text.h"

namespace runboard {

// Ends a request with this status and {"error": message}. Any other exception ends it with 500.
class HttpError : public std::runtime_error {
 public:
  HttpError(int code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

struct BadRequest : HttpError {
  explicit BadRequest(const std::string& message) : HttpError(400, message) {}
};

struct NotFound : HttpError {
  explicit NotFound(const std::string& message) : HttpError(404, message) {}
};

// Ends a request whose answer is being made in the background, with 202 and {"work", "progress"}. The page shows both
// and asks again at once, so wait a moment for the result before throwing it.
struct StillWorking : std::exception {
  static constexpr std::chrono::milliseconds kMoment{300};

  StillWorking(const char* what_is_done, double share_done) : work(what_is_done), progress(share_done) {}

  const char* work;  // Such as "Reading the profile". It must outlive the request.
  double progress;   // From 0 to 1.
};

// For messages: the text in double quotes.
[[nodiscard]] inline std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

// Valid until its exchange ends.
class Request {
 public:
  explicit Request(const runboard_request& request) : request_(&request) {}

  [[nodiscard]] std::string_view method() const { return view(request_->method); }
  [[nodiscard]] std::string_view path() const { return view(request_->path); }
  [[nodiscard]] std::string_view body() const { return view(request_->body); }

  // `name` is in lower case.
  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const {
    for (const auto& pair : std::span(request_->headers, request_->header_count)) {
      if (view(pair.name) == name) return view(pair.value);
    }
    return std::nullopt;
  }

  // Every value of a parameter, from the query and from a posted form.
  [[nodiscard]] std::vector<std::string_view> params(std::string_view name) const {
    std::vector<std::string_view> values;
    for (const auto& pair : std::span(request_->params, request_->param_count)) {
      if (view(pair.name) == name) values.push_back(view(pair.value));
    }
    return values;
  }

  [[nodiscard]] std::optional<std::string_view> param(std::string_view name) const {
    const auto values = params(name);
    return values.empty() ? std::nullopt : std::optional(values.front());
  }

  // Throws BadRequest if the parameter is missing.
  [[nodiscard]] std::string_view required(std::string_view name) const {
    if (const auto value = param(name)) return *value;
    throw BadRequest("the parameter " + in_quotes(name) + " is required");
  }

  // Throws BadRequest if the parameter is there and is not a finite number of this type.
  template <typename Number>
  [[nodiscard]] std::optional<Number> number(std::string_view name) const {
    const auto text = param(name);
    if (!text) return std::nullopt;
    if (const auto parsed = parse_number<Number>(*text); parsed && std::isfinite(*parsed)) return parsed;
    throw BadRequest("the parameter " + in_quotes(name) + " must be a " +
                     (std::integral<Number> ? "whole number in range" : "finite number") + ", not " + in_quotes(*text));
  }

  // Throws BadRequest unless the parameter is there, and within these bounds.
  template <std::integral Number>
  [[nodiscard]] Number number_between(std::string_view name, Number lowest, Number highest) const {
    if (const auto given = number<Number>(name); given && *given >= lowest && *given <= highest) return *given;
    throw BadRequest("the parameter " + in_quotes(name) + " must be from " + std::to_string(lowest) + " to " +
                     std::to_string(highest));
  }

 private:
  const runboard_request* request_;
};

using Headers = std::vector<std::pair<std::string, std::string>>;

inline constexpr std::string_view kJsonType = "application/json";

struct Response {
  Response(std::string_view content_type, std::string content)
      : headers{{"Content-Type", std::string(content_type)}}, body(std::move(content)) {}
  // NOLINTNEXTLINE(google-explicit-constructor): so that a handler can `return json;`.
  Response(Json json) : Response(kJsonType, json.take()) {}

  int code = 200;
  Headers headers;
  std::string body;
};

// Makes a browser save the answer under this name, whatever characters it has.
[[nodiscard]] inline Headers::value_type attachment_header(std::string_view file_name) {
  return {"Content-Disposition", "attachment; filename*=UTF-8''" + percent_encoded(file_name)};
}

// The text of a long answer. Parts of about kStreamedPartBytes cost least.
using Parts = Generator<std::string>;
inline constexpr std::size_t kStreamedPartBytes = std::size_t{64} * 1024;

// One request that awaits its answer. Move it into a callback to answer later. If it is dropped unanswered, the client
// gets 500.
class Exchange {
 public:
  Exchange(const runboard_http& http, const runboard_pacing& pacing, const runboard_request& request,
           runboard_exchange* exchange)
      : http_(&http), pacing_(&pacing), request_(request), exchange_(exchange) {}
  Exchange(Exchange&& other) noexcept
      : http_(other.http_), pacing_(other.pacing_), request_(other.request_), exchange_(other.release()) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  Exchange& operator=(Exchange&&) = delete;
  ~Exchange() { fail(500, "the plugin dropped the request without answering"); }

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] bool is_cancelled() const { return exchange_ == nullptr || http_->is_cancelled(exchange_) != 0; }

  // For long work: ends it once nobody waits for the answer.
  void throw_if_cancelled() const {
    if (is_cancelled()) throw HttpError(503, "the request was cancelled");
  }

  void respond(const Response& response) {
    const auto headers = as_pairs(response.headers);
    http_->respond(pending(), response.code, headers.data(), headers.size(), str(response.body));
    exchange_ = nullptr;
  }

  // Sends an answer of any length. Each part is made when the client is ready for it, and no thread waits meanwhile.
  // So this may return first. The request stays valid while `parts` runs, and what that throws ends the exchange.
  void send(const Headers& headers, Parts parts);

  // The same for a producer that cannot pause, at the price of a thread: `produce(write)` calls
  // `write(std::string_view)` for each part. `write` waits for a slow client, and throws once the client has left.
  void stream(const Headers& headers, const auto& produce) {
    begin(headers);
    produce([this](std::string_view bytes) { write(bytes); });
    http_->finish(release());
  }

  // Gives up the exchange, for someone who ends it through the C table.
  [[nodiscard]] runboard_exchange* release() { return std::exchange(exchange_, nullptr); }

  // Does nothing if the exchange has ended or has been moved away.
  void fail(int code, std::string_view message) noexcept {
    if (exchange_ != nullptr) http_->fail(std::exchange(exchange_, nullptr), code, str(message));
  }

  // Runs `work`, and turns what it throws into the answer. Handlers are run this way; use it in callbacks.
  void guard(const auto& work) noexcept {
    try {
      work();
    } catch (const StillWorking& slow) {
      report(slow);
    } catch (const HttpError& error) {
      fail(error.code(), error.what());
    } catch (const OutOfBounds& error) {
      fail(403, error.what());
    } catch (const OutOfReach& error) {
      fail(503, error.what());
    } catch (...) {
      fail(500, current_exception_message());
    }
  }

 private:
  struct Sending;

  void report(const StillWorking& slow) noexcept {
    try {
      Json json;
      json.object([&] { json.field("work", std::string_view(slow.work)).field("progress", slow.progress); });
      Response response(std::move(json));
      response.code = 202;
      respond(response);
    } catch (...) {
      fail(500, current_exception_message());
    }
  }

  void begin(const Headers& headers) {
    const auto plain = as_pairs(headers);
    http_->begin(pending(), 200, plain.data(), plain.size());
  }

  void write(std::string_view bytes) {
    if (http_->write(exchange_, str(bytes)) != RUNBOARD_OK) throw HttpError(503, "the request was cancelled");
  }

  [[nodiscard]] runboard_exchange* pending() const {
    if (exchange_ == nullptr) throw std::logic_error("this request has been answered already");
    return exchange_;
  }

  const runboard_http* http_;
  const runboard_pacing* pacing_;
  Request request_;
  runboard_exchange* exchange_;
};

struct Exchange::Sending {
  // Takes `context` over, and passes it to the host again unless the answer has ended.
  static void go_on(void* context, runboard_status /*why*/) noexcept {
    std::unique_ptr<Sending> self(static_cast<Sending*>(context));
    Exchange& exchange = self->exchange;
    exchange.guard([&] { self->write_some(); });
    if (exchange.exchange_ == nullptr) return;
    exchange.pacing_->on_room(exchange.exchange_, {.context = self.release(), .run = go_on});
  }

  void write_some() {
    for (std::size_t written = 0; written < kStreamedPartBytes;) {
      const auto part = parts.next();
      if (!part) return exchange.http_->finish(exchange.release());
      exchange.write(*part);
      written += part->size();
    }
  }

  Exchange exchange;
  Parts parts;
};

inline void Exchange::send(const Headers& headers, Parts parts) {
  begin(headers);
  Sending::go_on(std::make_unique<Sending>(Sending{std::move(*this), std::move(parts)}).release(), RUNBOARD_OK);
}

}  // namespace runboard
