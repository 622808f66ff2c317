// A run that is assembled again and again while its files grow, with no disk and no server.
#pragma once

#include <map>

#include "host/ingest/file_index.h"
#include "host/store/store.h"
#include "tests/support/written_file.h"

namespace runboard::testing {

class GrowingRun {
 public:
  GrowingRun() = default;
  explicit GrowingRun(const WrittenFiles& files) {
    for (const WrittenFile& file : files) read(file, file.events().size());
    publish();
  }

  // Reads on, up to so many events.
  void read(const WrittenFile& file, std::size_t count) {
    auto& followed = files_.try_emplace(file.name(), file.name()).first->second;
    for (; followed.count < count; ++followed.count) {
      followed.index.add({.offset = followed.count, .payload = file.events().at(followed.count)});
    }
    followed.contents = followed.index.contents();
  }

  const host::StoredRun& publish() {
    std::vector<host::FileRef> contents;
    for (const auto& [name, followed] : files_) contents.push_back(followed.contents);
    run = store_.publish(host::assemble_run("run", "", contents, run.get()));
    return *run;
  }

  host::RunRef run;

 private:
  struct Followed {
    explicit Followed(const std::string& name) : index(host::FileOrigin{.path = Path(name)}) {}

    host::FileIndex index;
    std::size_t count = 0;
    host::FileRef contents;
  };

  std::map<std::string, Followed> files_;
  host::Store store_;
};

[[nodiscard]] inline std::vector<host::Entry> entries_of(const host::Column& column) {
  std::vector<host::Entry> entries;
  column.for_each([&](const host::Entry& entry) {
    entries.push_back(entry);
    return true;
  });
  return entries;
}

}  // namespace runboard::testing
