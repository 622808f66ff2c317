#include "capture/capture.h"

#include <algorithm>
#include <optional>
#include <system_error>

#include "capture/session_folder.h"
#include "runboard/fields.h"
#include "runboard/proto/profiler.pb.h"
#include "runboard/proto/traces.pb.h"

namespace runboard::profile {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kTimeToAnswer{60'000};  // Beyond twice the duration.
constexpr milliseconds kRetryPause{500};
// A network file system may take a moment to show what another machine wrote.
constexpr milliseconds kTimeForFileToAppear{2000};
constexpr milliseconds kFileCheckInterval{50};

constexpr std::string_view kXSpaceSuffix = "xplane.pb";

// A response may have gigabytes, so it is read in place.
using Answer = proto::ProfileResponse;

struct Failure {
  std::string reason;
  bool may_pass = false;  // Another attempt could succeed.
};

std::string request_to(const Address& worker, const CaptureOptions& options, const SessionFolder& folder) {
  proto::ProfileRequest request;
  request.set_duration_ms(options.duration.count());
  request.add_tools("trace_viewer");
  request.add_tools(std::string(kXSpaceSuffix));
  request.set_repository_root(folder.path().parent_path().string());
  request.set_session_id(folder.path().filename().string());
  request.set_host_name(worker.file_stem());
  request.set_returns_xspace(true);
  auto& asked = *request.mutable_options();
  asked.set_version(1);
  asked.set_duration_ms(options.duration.count());
  asked.set_includes_dataset_ops(options.includes_dataset_ops);
  asked.set_includes_hlo(true);
  asked.set_host_tracer_level(options.host_tracer_level);
  asked.set_device_tracer_level(options.device_tracer_level);
  asked.set_python_tracer_level(options.python_tracer_level);
  return request.SerializeAsString();
}

Failure failure_of(const std::string& address, const rpc::Status& status) {
  if (status.code == rpc::Code::kUnavailable) {
    return {.reason = "Could not reach a profiler server at " + address +
                      ". Check that the program is running, and that it listens on that port: it must call "
                      "tf.profiler.experimental.server.start(PORT) or jax.profiler.start_server(PORT).",
            .may_pass = true};
  }
  if (status.code == rpc::Code::kUnimplemented) {
    return {.reason = "The server at " + address + " is not a profiler. Give the port that the profiler server has."};
  }
  if (status.code == rpc::Code::kDeadlineExceeded) {
    return {.reason = address + " did not answer in time. Try a shorter duration, or lower tracer levels."};
  }
  const auto words = lower_case(status.message);
  if (words.find("another profil") != std::string::npos) {
    return {.reason = address +
                      " is being profiled already. Wait for that capture to end, or stop the profiler that "
                      "the program started itself.",
            .may_pass = true};
  }
  return {.reason = address + " could not make the profile: " + quoted_words(status.message) +
                    ". Check that no other capture is under way, and that the program can write to the log directory, "
                    "under the same path as here."};
}

class Attempt {
 public:
  Attempt(const CaptureOptions& options, const std::filesystem::path& logdir, const CheckWanted& check_wanted)
      : options_(&options), check_wanted_(&check_wanted), folder_(logdir), captured_{.folder = folder_.path()} {}

  // Gives the failures, and leaves no file of theirs.
  std::vector<Failure> run() try {
    std::vector<Call> calls;
    for (const Address& worker : options_->workers) {
      calls.push_back({.address = worker.text(), .request = request_to(worker, *options_, folder_)});
    }
    const auto replies =
        call_all("/tensorflow.ProfilerService/Profile", calls, 2 * options_->duration + kTimeToAnswer, *check_wanted_);
    std::vector<Failure> failures;
    for (std::size_t index = 0; index < replies.size(); ++index) {
      if (auto failure = keep(options_->workers[index], replies[index])) {
        folder_.discard(options_->workers[index]);
        failures.push_back(*std::move(failure));
      }
    }
    captured_.worker_count = replies.size() - failures.size();
    return failures;
  } catch (...) {
    for (const Address& worker : options_->workers) folder_.discard(worker);
    throw;
  }

  [[nodiscard]] Captured& captured() { return captured_; }

 private:
  std::optional<Failure> keep(const Address& worker, const Reply& reply) try {
    if (reply.status.code != rpc::Code::kOk) return failure_of(worker.text(), reply.status);
    if (is_empty(reply.message)) {
      return Failure{.reason = worker.text() +
                               " recorded nothing. Capture while the program is running steps, or "
                               "give a longer duration or more retries.",
                     .may_pass = true};
    }
    if (save_files(worker, reply.message) > 0 || has_written_itself(worker)) return std::nullopt;
    return Failure{.reason = worker.text() + " wrote its profile to " + folder_.path().string() +
                             " on its own disk, which runboard cannot see. Mount the log directory there under the "
                             "same path, or copy that folder here."};
  } catch (const wire::Malformed&) {
    return Failure{.reason = "The answer from " + worker.text() + " is not a profile. Check the port."};
  } catch (const std::system_error& error) {
    return Failure{.reason = "The profile from " + worker.text() + " cannot be saved in " + folder_.path().string() +
                             ": " + error.code().message() + ". Capturing needs a log directory that can be written."};
  }

  // TensorFlow 1 does not say so, and sends the devices' names alone.
  static bool is_empty(std::string_view response) {
    const auto trace = wire::field_in(response, Answer::kLegacyTraceFieldNumber);
    return wire::field_in(response, Answer::kIsEmptyFieldNumber).bits != 0 ||
           (trace.number != 0 &&
            wire::field_in(trace.bytes, proto::traces::LegacyTrace::kEventsFieldNumber).number == 0);
  }

  int save_files(const Address& worker, std::string_view response) {
    int count = 0;
    const auto save = [&](std::string_view suffix, std::string_view bytes) {
      if (!is_plain_name(suffix)) {
        captured_.warnings.push_back(worker.text() + " sent data named " + quoted_words(suffix) +
                                     ", which is no plain file name and was not saved.");
      } else if (!bytes.empty()) {
        folder_.save(worker, suffix, bytes);
        ++count;
      }
    };
    wire::for_each_field(response, [&](const wire::Field& field) {
      if (field.number == Answer::kLegacyTraceFieldNumber) save("trace", field.bytes);
      if (field.number == Answer::kXspaceFieldNumber) save(kXSpaceSuffix, field.bytes);
      if (field.number == Answer::kToolDataFieldNumber) {
        save(wire::field_in(field.bytes, Answer::ToolData::kNameFieldNumber).bytes,
             wire::field_in(field.bytes, Answer::ToolData::kContentFieldNumber).bytes);
      }
    });
    return count;
  }

  // All workers share the one wait.
  bool has_written_itself(const Address& worker) {
    for (; !folder_.has(worker, kXSpaceSuffix); waited_ += kFileCheckInterval) {
      if (waited_ >= kTimeForFileToAppear) return false;
      pause_for(kFileCheckInterval, *check_wanted_);
    }
    return true;
  }

  const CaptureOptions* options_;
  const CheckWanted* check_wanted_;
  SessionFolder folder_;
  Captured captured_;
  milliseconds waited_{0};
};

std::string summary_of(const std::vector<Failure>& failures) {
  if (failures.size() == 1) return failures.front().reason;
  return "None of the " + std::to_string(failures.size()) + " workers gave a profile. " + failures.front().reason;
}

}  // namespace

Captured capture(const CaptureOptions& options, const std::filesystem::path& logdir, const CheckWanted& check_wanted) {
  // Here and not in the request's start time, which TensorFlow 1 ignores and which needs the clocks to agree.
  pause_for(options.delay, check_wanted);
  for (auto retries = options.retries;; --retries) {
    Attempt attempt(options, logdir, check_wanted);
    const auto failures = attempt.run();
    if (Captured& captured = attempt.captured(); captured.worker_count > 0) {
      for (const Failure& failure : failures) captured.warnings.push_back(failure.reason);
      return std::move(captured);
    }
    if (retries == 0 || std::ranges::none_of(failures, &Failure::may_pass)) throw HttpError(502, summary_of(failures));
    pause_for(kRetryPause, check_wanted);
  }
}

}  // namespace runboard::profile
