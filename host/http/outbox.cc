#include "host/http/outbox.h"

#include <utility>

#include "host/base/limits.h"

namespace runboard::host {
namespace {

constexpr std::size_t kMostUnsentBytes = 256 * kKiB;

}  // namespace

void Outbox::put_whole(ResponseHead head, std::string body) {
  std::unique_ptr<SpooledBody> spooled;
  if (body.size() > kMostUnsentBytes) spooled = std::make_unique<SpooledBody>(std::exchange(body, {}));
  const std::scoped_lock lock(mutex_);
  batch_.head = std::move(head);
  if (spooled) {
    body_ = std::move(spooled);
  } else {
    batch_.parts.push_back(std::move(body));
    batch_.state = State::kFinished;
  }
  announce();
}

void Outbox::put_head(ResponseHead head) {
  const std::scoped_lock lock(mutex_);
  batch_.head = std::move(head);
  announce();
}

bool Outbox::put_part(std::string part) {
  std::unique_lock lock(mutex_);
  has_room_.wait(lock, [this] { return unsent_bytes_ < kMostUnsentBytes || !on_news_; });
  if (!on_news_) return false;
  unsent_bytes_ += part.size();
  batch_.parts.push_back(std::move(part));
  announce();
  return true;
}

void Outbox::on_room(std::function<void()> then) {
  const std::scoped_lock lock(mutex_);
  on_room_ = std::move(then);
  if (unsent_bytes_ == 0) make_room();
}

void Outbox::end(State state) {
  const std::scoped_lock lock(mutex_);
  batch_.state = state;
  announce();
}

Outbox::Batch Outbox::take() {
  const std::scoped_lock lock(mutex_);
  make_room();
  if (body_) {
    batch_.parts.push_back(body_->next_part());
    if (body_->is_at_end()) {
      batch_.state = State::kFinished;
      body_.reset();
    }
    announce();
  }
  return std::exchange(batch_, {});
}

void Outbox::close() {
  const std::scoped_lock lock(mutex_);
  on_news_ = nullptr;
  body_.reset();
  has_client_left_ = true;
  make_room();
}

void Outbox::make_room() {
  unsent_bytes_ = 0;
  has_room_.notify_all();
  if (on_room_) std::exchange(on_room_, nullptr)();
}

void Outbox::announce() const {
  if (on_news_) on_news_();
}

}  // namespace runboard::host
