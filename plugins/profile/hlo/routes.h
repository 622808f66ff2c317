// The routes under hlo/, which docs/profile-page.md describes.
#pragma once

#include "profiles.h"
#include "runboard/http.h"

namespace runboard::profile::hlo {

[[nodiscard]] Response answer(Profiles& profiles, const Request& request);

}  // namespace runboard::profile::hlo
