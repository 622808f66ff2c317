// libcurl, opened on first use. It needs libcurl's headers.
#pragma once

#include <curl/curl.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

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

}  // namespace runboard::detail
