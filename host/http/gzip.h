// Compresses an answer, whole or part by part.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace runboard::host {

class Gzip {
 public:
  // Large answers get a faster, weaker level.
  explicit Gzip(std::size_t expected_bytes);

  // May return nothing until more has come.
  [[nodiscard]] std::string compress(std::string_view bytes);
  [[nodiscard]] std::string finish(std::string_view last_bytes);

 private:
  std::string deflate(std::string_view bytes, int flush);

  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> stream_;
};

}  // namespace runboard::host
