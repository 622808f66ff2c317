// The JSON that receivers get. docs/alerts.md describes it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "survey.h"

namespace runboard::alerts {

// One alert, as a JSON object with a link into the page.
[[nodiscard]] std::string alert_of(const Event& event, std::string_view page_url);

[[nodiscard]] bool is_serious(std::string_view alert);

// One message for all these alerts, and for `dropped` more that were not kept.
[[nodiscard]] std::string message_of(std::span<const std::string> alerts, std::uint64_t dropped);

}  // namespace runboard::alerts
