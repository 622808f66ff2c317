#include <algorithm>

#include "pills/pill.h"
#include "runboard/detail/crc32c.h"
#include "stream/event_stream.h"
#include "tensors/lists.h"
#include "tensors/slicing.h"
#include "tensors/tensor_stats.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

constexpr double kMostCells = 10'000;

void slice_tensor(std::string_view input) {
  const debugger::Slice slice({4, 3, 5}, debugger::parse_slicing(input));
  for (const auto position : slice.positions())
    require(position < std::size_t{4} * 3 * 5, "a slice lies in its tensor");
}

class RecordedCall : public rpc::IncomingCall {
 public:
  explicit RecordedCall(Strings messages) : messages_(std::move(messages)) {}

  bool read(std::string& message) override {
    if (next_ == messages_.size()) return false;
    message = messages_[next_++];
    return true;
  }
  bool write(std::string_view /*message*/) override { return true; }
  [[nodiscard]] std::string peer() const override { return "fuzzer"; }
  [[nodiscard]] bool is_cancelled() const override { return false; }

 private:
  Strings messages_;
  std::size_t next_ = 0;
};

void use_tensor(const debugger::SentTensor& tensor) {
  Json json;
  json.object([&] { write_outline(json, tensor.value); });
  if (debugger::Pill::stats_in(tensor.key, tensor.value))
    std::ignore = debugger::Pill::decode(debugger::Pill::encode(tensor, 0));
  if (!tensor.value.is_readable()) return;
  if (const debugger::Slice all(tensor.value.shape, {}); all.cells() < kMostCells) write_list(json, tensor.value, all);
}

void read_stream(std::string_view input) {
  const Strings messages = messages_in(input);
  for (const auto& message : messages) std::ignore = debugger::Pill::decode(message);
  std::atomic<std::size_t> unfinished = 0;
  RecordedCall call(messages);
  for (debugger::EventStream stream(call, unfinished); const auto item = stream.next();) {
    if (const auto* tensor = std::get_if<debugger::SentTensor>(&*item)) use_tensor(*tensor);
  }
}

// Each small event, after the first. plugins/debugger/replay_test.cc has the format.
void add_seeds(Strings& seeds, std::string_view recording) {
  Strings events;
  for (std::size_t size = 0; recording.size() >= 5; recording.remove_prefix(5 + size)) {
    size = load_unaligned<std::uint32_t>(&recording[1]);
    if (recording.front() == 'E' && size < 2048 && events.size() < 30) events.emplace_back(recording.substr(5, size));
  }
  for (const auto& event : events) seeds.push_back(as_input({events.front(), event}));
}

}  // namespace

std::vector<Target> targets() {
  Strings streams;
  for (const char* name : {"2.19/dtypes.rpc", "2.19/pills.rpc", "1.14/stepping.rpc"})
    add_seeds(streams, fixtures(name).at(0));
  const auto is_refused = [](const std::string& seed) {
    try {
      return read_stream(seed), false;
    } catch (const std::runtime_error&) {
      return true;  // Such as a run's start, twice.
    }
  };
  std::erase_if(streams, is_refused);
  return {{"slices", slice_tensor, {"[1, ::2, -3:]", "[::-1, 0:9223372036854775807]", ""}},
          {"debugger_chunks", read_stream, streams}};
}

}  // namespace runboard::fuzz
