// Each kind of summary, encoded as the frameworks do it.
#pragma once

#include <runboard/event_writer.h>

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "network.h"

namespace demo {

// One step of one run.
struct Log {
  void scalar(std::string_view tag, double value) const;
  void histogram(std::string_view tag, std::span<const double> values) const;
  void text(std::string_view tag, const std::string& markdown) const;
  // `pixels` has red, green and blue, for a square.
  void image(std::string_view tag, std::span<const std::uint8_t> pixels) const;
  // A note of each pitch, in hertz.
  void tune(std::string_view tag, std::span<const double> pitches, const std::string& label) const;
  // Each case is a score, and whether it should have been high.
  void pr_curve(std::string_view tag, std::span<const std::pair<double, bool>> cases) const;
  // A square grid of vertices, with three coordinates and three channels for each.
  void surface(std::string_view tag, std::span<const double> vertices, std::span<const std::uint8_t> colors) const;

  void hparams(const std::map<std::string, double>& values) const;
  void layout() const;
  void graph() const;

  runboard::EventWriter* writer;
  std::int64_t step;
  double time;
};

// The hidden layer's view of the examples, for the projector.
void write_embedding(const std::filesystem::path& run, const Network& network, std::span<const Example> examples);

}  // namespace demo
