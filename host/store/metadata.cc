#include "host/store/metadata.h"

#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

namespace runboard::host {
namespace {

struct MetadataPool {
  struct Hash {
    std::size_t operator()(const Metadata* metadata) const {
      const std::hash<std::string> hash;
      return hash(metadata->tag) + (31 * hash(metadata->plugin_content)) + (961 * hash(metadata->description));
    }
  };
  struct Equal {
    bool operator()(const Metadata* left, const Metadata* right) const { return *left == *right; }
  };

  // Its last owner has let go. An equal one may have taken its place since.
  void forget(const Metadata* metadata) {
    const std::scoped_lock lock(mutex);
    const auto found = entries.find(metadata);
    if (found != entries.end() && found->first == metadata) entries.erase(found);
  }

  std::recursive_mutex mutex;  // If an allocation fails in intern(), the deleter runs under its lock.
  std::unordered_map<const Metadata*, std::weak_ptr<const Metadata>, Hash, Equal> entries;
};

MetadataRef intern_in_pool(Metadata metadata) {
  static const auto kPool = std::make_shared<MetadataPool>();
  const std::scoped_lock lock(kPool->mutex);
  if (const auto found = kPool->entries.find(&metadata); found != kPool->entries.end()) {
    if (auto known = found->second.lock()) return known;
    kPool->entries.erase(found);
  }
  MetadataRef added(new Metadata(std::move(metadata)), [pool = kPool](const Metadata* unused) {
    pool->forget(unused);
    delete unused;
  });
  kPool->entries.emplace(added.get(), added);
  return added;
}

}  // namespace

// The files of a sweep repeat their tags, and their readers would take turns at the pool's lock for each.
MetadataRef intern(Metadata metadata) {
  constexpr std::size_t kRecentTags = 512;
  thread_local std::vector<MetadataRef> recent(kRecentTags);
  MetadataRef& slot = recent[std::hash<std::string>()(metadata.tag) % kRecentTags];
  if (!slot || *slot != metadata) slot = intern_in_pool(std::move(metadata));
  return slot;
}

}  // namespace runboard::host
