// An event file on disk, and the reader that follows it.
#pragma once

#include <memory>

#include "host/ingest/event_file.h"
#include "host/store/run.h"
#include "tests/support/checks.h"
#include "tests/support/events.h"

namespace runboard::testing {

struct FollowedFile {
  void append(std::string_view bytes) const { append_file(path, bytes); }
  void overwrite(std::size_t offset, std::string_view bytes) const {
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(static_cast<std::streamoff>(offset))
        << bytes;
  }

  // Catches up with the file, `slice` bytes at a time.
  std::shared_ptr<const host::FileContents> read(std::uint64_t slice = 1U << 20U) {
    for (bool is_at_end = false; !is_at_end;) {
      auto reading = reader.read(slice);
      is_at_end = reading.is_at_end;
      if (reading.contents) published = std::move(reading.contents);
    }
    return published;
  }

  host::StoredRun run() { return host::assemble_run("run", directory.path(), std::array{read()}, nullptr).run; }

  // In the order of writing.
  Steps read_steps(std::uint64_t slice = 1U << 20U) {
    Steps steps;
    const auto contents = read(slice);
    for (const auto& track : contents->tracks) {
      for (std::uint64_t index = 0; index < track->entries.size(); ++index)
        steps.push_back(track->entries.at(index).step);
    }
    return steps;
  }

  TemporaryDirectory directory;
  std::string path = directory / kEventFile;
  host::EventFile reader{{.path = Path(path)}};
  std::shared_ptr<const host::FileContents> published;
};

}  // namespace runboard::testing
