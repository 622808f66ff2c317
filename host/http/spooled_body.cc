#include "host/http/spooled_body.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "host/base/limits.h"

namespace runboard::host {
namespace {

constexpr std::uint64_t kSpooledPartBytes = 128 * kKiB;

// Nothing if the temporary folder is full or cannot be written. The answer is then sent from memory.
std::optional<File> spooled(std::string_view bytes) {
  try {
    const Descriptor file = unnamed_temporary_file();
    write_all(file, "a temporary file", bytes);
    return File(file.path());
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace

SpooledBody::SpooledBody(std::string bytes) : size_(bytes.size()) {
  const auto held_by_others = bytes_in_memory_.fetch_add(size_);
  if (held_by_others > 0 && held_by_others + size_ > kMaxWaitingAnswerBytes) file_ = spooled(bytes);
  if (file_) {
    bytes_in_memory_ -= size_;
  } else {
    bytes_ = std::move(bytes);
  }
}

SpooledBody::~SpooledBody() { bytes_in_memory_ -= bytes_.size(); }

std::string SpooledBody::next_part() {
  const auto length = std::min(kSpooledPartBytes, size_ - offset_);
  auto part = file_ ? file_->read(offset_, length) : bytes_.substr(offset_, length);
  offset_ += length;
  return part;
}

}  // namespace runboard::host
