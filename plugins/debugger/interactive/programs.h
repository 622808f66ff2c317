// Tells when a program has been started anew. The protocol names no process, so it goes by how runs are numbered.
// Any thread may call it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>
#include <set>

#include "stream/event_stream.h"

namespace runboard::debugger {

class Programs {
 public:
  // A run that is under way.
  class Run {
   public:
    Run(Programs& programs, const EventStream& stream) : programs_(&programs), stream_(&stream) {
      const std::scoped_lock lock(programs.mutex_);
      programs.streams_.insert(stream_);
    }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run() {
      const std::scoped_lock lock(programs_->mutex_);
      programs_->streams_.erase(stream_);
    }

    // Whether it is the first of a program that takes another's place. A process counts its runs upwards, and sends the
    // graph of each kind of run once. While another run is under way, programs work side by side instead.
    [[nodiscard]] bool begins_new_program(std::optional<std::int64_t> index, bool repeats_graph) {
      const std::scoped_lock lock(programs_->mutex_);
      auto& first = programs_->first_index_;
      const auto is_over = [this](const EventStream* other) { return other == stream_ || other->is_cancelled(); };
      const bool counts_anew = index && first && *index <= *first;
      const bool is_new = (counts_anew || repeats_graph) && std::ranges::all_of(programs_->streams_, is_over);
      if (is_new || !first) first = index;
      return is_new;
    }

   private:
    Programs* programs_;
    const EventStream* stream_;
  };

 private:
  std::mutex mutex_;
  std::set<const EventStream*> streams_;
  std::optional<std::int64_t> first_index_;
};

}  // namespace runboard::debugger
