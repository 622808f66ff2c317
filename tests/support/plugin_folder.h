// A folder to drop the modules of tests/fixtures into.
#pragma once

#include "tests/support/board.h"

namespace runboard::testing {

inline constexpr const char* kWordRoute = "/data/plugin/faulty/word";

struct PluginFolder {
  static std::string bytes_of(const std::string& variant) {
    return read_file(build_path("tests/fixtures/modules/" + variant + ".so"));
  }

  // As cp does it: into the same file, if there is one.
  static void write_module(const std::filesystem::path& path, std::string_view bytes) {
    using std::filesystem::perms;
    write_file(path, bytes);
    std::filesystem::permissions(path, perms::owner_all);
    std::filesystem::permissions(path.parent_path(), perms::owner_all);
  }

  void drop(const std::string& variant, const std::string& name = "faulty.so") const {
    write_module(folder / name, bytes_of(variant));
  }

  [[nodiscard]] std::string flag() const { return "--plugin_dir=" + folder.path().string(); }

  // Its entry in /data/modules.
  [[nodiscard]] Parsed listed(const Board& board, const std::string& name = "faulty.so") const {
    for (const Parsed& module : board.json("/data/modules")["modules"].items()) {
      if (module["path"].text() == folder / name) return module;
    }
    throw std::runtime_error(name + " is not listed");
  }

  TemporaryDirectory folder;
};

}  // namespace runboard::testing
