// The scalars dashboard: one number a step, such as a loss.
#pragma once

#include "runboard/plugin.h"

namespace runboard::scalars {

inline constexpr const char* kName = "scalars";

class Scalars {
 public:
  static void describe(Description<Scalars>& plugin);
  explicit Scalars(Host host) : host_(host) {}

 private:
  // TensorBoard's routes.
  [[nodiscard]] Json tags(const Request& request) const;
  void scalars(Exchange& exchange) const;
  void scalars_multirun(Exchange& exchange) const;

  // The page's routes.
  [[nodiscard]] Json index(const Request& request) const;
  void chart(Exchange& exchange) const;

  Host host_;
};

}  // namespace runboard::scalars
