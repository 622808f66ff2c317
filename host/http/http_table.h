// The host's side of runboard.http/1 and runboard.pacing/1. Core routes answer through it just as plugins do.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/http/message.h"
#include "host/http/outbox.h"
#include "host/http/parameters.h"
#include "host/http/reply.h"
#include "host/modules/running_plugin.h"
#include "runboard/abi.h"

// Deletes itself when it is ended through the table.
struct runboard_exchange {
  runboard_exchange(runboard::host::HttpRequest received, std::shared_ptr<runboard::host::Outbox> outbox)
      : message(std::move(received)), reply(message, std::move(outbox)) {}

  // Fills `request`, once the route is known.
  void prepare(std::string route_path, runboard::host::Parameters parameters);

  runboard::host::HttpRequest message;
  runboard::host::Reply reply;
  runboard_request request{};
  runboard::host::RunningPlugin* plugin = nullptr;  // That answers it.
  bool has_lost_bytes = false;

 private:
  std::string path_;
  runboard::host::Parameters parameters_;
  std::vector<runboard_pair> parameter_views_;
  std::vector<runboard_pair> header_views_;
};

namespace runboard::host {

[[nodiscard]] const runboard_http& http_table();
[[nodiscard]] const runboard_pacing& pacing_table();

}  // namespace runboard::host
