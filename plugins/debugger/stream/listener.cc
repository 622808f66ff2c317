#include "stream/listener.h"

#include "bounds.h"
#include "runboard/event_writer.h"
#include "runboard/fields.h"
#include "stream/stream_error.h"

namespace runboard::debugger {
namespace {

rpc::Status outcome_of(const auto& work) {
  try {
    work();
    return {};
  } catch (const StreamError& error) {
    return {.code = error.code, .message = error.what()};
  } catch (const wire::Malformed& error) {
    return {.code = rpc::Code::kInvalidArgument, .message = error.what()};
  } catch (const std::length_error& error) {
    return {.code = rpc::Code::kResourceExhausted, .message = error.what()};
  } catch (...) {
    return {.code = rpc::Code::kInternal, .message = current_exception_message()};
  }
}

std::string name_for_programs(const std::optional<std::string>& host) {
  if (!host || *host == "0.0.0.0" || *host == "::" || *host == "[::]") return machine_name();
  return host->find(':') != std::string::npos && !host->starts_with('[') ? '[' + *host + ']' : *host;
}

}  // namespace

Listener::Listener(const std::optional<std::string>& host, std::uint16_t port, const AllowedUsers& users,
                   Receiver& receiver, Updates& updates)
    : updates_(&updates), host_name_(name_for_programs(host)), port_(port) {
  const std::string service = "/tensorflow.EventListener/";
  server_ = rpc::library().serve(
      {.host = host,
       .port = port,
       .max_message_bytes = kMaxMessageBytes,
       .methods = {{service + "SendEvents", run_handler(receiver)},
                   {service + "SendTracebacks", message_handler(receiver, &Receiver::receive_tracebacks)},
                   {service + "SendSourceFiles", message_handler(receiver, &Receiver::receive_source_files)}},
       .users = users});
  is_on_loopback_ = server_->is_on_loopback();
}

std::string Listener::address() const { return host_name_ + ':' + std::to_string(port()); }

rpc::Handler Listener::run_handler(Receiver& receiver) {
  return [this, &receiver](rpc::IncomingCall& call) {
    ++total_streams_;
    return serve(call, [&] {
      EventStream stream(call, unfinished_bytes_);
      receiver.receive_run(stream);
    });
  };
}

rpc::Handler Listener::message_handler(Receiver& receiver, void (Receiver::*receive)(std::string_view)) {
  return [this, &receiver, receive](rpc::IncomingCall& call) {
    return serve(call, [&] {
      std::string message;
      if (!call.read(message)) throw ProtocolError("a request was cut off");
      (receiver.*receive)(message);
      call.write("");
    });
  };
}

rpc::Status Listener::serve(rpc::IncomingCall& call, const std::function<void()>& work) {
  const auto peer = call.peer();
  const bool has_room = ++open_calls_ <= kMaxOpenCalls;
  std::unique_lock lock(mutex_);
  last_peer_ = peer;
  lock.unlock();
  updates_->publish();

  auto status = outcome_of([&] {
    if (!has_room) throw OverLimit("too many streams are open at once", kMaxOpenCalls);
    work();
  });

  // A status travels in a header, and a long one would be dropped.
  constexpr std::size_t kMaxStatusBytes = 1000;
  if (status.message.size() > kMaxStatusBytes) status.message.replace(kMaxStatusBytes, std::string::npos, "...");
  lock.lock();
  if (status.code != rpc::Code::kOk) errors_.push_back({EventWriter::now(), peer, status.message});
  if (errors_.size() > kMaxListedErrors) errors_.pop_front();
  lock.unlock();
  --open_calls_;
  updates_->publish();
  return status;
}

void Listener::write_status(Json& json) const {
  const std::scoped_lock lock(mutex_);
  json.field("address", address()).field("is_local_only", is_on_loopback_);
  json.field("open_streams", open_calls_.load()).field("total_streams", total_streams_.load());
  json.field("last_peer", last_peer_).key("errors").array([&] {
    for (const Error& error : errors_) {
      json.object([&] { json.field("time", error.time).field("peer", error.peer).field("message", error.message); });
    }
  });
}

}  // namespace runboard::debugger
