// Carries one answer from the thread that makes it to the thread that sends it, and paces the first by the second.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "host/http/message.h"
#include "host/http/spooled_body.h"

namespace runboard::host {

class Outbox {
 public:
  enum class State : std::uint8_t { kOpen, kFinished, kBroken };

  struct Batch {
    std::optional<ResponseHead> head;
    std::vector<std::string> parts;
    State state = State::kOpen;
  };

  // `on_news` is called when there is something to take, and never after close().
  explicit Outbox(std::function<void()> on_news) : on_news_(std::move(on_news)) {}

  // ---- For the maker
  void put_whole(ResponseHead head, std::string body);
  void put_head(ResponseHead head);
  // Waits while much is unsent. Returns false once nobody is taking.
  bool put_part(std::string part);
  // Calls `then` once all has been taken or nobody is taking, perhaps at once, and on any thread.
  void on_room(std::function<void()> then);
  void end(State state);
  [[nodiscard]] bool has_client_left() const { return has_client_left_; }

  // ---- For the sender
  [[nodiscard]] Batch take();
  // A client that has closed only its sending half still reads, so this is no more than advice to the maker.
  void note_client_left() { has_client_left_ = true; }
  void close();

 private:
  void announce() const;
  void make_room();

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::function<void()> on_news_;  // Null once closed.
  std::function<void()> on_room_;
  Batch batch_;
  std::unique_ptr<SpooledBody> body_;  // Of a large whole answer, which is taken in parts.
  std::size_t unsent_bytes_ = 0;
  std::atomic<bool> has_client_left_ = false;
};

}  // namespace runboard::host
