#include "host/commands/stand_in.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <boost/beast/core/detail/base64.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <ctime>

#include "host/base/environment.h"
#include "host/base/log.h"
#include "host/platform/child_process.h"
#include "runboard/detail/file_descriptor.h"
#include "runboard/json.h"

namespace runboard::host {
namespace {

namespace fs = std::filesystem;

// Python gives a byte that is not UTF-8 the code 0xDC00 plus its value.
char32_t take_character(std::string_view& text) {
  const auto length = utf8_character_length(text);
  const auto byte = [text](std::size_t index) -> char32_t { return static_cast<unsigned char>(text[index]); };
  char32_t code = length <= 1 ? byte(0) : byte(0) & (0x7FU >> length);
  for (std::size_t index = 1; index < length; ++index) code = code << 6U | (byte(index) & 0x3FU);
  text.remove_prefix(std::max<std::size_t>(length, 1));
  return length == 0 ? 0xDC00 + code : code;
}

// Byte for byte as Python's json.dumps() writes it, because the notebook compares the texts.
std::string python_string(std::string_view text) {
  constexpr std::u32string_view kEscaped = U"\"\\\b\f\n\r\t";
  constexpr std::string_view kEscapes = R"("\bfnrt)";
  std::string written = "\"";
  while (!text.empty()) {
    const std::uint32_t code = take_character(text);
    if (const auto index = kEscaped.find(code); index != std::u32string_view::npos) {
      written += {'\\', kEscapes[index]};
    } else if (code >= ' ' && code <= '~') {
      written += static_cast<char>(code);
    } else if (code <= 0xFFFF) {
      written += fmt::format("\\u{:04x}", code);
    } else {
      written += fmt::format("\\u{:04x}\\u{:04x}", 0xD7C0 + (code >> 10U), 0xDC00 + (code & 0x3FFU));
    }
  }
  return written + '"';
}

std::string cache_key(const std::vector<std::string>& arguments) {
  namespace base64 = boost::beast::detail::base64;
  std::vector<std::string> written(arguments.size());
  std::ranges::transform(arguments, written.begin(), python_string);
  const auto key = fmt::format(R"({{"arguments":[{}],"configure_kwargs":{{}},"working_directory":{}}})",
                               fmt::join(written, ","), python_string(fs::current_path().string()));
  std::string encoded(base64::encoded_size(key.size()), '\0');
  base64::encode(encoded.data(), key.data(), key.size());
  return encoded;
}

// As Python's tempfile chooses it.
fs::path temporary_folder() {
  std::vector<std::string> candidates;
  for (const char* name : {"TMPDIR", "TEMP", "TMP"}) candidates.push_back(environment_variable(name).value_or(""));
  candidates.insert(candidates.end(), {"/tmp", "/var/tmp", "/usr/tmp"});
  for (const auto& folder : candidates) {
    if (!folder.empty() && ::access((folder + "/.").c_str(), W_OK | X_OK) == 0) return fs::absolute(folder);
  }
  throw std::runtime_error("no temporary folder can be written");
}

// A notebook would take such a file for a running server, and show its dead port.
void remove_files_of_dead_servers(const fs::path& folder) {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    const auto stem = entry.path().stem().string();
    const pid_t pid = stem.starts_with("pid-") ? parse_number<pid_t>(stem.substr(4)).value_or(0) : 0;
    struct stat status{};
    const bool is_ours = ::lstat(entry.path().c_str(), &status) == 0 && status.st_uid == ::geteuid();
    if (is_ours && entry.path().extension() == ".info" && pid > 0 && ::kill(pid, 0) != 0 && errno == ESRCH) {
      ::unlink(entry.path().c_str());
    }
  }
}

}  // namespace

bool has_notebook_proxy() {
  constexpr std::array kSigns{"TENSORBOARD_PROXY_URL",  "JUPYTERHUB_SERVICE_PREFIX",  "COLAB_RELEASE_TAG",
                              "KAGGLE_KERNEL_RUN_TYPE", "DATABRICKS_RUNTIME_VERSION", "NB_PREFIX",
                              "VSCODE_PROXY_URI"};
  return std::ranges::any_of(kSigns, [](const char* name) { return environment_variable(name).has_value(); });
}

bool Invocation::is_named_tensorboard() const { return fs::path(program).filename() == "tensorboard"; }

bool Invocation::stands_in() const {
  const auto named = environment_variable("TENSORBOARD_BINARY");
  std::error_code absent;
  return is_named_tensorboard() || (named && (named == program || fs::equivalent(*named, kOwnProgram, absent)));
}

InfoFile::InfoFile(const Invocation& invocation, const Options& options, std::uint16_t port,
                   std::string_view database) {
  try {
    Json info;
    info.object([&] {
      info.field("version", kTensorBoardVersion).field("start_time", std::time(nullptr)).field("pid", ::getpid());
      info.field("port", port).field("path_prefix", options.path_prefix).field("logdir", options.data_location);
      info.field("db", database).field("cache_key", cache_key(invocation.arguments));
    });
    // All users share the folder, so the file is private, made anew, and never reached through a link.
    const auto folder = temporary_folder() / ".tensorboard-info";
    if (fs::create_directory(folder)) fs::permissions(folder, fs::perms::all);
    remove_files_of_dead_servers(folder);
    const auto path = folder / fmt::format("pid-{}.info", ::getpid());
    ::unlink(path.c_str());
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (file.get() < 0) throw std::system_error(errno, std::generic_category(), path.string());
    path_ = path;
    write_all(file, path, info.take() + '\n');
    if (invocation.stands_in()) remove_when_killed();
  } catch (const std::runtime_error& error) {
    if (invocation.stands_in()) log_warning(fmt::format("a notebook will not find this server: {}", error.what()));
  }
}

// The notebook reads the file before it would start another server, so no later one could clear it in time.
void InfoFile::remove_when_killed() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return;
  const Descriptor waiting(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  spawn({.program = "/bin/sh",
         .arguments = {"-c", R"(read -r _; rm -f -- "$0")", path_.string()},
         .input = waiting.get(),
         .is_detached = true});
}

InfoFile::~InfoFile() {
  if (!path_.empty()) ::unlink(path_.c_str());
}

}  // namespace runboard::host
