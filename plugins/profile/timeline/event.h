// All that is known about one event.
#pragma once

#include "runboard/json.h"
#include "timeline/layout.h"

namespace runboard::profile::timeline {

// The fields with which the page can name an event and go to it.
void write_place(Json& json, const Layout& layout, Index event);

[[nodiscard]] Json event_json(const Layout& layout, Index event);

}  // namespace runboard::profile::timeline
