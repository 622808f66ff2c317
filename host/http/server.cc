#include "host/http/server.h"

#include "host/http/listeners.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/basic_stream.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include <algorithm>
#include <ctime>
#include <set>
#include <thread>

#include "host/base/limits.h"
#include "host/base/threads.h"
#include "host/http/reply.h"
#include "runboard/socket_owner.h"

namespace runboard::host {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

using Parser = http::request_parser<http::string_body>;

// How an answer is put on the wire.
struct Framing {
  bool is_head = false;
  bool is_http_1_0 = false;
  bool keeps_alive = false;
  bool is_chunked = false;
};

HttpRequest to_request(http::request<http::string_body> message, std::optional<uid_t> user) {
  HttpRequest request{.method = message.method_string(),
                      .target = message.target(),
                      .headers = {},
                      .body = std::move(message.body()),
                      .user = user};
  for (const auto& field : message) request.headers.emplace_back(lower_case(field.name_string()), field.value());
  return request;
}

// Settles the framing too: a stream is chunked, or for HTTP/1.0 ended by closing.
std::string format_head(const ResponseHead& head, Framing& framing) {
  const std::string_view reason = http::obsolete_reason(http::int_to_status(static_cast<unsigned>(head.code)));
  auto text = fmt::format("HTTP/1.1 {} {}\r\nDate: {:%a, %d %b %Y %T} GMT\r\n", head.code, reason,
                          fmt::gmtime(std::time(nullptr)));
  for (const auto& [name, value] : head.headers) text += fmt::format("{}: {}\r\n", name, value);
  if (head.length) {
    text += fmt::format("Content-Length: {}\r\n", *head.length);
  } else if (head.code != 204 && head.code != 304) {
    framing.is_chunked = !framing.is_http_1_0;
    framing.keeps_alive = framing.keeps_alive && framing.is_chunked;
    if (framing.is_chunked) text += "Transfer-Encoding: chunked\r\n";
  }
  if (!framing.keeps_alive) text += "Connection: close\r\n";
  if (framing.keeps_alive && framing.is_http_1_0) text += "Connection: keep-alive\r\n";
  return text + "\r\n";
}

std::string format_batch(Outbox::Batch& batch, Framing& framing) {
  std::string bytes = batch.head ? format_head(*batch.head, framing) : "";
  if (framing.is_head) return bytes;
  for (const auto& part : batch.parts) {
    if (part.empty()) continue;  // An empty chunk would end the body.
    if (framing.is_chunked) bytes += fmt::format("{:x}\r\n", part.size());
    bytes += part;
    if (framing.is_chunked) bytes += "\r\n";
  }
  batch.parts.clear();
  if (framing.is_chunked && batch.state == Outbox::State::kFinished) bytes += "0\r\n\r\n";
  return bytes;
}

void refuse(const error_code& error, std::shared_ptr<Outbox> outbox) {
  const HttpRequest unreadable{};
  Reply reply(unreadable, std::move(outbox));
  if (error == http::error::header_limit) {
    reply.fail(431, fmt::format("the address and headers are over the limit of {} KiB", kMaxHeaderBytes / kKiB));
  } else if (error == http::error::body_limit) {
    reply.fail(413, fmt::format("the request's body is over the limit of {} MiB", kMaxBodyBytes / kMiB));
  } else {
    reply.fail(400, "the request is not valid HTTP: " + error.message());
  }
}

bool is_protocol_error(const error_code& error) {
  return error.category() == make_error_code(http::error::bad_method).category() &&
         error != http::error::end_of_stream && error != http::error::partial_message;
}

std::optional<Endpoint> endpoint_of(const Protocol::endpoint& generic) {
  tcp::endpoint end;
  std::memcpy(end.data(), generic.data(), std::min(generic.size(), end.capacity()));
  return Endpoint::parse((std::ostringstream() << end).view());
}

std::optional<uid_t> owner_of(const Protocol::socket& socket) {
  const auto client = endpoint_of(socket.remote_endpoint());
  const auto server = endpoint_of(socket.local_endpoint());
  return client && server ? owner_of_client(*client, *server) : std::nullopt;
}

class Connection;

// What the connections share. Only the server's thread touches it while that runs.
struct Clients {
  Server::Admits admits;
  Server::Dispatch dispatch;
  std::set<Connection*> connections;
  bool are_identified = false;
};

// One client. A socket error anywhere throws, and so ends it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Protocol::socket socket, Clients& clients)
      : stream_(std::move(socket)), news_(stream_.get_executor()), clients_(&clients) {
    clients.connections.insert(this);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() {
    close_outbox();
    clients_->connections.erase(this);
  }

  void close_outbox() {
    if (outbox_) std::exchange(outbox_, nullptr)->close();
  }

  static awaitable<void> serve(std::shared_ptr<Connection> self) {
    error_code is_not_tcp;
    std::ignore = self->stream_.socket().set_option(tcp::no_delay(true), is_not_tcp);
    if (self->clients_->are_identified) self->user_ = owner_of(self->stream_.socket());
    for (bool goes_on = true; goes_on;) goes_on = co_await self->serve_one();
    co_await self->linger();
  }

 private:
  awaitable<bool> serve_one() {
    Parser parser;
    parser.header_limit(kMaxHeaderBytes);
    parser.body_limit(kMaxBodyBytes);
    const error_code error = co_await receive(parser);
    if (error && !is_protocol_error(error)) throw boost::system::system_error(error);

    Framing framing;
    open_outbox();
    if (error) {
      refuse(error, outbox_);
    } else {
      framing.is_head = parser.get().method() == http::verb::head;
      framing.is_http_1_0 = parser.get().version() < 11;
      framing.keeps_alive = parser.is_done() && parser.get().keep_alive();
      clients_->dispatch(to_request(parser.release(), user_), outbox_);
      watch_for_departure();
    }
    const bool keeps_alive = co_await relay(framing);
    close_outbox();
    stream_.socket().cancel();
    co_return keeps_alive;
  }

  // NOLINTNEXTLINE(cppcoreguidelines-avoid-reference-coroutine-parameters): the caller awaits it at once.
  awaitable<error_code> receive(Parser& parser) {
    error_code error;
    stream_.expires_after(kRequestTimeout);
    co_await http::async_read_header(stream_, buffer_, parser, asio::redirect_error(use_awaitable, error));
    if (error || parser.is_done() || !clients_->admits(to_request(parser.get(), user_))) co_return error;
    if (equals_ignoring_case(parser.get()[http::field::expect], "100-continue")) {
      co_await send("HTTP/1.1 100 Continue\r\n\r\n");
    }
    stream_.expires_after(kRequestTimeout);
    co_await http::async_read(stream_, buffer_, parser, asio::redirect_error(use_awaitable, error));
    co_return error;
  }

  void open_outbox() {
    outbox_ = std::make_shared<Outbox>([weak = weak_from_this(), executor = stream_.get_executor()] {
      asio::post(executor, [weak] {
        if (const auto self = weak.lock()) self->news_.cancel();
      });
    });
  }

  // A socket becomes readable when the client closes it, but also when it sends its next request early.
  void watch_for_departure() {
    stream_.socket().async_wait(
        Protocol::socket::wait_read, [weak = weak_from_this(), outbox = outbox_](error_code error) {
          const auto self = weak.lock();
          if (error || !self) return;
          pollfd state{.fd = self->stream_.socket().native_handle(), .events = POLLRDHUP, .revents = 0};
          if (::poll(&state, 1, 0) > 0) outbox->note_client_left();
        });
  }

  // Sends what the handler puts into the outbox. Returns whether the connection can take another request.
  awaitable<bool> relay(Framing framing) {
    while (true) {
      auto batch = outbox_->take();
      if (batch.state == Outbox::State::kBroken) co_return false;
      const bool is_complete = batch.state == Outbox::State::kFinished || (framing.is_head && batch.head);
      if (is_complete || batch.head || !batch.parts.empty()) {
        const auto bytes = format_batch(batch, framing);
        co_await send(bytes);
        if (is_complete) co_return framing.keeps_alive;
      } else {
        error_code cancelled;
        news_.expires_at(asio::steady_timer::time_point::max());
        co_await news_.async_wait(asio::redirect_error(use_awaitable, cancelled));
      }
    }
  }

  // The time limit is on each step, so a slow link may take as long as it needs.
  awaitable<void> send(std::string_view bytes) {
    while (!bytes.empty()) {
      stream_.expires_after(kStallTimeout);
      const auto sent = co_await stream_.async_write_some(asio::buffer(bytes), use_awaitable);
      bytes.remove_prefix(sent);
    }
  }

  // Closing with unread input resets the connection, and the client would never see why it was refused.
  awaitable<void> linger() {
    stream_.socket().shutdown(Protocol::socket::shutdown_send);
    stream_.expires_after(2s);
    buffer_.clear();
    while (true) co_await stream_.async_read_some(buffer_.prepare(64 * kKiB), use_awaitable);
  }

  boost::beast::basic_stream<Protocol> stream_;
  boost::beast::flat_buffer buffer_;
  asio::steady_timer news_;
  Clients* clients_;
  std::optional<uid_t> user_;
  std::shared_ptr<Outbox> outbox_;
};

// Leaves descriptors for reading the logs, however many clients come.
std::size_t most_connections() {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  return std::min<rlim_t>(files.rlim_cur / 2, kMaxConnections);
}

awaitable<void> accept_clients(Acceptor acceptor, Clients* clients) {
  asio::steady_timer pause(acceptor.get_executor());
  const auto limit = most_connections();
  while (true) {
    try {
      while (clients->connections.size() < limit) {
        auto connection = std::make_shared<Connection>(co_await acceptor.async_accept(use_awaitable), *clients);
        asio::co_spawn(acceptor.get_executor(), Connection::serve(std::move(connection)), asio::detached);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): descriptors or memory may be back after a pause.
    }
    pause.expires_after(20ms);
    co_await pause.async_wait(use_awaitable);
  }
}

}  // namespace

class Server::Engine {
 public:
  explicit Engine(const ListenOptions& options)
      : listeners_(listen_on(io_, options)), socket_path_(options.socket_path) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() {
    io_.stop();
    thread_ = {};
    if (!socket_path_.empty()) ::unlink(socket_path_.c_str());
    // No handler may post to the context once it is being destroyed.
    for (Connection* connection : clients_.connections) connection->close_outbox();
  }

  [[nodiscard]] const ServerAddress& address() const { return listeners_.address; }

  void start(Admits admits, Dispatch dispatch, bool identifies_users) {
    clients_.are_identified = identifies_users;
    clients_.admits = std::move(admits);
    clients_.dispatch = std::move(dispatch);
    for (auto& acceptor : listeners_.acceptors)
      asio::co_spawn(io_, accept_clients(std::move(acceptor), &clients_), asio::detached);
    thread_ = start_thread([this](const std::stop_token& /*stop*/) { io_.run(); });
  }

 private:
  Clients clients_;
  asio::io_context io_{1};
  Listeners listeners_;
  std::string socket_path_;
  std::jthread thread_;
};

Server::Server(const ListenOptions& options)
    : engine_(std::make_unique<Engine>(options)), address_(engine_->address()) {}

Server::~Server() = default;

void Server::start(Admits admits, Dispatch dispatch, bool identifies_users) {
  engine_->start(std::move(admits), std::move(dispatch), identifies_users);
}

void Server::stop() { engine_.reset(); }

}  // namespace runboard::host
