#include "capture/session_folder.h"

#include <array>
#include <cerrno>
#include <ctime>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>
#include <vector>

namespace runboard::profile {
namespace {

namespace fs = std::filesystem;

// In local time, as the frameworks name theirs.
std::string time_stamp() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  ::localtime_r(&now, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y_%m_%d_%H_%M_%S", &local)};
}

fs::path unused_folder_in(const fs::path& parent) {
  static std::mutex mutex;
  static std::set<fs::path> taken;
  const std::scoped_lock lock(mutex);
  const auto stamp = time_stamp();
  auto path = parent / stamp;
  std::error_code ignored;
  for (int number = 2; fs::exists(path, ignored) || taken.contains(path); ++number) {
    path = parent / (stamp + '_' + std::to_string(number));
  }
  taken.insert(path);
  return path;
}

}  // namespace

SessionFolder::SessionFolder(const fs::path& logdir)
    : path_(unused_folder_in(fs::absolute(logdir) / "plugins" / "profile")) {}

fs::path SessionFolder::file_of(const Address& worker, std::string_view suffix) const {
  return path_ / (worker.file_stem() + '.').append(suffix);
}

bool SessionFolder::has(const Address& worker, std::string_view suffix) const {
  std::error_code ignored;
  return fs::is_regular_file(file_of(worker, suffix), ignored);
}

void SessionFolder::save(const Address& worker, std::string_view suffix, std::string_view bytes) const {
  fs::create_directories(path_);
  const auto unfinished = file_of(worker, "unfinished");
  std::ofstream file(unfinished, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category());
  fs::rename(unfinished, file_of(worker, suffix));
}

void SessionFolder::discard(const Address& worker) const {
  std::error_code ignored;
  const std::vector<fs::path> files(fs::directory_iterator(path_, ignored), fs::directory_iterator());
  for (const auto& file : files) {
    if (file.filename().string().starts_with(worker.file_stem() + '.')) fs::remove(file, ignored);
  }
  fs::remove(path_, ignored);
}

}  // namespace runboard::profile
