// The routes that use the helpers for a plugin's own files.
#pragma once

#include <runboard/plugin.h>

namespace notes {

// For each event file: its run, its count of records, and the step of its last event.
[[nodiscard]] runboard::Json list_records(const runboard::Host& host);

// What the helpers make of a few fixed inputs.
[[nodiscard]] runboard::Json parse_samples();

}  // namespace notes
