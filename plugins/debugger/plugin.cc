// The debugger dashboard: TensorFlow programs stream to it over gRPC, to be stepped through or to leave health pills.
#include <chrono>
#include <memory>
#include <optional>

#include "interactive/routes.h"
#include "pills/routes.h"
#include "runboard/plugin.h"
#include "settings.h"
#include "tensors/tensor_data.h"

namespace runboard::debugger {
namespace {

class Debugger {
 public:
  static void describe(Description<Debugger>& plugin) {
    plugin.name("debugger").version("1.0").tab("Debugger", 400).without_run_list();
    plugin.flag(kInteractivePort).flag(kPillPort).flag(kMemoryBytes).flag(kFileBytes).flag(kTotalBytes);
    plugin.get("status", &Debugger::status);

    plugin.action("GET,POST", "ack", interactive(routes::ack));
    plugin.get("comm", [](Debugger& self, Exchange& exchange) { routes::comm(self.session(), exchange); });
    plugin.get("debugger_graph", interactive(routes::debugger_graph));
    plugin.get("debugger_grpc_host_port", &Debugger::host_and_port);
    plugin.action("GET", "gated_grpc", interactive(routes::gated_grpc));
    plugin.get("source_code", interactive(routes::source_code));
    plugin.get("tensor_data", &Debugger::values);
    plugin.get("tensors", &Debugger::tensors).get("tensor_pills", &Debugger::tensor_pills);
    plugin.get("view/*", interactive(routes::view));
    plugin.post("continue", interactive(routes::continue_to_goal)).post("pause", interactive(routes::pause));
    plugin.post("gates", interactive(routes::set_gates));

    plugin.post("health_pills", &Debugger::health_pills);
    plugin.get("numerics_alert_report", on_pills(routes::numerics_alert_report));
    plugin.get("pill_alerts", on_pills(routes::pill_alerts));
    plugin.get("pill_tensors", on_pills(routes::pill_tensors)).get("pill_history", on_pills(routes::pill_history));
  }

  explicit Debugger(Host host) : settings_(host), updates_(host) {
    if (settings_.interactive_port) {
      session_ = std::make_unique<Session>(settings_.memory_bytes, updates_);
      listen(kInteractivePort, *settings_.interactive_port, *session_);
    } else if (settings_.pill_port) {
      pills_ = std::make_unique<PillStore>(host, settings_.sizes, updates_);
      listen(kPillPort, *settings_.pill_port, pills_->recorder());
      pills_->recorder().flush();  // Begins a file, or says at once why it cannot.
      pills_->keep_up();
    }
    if (listener_) host.info("TensorFlow programs can connect to grpc://" + listener_->address());
    if (listener_ && !listener_->is_on_loopback())
      host.warn("that port takes no token, so anyone who can reach it can send to it");
  }

  [[nodiscard]] bool is_active() const { return session_ || (pills_ && pills_->has_pills()); }

  void stop() {
    updates_.stop();
    if (session_) session_->close();
    if (listener_) listener_->stop();
    if (pills_) pills_->recorder().flush();
  }

 private:
  using Handler = std::function<Response(Debugger&, const Request&)>;

  static Handler interactive(Response (*route)(Session&, const Request&)) {
    return [route](Debugger& self, const Request& request) { return route(self.session(), request); };
  }

  static Handler on_pills(Response (*route)(PillStore&, const Request&)) {
    return [route](Debugger& self, const Request& request) { return route(self.pills(), request); };
  }

  void listen(const Flag<std::int64_t>& flag, std::uint16_t port, Receiver& receiver) {
    try {
      listener_ = std::make_unique<Listener>(settings_.host_name, port, settings_.users, receiver, updates_);
    } catch (const std::runtime_error& error) {
      throw FlagError(flag, error.what());
    }
  }

  static NotFound needs(const Flag<std::int64_t>& flag) {
    return NotFound("this route needs runboard to be started with --" + std::string(flag.name));
  }

  [[nodiscard]] Session& session() const { return session_ ? *session_ : throw needs(kInteractivePort); }
  [[nodiscard]] PillStore& pills() const { return pills_ ? *pills_ : throw needs(kPillPort); }

  void status(Exchange& exchange) {
    const auto seen = exchange.request().number<std::uint64_t>("seen");
    const auto gates_seen = exchange.request().number<std::uint64_t>("gates_seen");
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(25);
    updates_.await(exchange, [this, seen, gates_seen, deadline] {
      const bool is_due = seen != updates_.version() || std::chrono::steady_clock::now() > deadline;
      return is_due ? std::optional(Response(current_status(gates_seen))) : std::nullopt;
    });
  }

  [[nodiscard]] Json current_status(std::optional<std::uint64_t> gates_seen) const {
    Json json;
    json.object([&] {
      json.field("version", updates_.version());
      if (session_) session_->write_status(json.field("mode", "interactive").key("session"), gates_seen);
      if (pills_) pills_->recorder().write_status(json.field("mode", "pills").key("pills"));
      if (listener_) return listener_->write_status(json);
      json.field("mode", "off").field("address", nullptr).key("errors").array([] {});
    });
    return json;
  }

  [[nodiscard]] Json host_and_port(const Request& /*request*/) const {
    if (!session_) throw needs(kInteractivePort);
    Json json;
    json.object([&] { json.field("host", listener_->host_name()).field("port", listener_->port()); });
    return json;
  }

  [[nodiscard]] Response values(const Request& request) const { return tensor_data(session().tensors, request); }
  [[nodiscard]] Json tensors(const Request& /*request*/) const { return session().tensors.table(); }

  [[nodiscard]] Json tensor_pills(const Request& request) const {
    return session().tensors.recent_pills(request.required("watch_key"));
  }

  [[nodiscard]] Response health_pills(const Request& request) const {
    return routes::health_pills(pills(), request, settings_.sample_size);
  }

  Settings settings_;
  Updates updates_;
  // At most one of the two modes.
  std::unique_ptr<Session> session_;
  std::unique_ptr<PillStore> pills_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace
}  // namespace runboard::debugger

RUNBOARD_PLUGIN(runboard::debugger::Debugger)
