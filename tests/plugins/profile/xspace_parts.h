// The fields of an XSpace, which are joined with +.
#pragma once

#include <protozero/pbf_writer.hpp>

#include <cstdint>
#include <string>

namespace runboard::testing::xspace {

inline std::string part(std::uint32_t field, const std::string& content) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_bytes(field, content);
  return bytes;
}

inline std::string number(std::uint32_t field, std::uint64_t value) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_uint64(field, value);
  return bytes;
}

inline std::string plane(const std::string& name, const std::string& rest = "") {
  return part(1, part(2, name) + rest);
}
inline std::string line(const std::string& name, const std::string& events) { return part(3, part(2, name) + events); }
inline std::string event(std::uint64_t id, const std::string& rest = "") { return part(4, number(1, id) + rest); }
inline std::string text_stat(std::uint64_t id, const std::string& text) {
  return part(4, number(1, id) + part(5, text));
}

inline std::string times(std::uint64_t start_us, std::uint64_t duration_us) {
  return number(2, start_us * 1'000'000) + number(3, duration_us * 1'000'000);
}

inline std::string event_name(std::uint64_t id, const std::string& name, const std::string& rest = "") {
  return part(4, number(1, id) + part(2, part(2, name) + rest));
}

inline std::string stat_name(std::uint64_t id, const std::string& name) {
  return part(5, number(1, id) + part(2, part(2, name)));
}

}  // namespace runboard::testing::xspace
