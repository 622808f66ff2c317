// libcurl, opened on first use. It needs libcurl's headers.
#pragma once

#include <curl/curl.h>
#include <dlfcn.h>

#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

namespace runboard::detail {

// Linking libcurl would add its thirty libraries to every start, used or not. get() throws std::runtime_error.
class Curl {
 public:
  static const Curl& get() {
    static const Curl curl;
    return curl;
  }

 private:
  Curl() { find<decltype(curl_global_init)>("curl_global_init")(CURL_GLOBAL_DEFAULT); }

  static void* open() {
    for (const char* name : {"libcurl.so.4", "libcurl-gnutls.so.4"}) {
      if (void* library = ::dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
    }
    throw std::runtime_error("this needs libcurl, which is not installed (Debian's package is libcurl4)");
  }

  template <typename Function>
  Function* find(const char* name) const {
    void* found = ::dlsym(library_, name);
    if (found == nullptr) throw std::runtime_error("this machine's libcurl lacks " + std::string(name));
    return reinterpret_cast<Function*>(found);  // NOLINT(*-reinterpret-cast): as dlsym demands.
  }

  void* library_ = open();

 public:
  decltype(curl_version_info)* version = find<decltype(curl_version_info)>("curl_version_info");
  decltype(curl_easy_init)* init = find<decltype(curl_easy_init)>("curl_easy_init");
  decltype(curl_easy_cleanup)* cleanup = find<decltype(curl_easy_cleanup)>("curl_easy_cleanup");
  decltype(curl_easy_reset)* reset = find<decltype(curl_easy_reset)>("curl_easy_reset");
  decltype(curl_easy_setopt)* set = find<decltype(curl_easy_setopt)>("curl_easy_setopt");
  decltype(curl_easy_perform)* perform = find<decltype(curl_easy_perform)>("curl_easy_perform");
  decltype(curl_easy_getinfo)* info = find<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
  decltype(curl_easy_strerror)* explain = find<decltype(curl_easy_strerror)>("curl_easy_strerror");
  decltype(curl_slist_append)* append = find<decltype(curl_slist_append)>("curl_slist_append");
  decltype(curl_slist_free_all)* free_list = find<decltype(curl_slist_free_all)>("curl_slist_free_all");
};

// Handles that are not in use, with their open connections. Any thread may call it.
class CurlPool {
 public:
  using Handle = std::unique_ptr<CURL, void (*)(CURL*)>;

  [[nodiscard]] Handle take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) idle_.emplace_back(Curl::get().init(), Curl::get().cleanup);
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    if (!handle) throw std::bad_alloc();
    return handle;
  }

  void give_back(Handle handle) {
    Curl::get().reset(handle.get());
    const std::scoped_lock lock(mutex_);
    if (idle_.size() < kMostIdle) idle_.push_back(std::move(handle));
  }

 private:
  static constexpr std::size_t kMostIdle = 64;

  std::mutex mutex_;
  std::vector<Handle> idle_;
};

// One request. It follows no redirect, and its transfer ends once `should_abort()`.
class CurlRequest {
 public:
  CurlRequest(CurlPool& pool, std::function<bool()> should_abort)
      : pool_(&pool), handle_(pool.take()), should_abort_(std::move(should_abort)) {
    set(CURLOPT_USERAGENT, "runboard");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFODATA, this);
    set(CURLOPT_XFERINFOFUNCTION, on_progress);
  }
  CurlRequest(const CurlRequest&) = delete;
  CurlRequest& operator=(const CurlRequest&) = delete;
  ~CurlRequest() { pool_->give_back(std::move(handle_)); }

  void set(CURLoption option, auto value) { curl_->set(handle_.get(), option, value); }
  void add_header(const std::string& line) { headers_.reset(curl_->append(headers_.release(), line.c_str())); }

  [[nodiscard]] CURLcode perform() {
    set(CURLOPT_HTTPHEADER, headers_.get());
    return curl_->perform(handle_.get());
  }

  template <typename Value>
  [[nodiscard]] Value info(CURLINFO which) const {
    Value value{};
    curl_->info(handle_.get(), which, &value);
    return value;
  }

 private:
  static int on_progress(void* self, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
                         curl_off_t /*sent*/) {
    return static_cast<CurlRequest*>(self)->should_abort_() ? 1 : 0;
  }

  const Curl* curl_ = &Curl::get();
  CurlPool* pool_;
  CurlPool::Handle handle_;
  std::function<bool()> should_abort_;
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_->free_list};
};

}  // namespace runboard::detail
