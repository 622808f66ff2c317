// S3's two requests that we need, retried, with each refusal put into plain words. Any thread may call it.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "answers.h"
#include "decoded_object.h"
#include "http_client.h"
#include "runboard/host.h"
#include "settings.h"

namespace runboard::s3 {

// Every method throws std::runtime_error, whose message holds no secret.
class Bucket {
 public:
  Bucket(Host host, HttpClient& http, std::string scheme, std::string name);

  // It reads the settings again first, so that renewed keys are taken up.
  void list(const std::string& prefix, const std::function<void(const Object&)>& visit);

  // Returns how much it read, or nothing if there is no such object. A long range is fetched in parts, side by side.
  // Throws ActualSize when it first finds that the object is stored compressed.
  [[nodiscard]] std::optional<std::size_t> read(std::string_view key, std::uint64_t offset, std::span<char> into);

 private:
  struct Part {
    std::size_t size;
    std::string etag;
    bool is_encoded;
  };

  // Returns whether an answer of success is usable. One that is not is asked for again.
  using Check = std::function<bool(const HttpAnswer&)>;

  [[nodiscard]] std::optional<Part> read_part(std::string_view key, std::uint64_t offset, std::span<char> into);
  // Returns a success, or for a range 416 or a missing key's 404.
  [[nodiscard]] HttpAnswer get(const std::string& target, std::optional<Range> range, const Check& is_usable,
                               const Descriptor* decode_into = nullptr);
  // Returns its size.
  [[nodiscard]] std::uint64_t decode(std::string_view key);
  [[nodiscard]] std::shared_ptr<const DecodedObject> decoded(std::string_view key);
  [[nodiscard]] Object with_decoded_size(Object listed);
  [[nodiscard]] std::string origin(const Settings& settings, const std::string& region) const;
  [[nodiscard]] std::string explain(const HttpAnswer& answer, const Settings& settings,
                                    const std::string& region) const;
  void pause_before(std::chrono::milliseconds usual, const HttpAnswer& refusal) const;

  Host host_;
  HttpClient* http_;
  std::string scheme_;
  std::string name_;

  std::mutex mutex_;
  std::shared_ptr<const Settings> settings_;
  std::map<std::string, std::shared_ptr<const DecodedObject>, std::less<>> decoded_;
  std::optional<std::string> found_region_;  // As the server has corrected it.
};

}  // namespace runboard::s3
