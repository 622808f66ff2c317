#include "capture/remote_analysis.h"

#include <array>

#include "capture/address.h"
#include "capture/calls.h"
#include "runboard/detail/parsed_message.h"
#include "runboard/proto/profiler.pb.h"
#include "tools.h"

namespace runboard::profile {
namespace {

constexpr std::uint16_t kMasterPort = 8466;
constexpr std::chrono::seconds kTimeToAnalyse{120};

std::string master_of(const Host& host) {
  const auto text = host.flag(kMasterChannel);
  if (text.empty()) return {};
  const auto address = Address::parse(text, kMasterPort);
  if (!address) throw FlagError(kMasterChannel, in_quotes(text) + " is not HOST or HOST:PORT");
  return address->text();
}

std::string request_for(const ProfileRun& run, std::string_view host, const Request& request) {
  if (host.ends_with('.')) host.remove_suffix(1);
  const auto root = run.folder.parent().text();
  proto::AnalysisRequest message;
  message.set_repository_root(is_url(root) ? root : std::filesystem::absolute(root).string());
  message.set_session_id(std::string(run.folder.name()));
  message.set_tool("trace_viewer");
  message.set_host_name(std::string(host));
  for (const char* name : {"resolution", "start_time_ms", "end_time_ms"}) {
    if (!request.number<double>(name)) continue;
    auto& parameter = *message.add_parameters();
    parameter.set_name(name);
    parameter.set_value(std::string(request.required(name)));
  }
  return message.SerializeAsString();
}

std::string output_of(const Reply& reply, const std::string& address) try {
  if (reply.status.code == rpc::Code::kUnavailable) {
    throw HttpError(502, "Could not reach the TPU master at " + address + ". Check --" + kMasterChannel.name + '.');
  }
  const bool is_ok = reply.status.code == rpc::Code::kOk;
  auto response = detail::parsed_message<proto::AnalysisResponse>(reply.message);
  const std::string& complaint = is_ok ? response.error_message() : reply.status.message;
  if (is_ok && complaint.empty() && !response.output().empty()) return std::move(*response.mutable_output());
  throw HttpError(502, "The TPU master at " + address + " gave no trace" +
                           (complaint.empty() ? "" : ": " + quoted_words(complaint)) +
                           ". Check that it serves ProfileAnalysis, and can read the log directory.");
} catch (const wire::Malformed&) {
  throw HttpError(502, "The answer from " + address + " is not a trace. Check --" + kMasterChannel.name + '.');
}

}  // namespace

RemoteAnalysis::RemoteAnalysis(Host host) : host_(host), address_(master_of(host)) {}

Response RemoteAnalysis::trace(const ProfileRun& run, std::string_view host, const Request& request) const {
  if (!is_offered()) throw NotFound(std::string(kRemoteViewer) + " needs --" + kMasterChannel.name);
  const auto tables = run.tool_files.find(kRemoteViewer);
  if (tables == run.tool_files.end() || !tables->second.contains(host)) {
    throw NotFound("this run has no tracetable of the host " + in_quotes(host));
  }
  const std::array calls{Call{.address = address_, .request = request_for(run, host, request)}};
  const auto replies = call_all("/tensorflow.ProfileAnalysis/GetSessionToolData", calls, kTimeToAnalyse, [this] {
    if (host_.is_stopping()) throw HttpError(503, "runboard is stopping");
  });
  return {kJsonType, output_of(replies.front(), address_)};
}

}  // namespace runboard::profile
