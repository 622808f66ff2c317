// Offers each survey to all receivers, and tells the page what is in the way. One thread drives it.
#pragma once

#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "channel.h"

namespace runboard::alerts {

class Alerter {
 public:
  Alerter(Host host, const std::vector<Receiver>& receivers, Rules rules);
  Alerter(const Alerter&) = delete;
  Alerter& operator=(const Alerter&) = delete;
  ~Alerter();

  void offer(const Survey& survey);
  // Waits a while for the alerts that are still unsent. Returns whether all have arrived.
  [[nodiscard]] bool flush() const;

 private:
  void show_trouble();

  Host host_;
  Rules rules_;
  std::mutex mutex_;
  std::string survey_trouble_;
  std::vector<const Channel*> shown_;  // Those whose trouble may be asked for.
  std::list<Channel> channels_;
};

}  // namespace runboard::alerts
