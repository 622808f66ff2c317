#include "host/commands/browser.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/base/threads.h"
#include "host/platform/child_process.h"
#include "runboard/detail/file_descriptor.h"
#include "runboard/text.h"

namespace runboard::host {
namespace {

void start_browser(const std::string& url) {
  const auto program = environment_variable("BROWSER").value_or("xdg-open");
  const pid_t child = spawn({.program = program, .arguments = {url}, .is_detached = true});
  start_thread([program, child](const std::stop_token& /*stop*/) {
    if (int status = 0; ::waitpid(child, &status, 0) == child && status != 0) {
      log_warning(fmt::format("{} could not open the page; $BROWSER names another program", program));
    }
  }).detach();
}

}  // namespace

Browser::Browser(const ServerAddress& address, const std::string& path_prefix, const std::string& token) {
  try {
    if (address.port == 0) throw std::runtime_error("a browser cannot reach a Unix socket");
    const auto url = address.origin + path_prefix + '/';
    if (!token.empty()) write_forwarding_page(url + "?token=" + percent_encoded(token));
    start_browser(token.empty() ? url : "file://" + forwarding_page_.string());
  } catch (const std::runtime_error& error) {
    log_warning(fmt::format("the page was not opened: {}", error.what()));
  }
}

// Every user of the machine can read a program's arguments, so a token goes through a private file.
void Browser::write_forwarding_page(const std::string& url) {
  constexpr std::string_view kEnding = ".html";
  auto path = (std::filesystem::temp_directory_path() / "runboard-XXXXXX").string().append(kEnding);
  const Descriptor file(::mkostemps(path.data(), kEnding.size(), O_CLOEXEC));
  if (file.get() < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
  forwarding_page_ = path;
  write_all(file, path,
            fmt::format(R"(<meta http-equiv="refresh" content="0;url={}">)", replace_all(url, "\"", "%22")));
}

Browser::~Browser() {
  if (!forwarding_page_.empty()) ::unlink(forwarding_page_.c_str());
}

}  // namespace runboard::host
