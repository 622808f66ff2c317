// What the functions of the data tables share: the series behind a handle, and the report of a failure.
#pragma once

#include "host/store/store.h"
#include "runboard/interop.h"

namespace runboard::host {

template <typename Item>
using Visit = runboard_status (*)(void*, const Item*);

// NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast): the handle is opaque, and only ever cast back.
[[nodiscard]] inline const runboard_series_handle* handle_of(const ListedSeries& series) {
  return reinterpret_cast<const runboard_series_handle*>(&series);
}
[[nodiscard]] inline const ListedSeries& listed(const runboard_series_handle* handle) {
  return *reinterpret_cast<const ListedSeries*>(handle);
}
// NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)

// Of this thread.
[[nodiscard]] inline runboard_error& last_failure() {
  thread_local runboard_error error{};
  return error;
}

// A series is replayed on first use, which takes memory, and its points may be out of reach.
runboard_status guarded(const auto& work) noexcept { return status_of(&last_failure(), work); }

}  // namespace runboard::host
