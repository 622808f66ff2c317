#include <array>

#include "dump.h"
#include "routes.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

constexpr std::array kSuffixes{".execution", ".graph_execution_traces", ".graphs", ".source_files", ".stack_frames"};

// The first byte of each message says which file it is in.
void read_dump(std::string_view input) {
  std::array<Strings, kSuffixes.size()> files;
  for (const auto& message : messages_in(input)) {
    if (!message.empty())
      files.at(static_cast<unsigned char>(message.front()) % files.size()).push_back(message.substr(1));
  }
  Path folder;
  for (std::size_t index = 0; index < files.size(); ++index) {
    folder = scratch_file(std::string("dump") + kSuffixes.at(index), as_records(files.at(index))).parent();
  }
  debugger_v2::Dump dump({.start_time = 0, .run_id = "", .tensorflow_version = "", .sets = {folder / "dump"}});
  while (dump.advance()) {
  }
  for (const char* timeline : {"eager", "graph"}) {
    for (const auto answer :
         {debugger_v2::overview, debugger_v2::alerts, debugger_v2::rows, debugger_v2::step_details}) {
      const Headers texts{{"timeline", timeline}, {"index", "0"}, {"begin", "0"}, {"end", "5"}};
      const auto parameters = as_pairs(texts);
      runboard_request request{};
      request.params = parameters.data();
      request.param_count = parameters.size();
      try {
        std::ignore = answer(dump, Request(request));
      } catch (const HttpError&) {
        continue;  // As for a timeline that is empty.
      }
    }
  }
}

}  // namespace

std::vector<Target> targets() {
  Strings seeds(2);
  for (std::size_t index = 0; index < kSuffixes.size(); ++index) {
    const Strings files = fixtures(std::string("trainer") + kSuffixes.at(index));
    for (std::size_t dump = 0; dump < seeds.size(); ++dump) {
      for (const auto& message : messages_of_records(files.at(dump)))
        seeds[dump] += as_input({static_cast<char>(index) + message});
    }
  }
  return {{"dumps", read_dump, seeds}};
}

}  // namespace runboard::fuzz
