#include "host/modules/library.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <boost/dll/shared_library.hpp>

#include "runboard/text.h"

namespace runboard::host {
namespace {

namespace dll = boost::dll;

constexpr const char* kEntryPoint = "runboard_plugin_entry";

// The dynamic loader's words name our copy of the module, and no cure.
[[noreturn]] void refuse_as_unloadable(const std::string& loader_error, const std::string& path) {
  const auto cause = replace_all(replace_all(loader_error, path + ": ", ""), path, "the plugin");
  if (const auto end = cause.find(": cannot open shared object file"); end != std::string::npos) {
    throw MissingLibrary(
        fmt::format("it needs the library {}, which was not found; install that, or add its folder to LD_LIBRARY_PATH",
                    cause.substr(0, end)));
  }
  throw Refusal(
      fmt::format("it cannot be loaded ({}); build it again on this system, linked with all that it uses", cause));
}

}  // namespace

const runboard_plugin* load_library(const std::filesystem::path& path) {
  // With rtld_now, a missing symbol is a refusal at load instead of a crash in the middle of a request.
  const auto mode =
      dll::load_mode::rtld_now | dll::load_mode::rtld_local | static_cast<dll::load_mode::type>(RTLD_NODELETE);
  std::error_code error;
  const dll::shared_library library(std::filesystem::absolute(path), mode, error);
  if (error) {
    const char* cause = ::dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread in glibc.
    refuse_as_unloadable(cause != nullptr ? cause : error.message(), path);
  }
  if (!library.has(kEntryPoint)) {
    throw Refusal(fmt::format(
        "it exports no {}, so it is no runboard plugin; in C++, RUNBOARD_PLUGIN(Class) defines it", kEntryPoint));
  }
  return library.get<const runboard_plugin*()>(kEntryPoint)();
}

}  // namespace runboard::host
