#include "capture/remote_analysis.h"

#include <array>

#include "capture/address.h"
#include "capture/calls.h"
#include "runboard/event_writer.h"
#include "runboard/fields.h"
#include "tools.h"

namespace runboard::profile {
namespace {

using wire::bytes_field;

constexpr std::uint16_t kMasterPort = 8466;
constexpr std::chrono::seconds kTimeToAnalyse{120};

// ProfileSessionDataRequest, a map's entry, and ProfileSessionDataResponse.
constexpr unsigned kAskedRoot = 1, kAskedSession = 2, kAskedTool = 3, kAskedParameters = 4, kAskedHost = 5;
constexpr unsigned kParameterName = 1, kParameterValue = 2;
constexpr unsigned kErrorMessage = 1, kOutput = 3;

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
  auto message = bytes_field(kAskedRoot, is_url(root) ? root : std::filesystem::absolute(root).string()) +
                 bytes_field(kAskedSession, run.folder.name()) + bytes_field(kAskedTool, "trace_viewer") +
                 bytes_field(kAskedHost, host);
  for (const std::string_view name : {"resolution", "start_time_ms", "end_time_ms"}) {
    if (!request.number<double>(name)) continue;
    message += bytes_field(kAskedParameters,
                           bytes_field(kParameterName, name) + bytes_field(kParameterValue, request.required(name)));
  }
  return message;
}

std::string_view output_of(const Reply& reply, const std::string& address) try {
  if (reply.status.code == rpc::Code::kUnavailable) {
    throw HttpError(502, "Could not reach the TPU master at " + address + ". Check --" + kMasterChannel.name + '.');
  }
  const bool is_ok = reply.status.code == rpc::Code::kOk;
  const auto complaint =
      is_ok ? wire::field_in(reply.message, kErrorMessage).bytes : std::string_view(reply.status.message);
  const auto output = wire::field_in(reply.message, kOutput).bytes;
  if (is_ok && complaint.empty() && !output.empty()) return output;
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
  return {kJsonType, std::string(output_of(replies.front(), address_))};
}

}  // namespace runboard::profile
