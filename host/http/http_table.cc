#include "host/http/http_table.h"

#include <span>
#include <utility>

#include "runboard/interop.h"

void runboard_exchange::prepare(std::string route_path, runboard::host::Parameters parameters) {
  using runboard::str;
  path_ = std::move(route_path);
  parameters_ = std::move(parameters);
  parameter_views_ = runboard::as_pairs(parameters_);
  header_views_ = runboard::as_pairs(message.headers);
  request = {.method = str(message.method == "HEAD" ? std::string_view("GET") : message.method),
             .path = str(path_),
             .body = str(message.body),
             .params = parameter_views_.data(),
             .param_count = parameter_views_.size(),
             .headers = header_views_.data(),
             .header_count = header_views_.size()};
}

namespace runboard::host {
namespace {

Headers copy_headers(const runboard_pair* pairs, std::size_t count) {
  Headers headers;
  for (const auto& [name, value] : std::span(pairs, count)) headers.emplace_back(view(name), view(value));
  return headers;
}

// Running out of memory for one large answer ends that request, not the process.
void end(runboard_exchange* exchange, const auto& last_step) noexcept {
  const std::unique_ptr<runboard_exchange> owned(exchange);
  try {
    last_step(owned->reply);
  } catch (...) {
    try {
      owned->reply.fail(500, current_exception_message());
    } catch (...) {
      owned->reply.break_off();
    }
  }
}

void respond(runboard_exchange* exchange, std::int32_t code, const runboard_pair* headers, std::size_t header_count,
             runboard_str body) noexcept {
  end(exchange, [&](Reply& reply) { reply.send(code, copy_headers(headers, header_count), view(body)); });
}

void begin(runboard_exchange* exchange, std::int32_t code, const runboard_pair* headers,
           std::size_t header_count) noexcept {
  try {
    exchange->reply.begin(code, copy_headers(headers, header_count));
  } catch (...) {
    exchange->has_lost_bytes = true;
  }
}

runboard_status write(runboard_exchange* exchange, runboard_str bytes) noexcept {
  try {
    return exchange->reply.write(view(bytes)) ? RUNBOARD_OK : RUNBOARD_CANCELLED;
  } catch (...) {
    exchange->has_lost_bytes = true;
    return RUNBOARD_FAILED;
  }
}

void finish(runboard_exchange* exchange) noexcept {
  end(exchange, [is_whole = !exchange->has_lost_bytes](Reply& reply) {
    if (is_whole) {
      reply.finish();
    } else {
      reply.fail(500, "there is no memory for this answer");
    }
  });
}

void fail(runboard_exchange* exchange, std::int32_t code, runboard_str message) noexcept {
  end(exchange, [&](Reply& reply) { reply.fail(code, view(message)); });
}

std::int32_t is_cancelled(const runboard_exchange* exchange) noexcept { return exchange->reply.is_cancelled() ? 1 : 0; }

void on_room(runboard_exchange* exchange, runboard_once then) noexcept {
  // Once `then` has been posted, it may end the exchange before this returns.
  const std::shared_ptr<Outbox> outbox = exchange->reply.outbox();
  outbox->on_room([plugin = exchange->plugin, then] { plugin->continue_stream(then); });
}

}  // namespace

const runboard_pacing& pacing_table() {
  static constexpr runboard_pacing kTable{.on_room = on_room};
  return kTable;
}

const runboard_http& http_table() {
  static constexpr runboard_http kTable{
      .respond = respond, .begin = begin, .write = write, .finish = finish, .fail = fail, .is_cancelled = is_cancelled};
  return kTable;
}

}  // namespace runboard::host
