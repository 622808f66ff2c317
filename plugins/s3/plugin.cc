// Log directories in object storage: s3://BUCKET/PREFIX, and gs://BUCKET/PREFIX through Google's S3 interface.
#include "runboard/plugin.h"

#include <atomic>
#include <map>
#include <mutex>

#include "bucket.h"
#include "runboard/file_system.h"

namespace runboard::s3 {
namespace {

bool is_ours(std::string_view url) { return url.starts_with("s3://") || url.starts_with("gs://"); }

// "s3://bucket" and the key after it.
std::pair<std::string_view, std::string_view> split_url(std::string_view url) {
  const auto slash = url.find('/', url.find("://") + 3);
  return {url.substr(0, slash), slash == std::string_view::npos ? "" : url.substr(slash + 1)};
}

class Buckets : public FileSystem {
 public:
  static void describe(Description<Buckets>& plugin) { plugin.name("s3").version("1.0"); }

  explicit Buckets(Host host) : host_(host), http_([host] { return host.is_stopping(); }) {}

  [[nodiscard]] FileSystem* file_system(std::string_view url) { return is_ours(url) ? this : nullptr; }
  [[nodiscard]] bool is_active() const { return is_used_; }

  void list(std::string_view url, const std::function<void(const runboard_file&)>& visit) override {
    const auto [root, folder] = split_url(url);
    // Without the slash, logs/run1 would also list logs/run10.
    const auto prefix = folder.empty() ? "" : std::string(folder) + '/';
    bucket_at(root).list(prefix, [&](const Object& object) {
      const bool marks_a_folder = object.key.ends_with('/');
      if (marks_a_folder || !object.key.starts_with(prefix)) return;
      visit({.name = str(std::string_view(object.key).substr(prefix.size())),
             .size = object.size,
             .modified_ns = object.modified_ns,
             .revision = stable_hash(object.etag),
             .is_folder = 0});
    });
  }

  std::optional<std::size_t> read(std::string_view url, std::uint64_t offset, std::span<char> into) override {
    const auto [root, key] = split_url(url);
    return bucket_at(root).read(key, offset, into);
  }

 private:
  Bucket& bucket_at(std::string_view root) {
    const std::scoped_lock lock(mutex_);
    is_used_ = true;
    const auto colon = root.find(':');
    return buckets_
        .try_emplace(std::string(root), host_, http_, std::string(root.substr(0, colon)),
                     std::string(root.substr(colon + 3)))
        .first->second;
  }

  Host host_;
  HttpClient http_;
  std::atomic<bool> is_used_ = false;
  std::mutex mutex_;
  std::map<std::string, Bucket> buckets_;
};

}  // namespace
}  // namespace runboard::s3

RUNBOARD_PLUGIN(runboard::s3::Buckets)
