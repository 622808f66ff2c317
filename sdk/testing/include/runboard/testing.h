// Runs a plugin in a real host, for its tests. It needs no library, and works with any test framework or none.
//
//   runboard::testing::Server server({.flags = {"--hello_greeting=Hi"}});
//   runboard::EventWriter(server.logdir() / "run").add_scalar({.tag = "loss"}, 0, 1.0);
//   runboard::testing::wait_until("the run to show", [&] { return server.get("/data/runs").body == R"(["run"])"; });
#pragma once

#include "runboard/event_writer.h"
#include "runboard/testing/cases.h"
#include "runboard/testing/client.h"
#include "runboard/testing/files.h"
#include "runboard/testing/process.h"
#include "runboard/testing/server.h"
#include "runboard/testing/wait.h"
