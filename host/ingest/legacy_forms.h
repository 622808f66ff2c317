// Values in the older forms name no plugin. This table gives them the names that TensorBoard does. This file is the
// only place where the host mentions any.
#pragma once

#include <string_view>

#include "host/ingest/event_decoder.h"

namespace runboard::host {

// Hyperparameters have no value. They are logged as metadata, so each event's counts, and not only the first one's.
inline constexpr std::string_view kHparamsPlugin = "hparams";

// The tags of events that have none.
inline constexpr std::string_view kGraphTag = "__run_graph__";
inline constexpr std::string_view kMetaGraphTag = "__run_meta_graph__";

[[nodiscard]] constexpr std::string_view implied_plugin(Form form) {
  switch (form) {
    case Form::kSimpleValue:
      return "scalars";
    case Form::kImage:
      return "images";
    case Form::kHistogram:
      return "histograms";
    case Form::kAudio:
      return "audio";
    case Form::kGraph:
    case Form::kMetaGraph:
      return "graphs";
    case Form::kRunMetadata:
      return "graph_tagged_run_metadata";
    case Form::kTensor:
      break;
  }
  return {};
}

// Empty for a tensor that does not say.
[[nodiscard]] constexpr std::string_view plugin_of(const DecodedValue& value) {
  const bool speaks_for_itself = value.form == Form::kTensor || (value.declares_scalar && !value.plugin.empty());
  return speaks_for_itself ? value.plugin : implied_plugin(value.form);
}

}  // namespace runboard::host
