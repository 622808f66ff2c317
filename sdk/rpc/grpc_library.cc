// <runboard/rpc.h> on gRPC. This is the only file that includes gRPC's headers.
#include <grpc/support/log.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/support/method_handler.h>
#include <grpcpp/support/sync_stream.h>
#if __has_include(<grpcpp/version_info.h>)
#include <grpcpp/version_info.h>
#endif
#if defined(GRPC_CPP_VERSION_MINOR) && GRPC_CPP_VERSION_MINOR >= 65
#include <absl/log/globals.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "addresses.h"
#include "runboard/interop.h"
#include "runboard/rpc.h"
#include "runboard/socket_owner.h"
#include "runboard/text.h"

namespace runboard::rpc {
namespace {

using grpc::ByteBuffer;
using grpc::internal::RpcMethod;

// Long enough for a last reply to leave.
constexpr std::chrono::milliseconds kShutdownGrace{200};

// gRPC would inflate a message whole, however large, so both ends take only plain ones.
constexpr int kOnlyUncompressed = 1U << unsigned{GRPC_COMPRESS_NONE};

// gRPC's own limit also waits for the whole message, and then looks to a handler like the stream's end.
bool read_from(auto& stream, std::string& message, std::size_t max_bytes) {
  ByteBuffer buffer;
  std::vector<grpc::Slice> slices;
  if (!stream.Read(&buffer) || !buffer.Dump(&slices).ok()) return false;
  if (buffer.Length() > max_bytes) {
    throw std::length_error("a message has too many bytes; the limit is " + std::to_string(max_bytes));
  }
  message.clear();
  message.reserve(buffer.Length());
  for (const auto& slice : slices) message.append(slice.begin(), slice.end());
  return true;
}

bool write_to(auto& stream, std::string_view message) {
  const grpc::Slice slice(message.data(), message.size());
  return stream.Write(ByteBuffer(&slice, 1));
}

class Incoming final : public IncomingCall {
 public:
  using Channel = grpc::ServerReaderWriter<ByteBuffer, ByteBuffer>;
  Incoming(grpc::ServerContext& context, Channel& channel, std::size_t max_bytes)
      : context_(&context), channel_(&channel), max_bytes_(max_bytes) {}

  bool read(std::string& message) override { return read_from(*channel_, message, max_bytes_); }
  bool write(std::string_view message) override { return write_to(*channel_, message); }
  [[nodiscard]] bool is_cancelled() const override { return context_->IsCancelled(); }

  [[nodiscard]] std::string peer() const override {
    const auto uri = context_->peer();
    return replace_all(replace_all(uri.substr(uri.find(':') + 1), "%5B", "["), "%5D", "]");
  }

 private:
  grpc::ServerContext* context_;
  Channel* channel_;
  std::size_t max_bytes_;
};

// Registers its methods as generated services do, but on bytes, so that no schema is needed.
class RunningServer final : public Server, private grpc::Service {
 public:
  explicit RunningServer(ServerOptions options) : options_(std::move(options)) {
    for (const auto& [path, handler] : options_.methods) add_method(path, handler);
    grpc::ServerBuilder builder;
    // Or a second server would silently share the port.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetMaxReceiveMessageSize(-1);
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
    builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
    builder.RegisterService(this);
    const auto addresses = free_addresses(options_.host, options_.port);
    for (const auto& address : addresses) {
      builder.AddListeningPort(address.text, grpc::InsecureServerCredentials(), &port_);
      if (const auto end = Endpoint::parse(address.text)) ends_.push_back(*end);
    }
    is_on_loopback_ = std::ranges::all_of(addresses, &Address::is_loopback);
    server_ = builder.BuildAndStart();
    if (!server_) throw std::runtime_error("cannot listen on " + addresses.front().text);
  }

  RunningServer(const RunningServer&) = delete;
  RunningServer& operator=(const RunningServer&) = delete;
  ~RunningServer() override { server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace); }

  [[nodiscard]] std::uint16_t port() const override { return static_cast<std::uint16_t>(port_); }
  [[nodiscard]] bool is_on_loopback() const override { return is_on_loopback_; }

 private:
  // gRPC does not say on which of the addresses a call came in.
  [[nodiscard]] bool admits(const Incoming& call) const {
    if (!is_on_loopback_ || options_.users.has_everyone()) return true;
    const auto client = Endpoint::parse(call.peer());
    return client && std::ranges::any_of(ends_, [&](Endpoint end) {
             end.port = port();
             return end.is_ipv4() == client->is_ipv4() && options_.users.has(owner_of_client(*client, end));
           });
  }

  void add_method(const std::string& path, const Handler& handler) {
    const auto run = [&handler](RunningServer* self, grpc::ServerContext* context, Incoming::Channel* channel) {
      try {
        Incoming call(*context, *channel, self->options_.max_message_bytes);
        if (!self->admits(call)) {
          return grpc::Status(grpc::PERMISSION_DENIED,
                              "this runboard answers only the user who started it; --allow_users lets others in");
        }
        const Status status = handler(call);
        return grpc::Status(static_cast<grpc::StatusCode>(status.code), status.message);
      } catch (const std::length_error& error) {
        return grpc::Status(grpc::RESOURCE_EXHAUSTED, error.what());
      } catch (...) {
        return grpc::Status(grpc::INTERNAL, current_exception_message());
      }
    };
    // The service takes ownership of both.
    AddMethod(new grpc::internal::RpcServiceMethod(
        path.c_str(), RpcMethod::BIDI_STREAMING,
        new grpc::internal::BidiStreamingHandler<RunningServer, ByteBuffer, ByteBuffer>(run, this)));
  }

  ServerOptions options_;
  int port_ = 0;
  std::vector<Endpoint> ends_;
  bool is_on_loopback_ = false;
  std::unique_ptr<grpc::Server> server_;
};

class Outgoing final : public OutgoingCall {
 public:
  Outgoing(const std::string& address, std::string method, std::chrono::milliseconds timeout)
      : method_(std::move(method)) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    // In the shared pool, a connection that failed a moment ago would fail this call untried.
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetMaxReceiveMessageSize(-1);
    arguments.SetInt(GRPC_COMPRESSION_CHANNEL_ENABLED_ALGORITHMS_BITSET, kOnlyUncompressed);
    // With the scheme given, an address cannot choose another, such as a Unix socket.
    channel_ = grpc::CreateCustomChannel("dns:///" + address, grpc::InsecureChannelCredentials(), arguments);
    context_.set_deadline(std::chrono::system_clock::now() + timeout);
    // Sent with the first message, so that nothing blocks before cancel() can be called.
    context_.set_initial_metadata_corked(true);
    stream_.reset(grpc::internal::ClientReaderWriterFactory<ByteBuffer, ByteBuffer>::Create(
        channel_.get(), RpcMethod(method_.c_str(), RpcMethod::BIDI_STREAMING), &context_));
  }

  Outgoing(const Outgoing&) = delete;
  Outgoing& operator=(const Outgoing&) = delete;
  ~Outgoing() override { context_.TryCancel(); }

  bool read(std::string& message) override { return read_from(*stream_, message, SIZE_MAX); }
  bool write(std::string_view message) override { return write_to(*stream_, message); }
  void half_close() override { stream_->WritesDone(); }
  void cancel() override { context_.TryCancel(); }

  Status finish() override {
    const grpc::Status status = stream_->Finish();
    return {.code = static_cast<Code>(status.error_code()), .message = status.error_message()};
  }

 private:
  std::string method_;
  std::shared_ptr<grpc::Channel> channel_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<ByteBuffer, ByteBuffer>> stream_;
};

void silence_grpc() {
#if defined(GRPC_CPP_VERSION_MINOR) && GRPC_CPP_VERSION_MINOR >= 65
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
  gpr_set_log_function([](gpr_log_func_args*) {});
#endif
}

class GrpcLibrary final : public Library {
 public:
  GrpcLibrary() {
    // Failures reach users as statuses, in our words.
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here sets variables.
    if (std::getenv("GRPC_VERBOSITY") == nullptr) silence_grpc();
    // Never shut down, or its threads would start and stop with each call.
    grpc_init();
  }

  [[nodiscard]] std::unique_ptr<Server> serve(ServerOptions options) const override {
    return std::make_unique<RunningServer>(std::move(options));
  }

  [[nodiscard]] std::unique_ptr<OutgoingCall> call(const std::string& address, const std::string& method,
                                                   std::chrono::milliseconds timeout) const override {
    return std::make_unique<Outgoing>(address, method, timeout);
  }
};

}  // namespace
}  // namespace runboard::rpc

extern "C" [[gnu::visibility("default")]] const runboard::rpc::Library* runboard_rpc_library() {
  static const runboard::rpc::GrpcLibrary library;
  return &library;
}
