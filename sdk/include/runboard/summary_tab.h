// A base for a plugin that shows one type of summary in the kit's SummaryCards. Optional: link runboard::markdown.
#pragma once

#include "runboard/json_stream.h"
#include "runboard/plugin.h"
#include "runboard/step_routes.h"
#include "runboard/tag_routes.h"

namespace runboard {

class SummaryTab {
 public:
  // Declares the routes `index` and `steps`, which the page asks for.
  template <typename Plugin>
  static Description<Plugin>& with_cards(Description<Plugin>& plugin) {
    return plugin.get("index", &SummaryTab::index).get("steps", &SummaryTab::steps);
  }

  // TensorBoard's listing, for a dashboard that adds nothing to it.
  [[nodiscard]] Json tags(const Request& /*request*/) const { return tags_by_run(host_.snapshot(), type_); }

 protected:
  SummaryTab(Host host, const char* type) : host_(host), type_(type) {}

  [[nodiscard]] const Host& host() const { return host_; }

  // Answers the route `at`. See at_cursor().
  [[nodiscard]] Json each_at_cursor(const Request& request, const auto& write_value) const {
    const auto snapshot = host_.snapshot();
    return at_cursor(series_of_runs(snapshot, type_, request), request, write_value);
  }

  // An array with an item for each point of the parameters `run` and `tag`, for send_json(). As in all of TensorBoard's
  // routes, --samples_per_plugin thins them.
  [[nodiscard]] Parts series_as_json(const Request& request, WritePoint write_item) const {
    const auto snapshot = host_.snapshot();
    const auto series = requested_series(snapshot, type_, request);
    return json_array_of(snapshot, series, samples_of(series, host_.sample_limit()), std::move(write_item));
  }

  // Answers with that array. Here `write_item` may capture by reference, but one that captures holds a thread.
  void stream_series(Exchange& exchange, const auto& write_item) const {
    answer_using(write_item, exchange, series_as_json(exchange.request(), write_item));
  }

  // What `parts` has captured of the caller's must not be used once the caller has returned.
  template <typename Callable>
  static void answer_using(const Callable& /*callable*/, Exchange& exchange, Parts parts) {
    if (std::is_empty_v<Callable>) return send_json(exchange, std::move(parts));
    exchange.stream({{"Content-Type", std::string(kJsonType)}}, [&](const auto& write) {
      while (const auto part = parts.next()) write(*part);
    });
  }

 private:
  [[nodiscard]] Json index(const Request& /*request*/) const { return TagIndex(host_.snapshot(), type_).json(); }

  [[nodiscard]] Json steps(const Request& request) const {
    const auto snapshot = host_.snapshot();
    return step_stretches(series_of_runs(snapshot, type_, request));
  }

  Host host_;
  const char* type_;
};

}  // namespace runboard
