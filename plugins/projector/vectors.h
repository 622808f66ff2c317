// The embeddings that are in use: read once, and with their principal components.
#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "catalog.h"
#include "space.h"

namespace runboard::projector {

// Where an embedding's numbers are: packed, or in the TSV file of this path.
struct Source {
  // Throws if the embedding has none.
  static Source of(const Folder& folder, const Embedding& embedding);

  // Changes when the numbers may have.
  [[nodiscard]] std::string version() const;
  [[nodiscard]] std::pair<std::size_t, std::size_t> shape() const;

  std::variant<Packed, Path> place;
};

// Safe from any thread. Each result is made by the first who asks, and others wait for it.
class Vectors {
 public:
  explicit Vectors(Source source) : source_(std::move(source)), version_(source_.version()) {}

  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] const Matrix& points();
  // Throws unless there are points, and all their numbers are finite.
  [[nodiscard]] const Matrix& finite_points();
  [[nodiscard]] const Components& components(bool on_sphere);

  // Names the work that begins, and returns where it is to report.
  Progress& begin(const char* work);
  [[nodiscard]] const char* work() const { return work_; }
  [[nodiscard]] double progress() const { return done_; }

 private:
  Source source_;
  std::string version_;
  std::recursive_mutex mutex_;
  std::optional<Matrix> points_;
  bool is_checked_ = false;
  std::array<std::optional<Components>, 2> components_;
  std::atomic<const char*> work_ = "Reading";
  Progress done_ = 0;
};

}  // namespace runboard::projector
