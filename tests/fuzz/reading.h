// Drives a reader's parser as the host does.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "runboard/reader.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {

using Parse = std::function<std::size_t(const Chunk&, Output&)>;

// The file comes in two parts, as if its writer had paused in the middle.
inline void read_in_chunks(std::string_view path, std::string_view file, const Parse& parse) {
  struct Taken {
    std::string state;
    std::uint32_t series = 0;
  } taken;
  const auto accept = [](auto... /*anything*/) -> runboard_status { return RUNBOARD_OK; };
  const runboard_output table{
      .self = &taken,
      .run = accept,
      .series = [](void* self, auto /*plugin*/, auto /*tag*/, auto /*kind*/, std::uint32_t* id) -> runboard_status {
        *id = static_cast<Taken*>(self)->series++;
        return RUNBOARD_OK;
      },
      .points = accept,
      .attribute = accept,
      .damage = accept,
      .keep = [](void* self, runboard_str state) -> runboard_status {
        static_cast<Taken*>(self)->state = view(state);
        return RUNBOARD_OK;
      }};
  std::size_t offset = 0;
  for (const auto end : {file.size() / 2, file.size()}) {
    if (end == offset) continue;
    const std::string state = taken.state;
    // A copy, so that reading past its end is noticed.
    const std::string bytes(file.substr(offset, end - offset));
    Output output(table);
    const auto used = parse({path, offset, bytes, end == file.size(), state}, output);
    require(used <= bytes.size(), "a reader uses no more than it is given");
    offset += used;
  }
}

}  // namespace runboard::fuzz
