// Adds findings or marks to jobs. A plugin derives from Annotator, and has a method that offers it:
//
//   runboard::Annotator* annotator();
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "runboard/annotations.h"

namespace runboard {

// See runboard_annotation_sink.
class AnnotationSink {
 public:
  explicit AnnotationSink(const runboard_annotation_sink& sink) : sink_(&sink) {}

  // Throws if the host wants no more.
  void replace(std::string_view attempt, std::span<const Annotation> annotations) const {
    std::vector<runboard_annotation> plain;
    plain.reserve(annotations.size());
    for (const Annotation& each : annotations) plain.push_back(each.plain());
    const auto status = sink_->replace(sink_->self, str(attempt), plain.data(), plain.size());
    if (status == RUNBOARD_INVALID)
      throw std::runtime_error("the details of an annotation are not members of an object");
    if (status != RUNBOARD_OK) throw std::runtime_error("the host took no more annotations");
  }

 private:
  const runboard_annotation_sink* sink_;
};

// See runboard_annotator. What a method throws is shown in the page. The snapshot is valid only during the call.
class Annotator {
 public:
  explicit Annotator(Host host) : host_(host) {}
  Annotator(const Annotator&) = delete;
  Annotator& operator=(const Annotator&) = delete;
  virtual ~Annotator() = default;

  // All annotations of one attempt. It is asked again when the attempt changes.
  [[nodiscard]] virtual std::vector<Annotation> annotate(const Snapshot& snapshot, const Attempt& attempt) = 0;

  // Override this too if annotations also depend on something else, such as other jobs or the time.
  virtual void update(const Snapshot& snapshot, std::uint64_t since, const AnnotationSink& sink) {
    for (const Attempt& attempt : snapshot.attempts_changed_since(since))
      sink.replace(attempt.name, annotate(snapshot, attempt));
  }

  [[nodiscard]] const runboard_annotator& table() const { return table_; }

 protected:
  [[nodiscard]] const Host& host() const { return host_; }

 private:
  static runboard_status update_for_host(void* self, const runboard_snapshot* snapshot, std::uint64_t since,
                                         const runboard_annotation_sink* sink, runboard_error* error) {
    return status_of(error, [&] {
      auto& annotator = *static_cast<Annotator*>(self);
      annotator.update(annotator.host_.snapshot(snapshot), since, AnnotationSink(*sink));
      return RUNBOARD_OK;
    });
  }

  Host host_;
  runboard_annotator table_{.self = this, .annotate = update_for_host};
};

}  // namespace runboard
