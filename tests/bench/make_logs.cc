// Writes large logs for the benchmarks, record for record as PyTorch does, or with FORM "tf2", TensorFlow 2.
// Each run has the tags m0, m1, ... at every step, and ends with the tag "done".
//
// With IMAGE_KIB, every hundredth step also has a picture of that size, "samples", and a histogram, "weights".
//
// Usage: make_logs LOGDIR RUNS TAGS STEPS IMAGE_KIB FORM
#include <cmath>
#include <iostream>
#include <random>
#include <span>

#include "runboard/event_writer.h"

namespace {

namespace wire = runboard::wire;

std::string record_of(const std::string& tag, const std::string& value, std::int64_t step, double wall_time) {
  const auto summary = wire::bytes_field(1, wire::bytes_field(1, tag) + value);
  return wire::record(wire::double_field(1, wall_time) + wire::integer_field(2, step) + wire::bytes_field(5, summary));
}

std::string scalar_value(float value, std::string_view form) {
  constexpr const char* kSimpleValueKey = "\x15";
  if (form != "tf2") return kSimpleValueKey + wire::raw(value);
  const auto tensor = wire::integer_field(1, 1) + wire::bytes_field(2, "") + wire::bytes_field(4, wire::raw(value));
  return wire::bytes_field(8, tensor) + wire::bytes_field(9, wire::bytes_field(1, wire::bytes_field(1, "scalars")));
}

// The picture is noise behind a PNG's signature, which costs a server as much as a real one.
std::string media_records(std::size_t image_bytes, std::int64_t step, double wall_time, std::mt19937_64& random) {
  constexpr int kBins = 600;
  std::string picture = "\x89PNG\r\n\x1A\n";
  while (picture.size() < image_bytes) picture += wire::raw(random());
  std::string edges;
  std::string counts;
  for (int bin = 1; bin <= kBins; ++bin) {
    edges += wire::raw(1.0 * bin / kBins);
    counts += wire::raw(static_cast<double>(random() % 100));
  }
  const auto histogram = wire::double_field(2, 1) + wire::bytes_field(6, edges) + wire::bytes_field(7, counts);
  return record_of("samples", wire::bytes_field(4, wire::bytes_field(4, picture)), step, wall_time) +
         record_of("weights", wire::bytes_field(5, histogram), step, wall_time);
}

void write_run(const std::filesystem::path& folder, int tags, int steps, std::size_t image_kib, std::string_view form,
               std::mt19937_64& random) {
  std::filesystem::create_directories(folder);
  std::ofstream file(folder / "events.out.tfevents.1700000000.bench", std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  std::uniform_real_distribution<double> unit;
  double now = 1.7e9;
  file << wire::record(wire::double_field(1, now) + wire::bytes_field(3, "brain.Event:2"));
  for (int step = 0; step < steps; ++step) {
    const double trend = std::exp(-3.0 * step / steps);
    now += 0.2 + (0.02 * unit(random));
    for (int tag = 0; tag < tags; ++tag) {
      const auto value = scalar_value(static_cast<float>(trend + (0.1 * unit(random))), form);
      file << record_of("m" + std::to_string(tag), value, step, now += 5e-5 * unit(random));
    }
    if (image_kib > 0 && step % 100 == 0) file << media_records(image_kib * 1024, step, now, random);
  }
  file << record_of("done", scalar_value(1, form), steps, now) << std::flush;
}

}  // namespace

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  try {
    if (arguments.size() != 7) throw std::invalid_argument("usage: make_logs LOGDIR RUNS TAGS STEPS IMAGE_KIB FORM");
    std::mt19937_64 random(1);
    for (int run = 0; run < std::stoi(arguments[2]); ++run) {
      write_run(std::filesystem::path(arguments[1]) / ("run" + std::to_string(run)), std::stoi(arguments[3]),
                std::stoi(arguments[4]), std::stoul(arguments[5]), arguments[6], random);
    }
  } catch (const std::exception& error) {
    std::cerr << "make_logs: " << error.what() << '\n';
    return 1;
  }
}
