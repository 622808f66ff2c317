// Shows the page in the user's browser, for --open.
#pragma once

#include <filesystem>
#include <string>

#include "host/http/server.h"

namespace runboard::host {

class Browser {
 public:
  // A failure is only worth a warning.
  Browser(const ServerAddress& address, const std::string& path_prefix, const std::string& token);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

 private:
  void write_forwarding_page(const std::string& url);

  std::filesystem::path forwarding_page_;
};

}  // namespace runboard::host
