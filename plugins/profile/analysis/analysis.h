// The routes below analysis/, which docs/profile-page.md describes.
#pragma once

#include <string_view>

#include "profiles.h"
#include "runboard/plugin.h"

namespace runboard::profile::analysis {

[[nodiscard]] Response answer(Profiles& profiles, const Request& request);

// Each writes the fields of one route's answer.
void write_overview(Json& json, const Profile& profile);
void write_steps(Json& json, const Profile& profile);
void write_ops(Json& json, const Profile& profile);
void write_kernels(Json& json, const Profile& profile);
void write_input(Json& json, const Profile& profile);
void write_memory(Json& json, const Profile& profile, const Request& request);
void write_ranks(Json& json, Profiles& profiles, std::string_view run, std::string_view host);
void write_comparison(Json& json, Profiles& profiles, const Request& request);

// An array under `key`, with an object for each item.
void write_objects(Json& json, std::string_view key, auto&& items, const auto& write_fields) {
  json.key(key).array([&] {
    for (const auto& item : items) json.object([&] { write_fields(item); });
  });
}

}  // namespace runboard::profile::analysis
