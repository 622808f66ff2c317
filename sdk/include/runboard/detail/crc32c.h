// CRC-32C, the checksum of event files: by the CPU's instruction where there is one, chosen at run time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#if defined(__aarch64__)
#include <asm/hwcap.h>
#include <sys/auxv.h>
#endif

namespace runboard {

static_assert(std::endian::native == std::endian::little, "event files are read and written as little-endian");

// Reads a number that need not be aligned.
template <typename Number>
[[nodiscard]] Number load_unaligned(const char* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return number;
}

[[nodiscard]] inline std::uint32_t crc32c_portable(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
      std::uint32_t crc = byte;
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0x82F63B78U : 0U);
      table[byte] = crc;
    }
    return table;
  }();
  std::uint32_t crc = ~0U;
  for (const char byte : bytes) crc = kTable[(crc ^ static_cast<unsigned char>(byte)) & 0xFFU] ^ (crc >> 8U);
  return ~crc;
}

#if defined(__x86_64__)

[[nodiscard]] inline bool has_crc32c_instruction() { return __builtin_cpu_supports("sse4.2"); }

[[nodiscard, gnu::target("sse4.2")]] inline std::uint32_t crc32c_hardware(std::string_view bytes) {
  std::uint64_t wide = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    wide = __builtin_ia32_crc32di(wide, load_unaligned<std::uint64_t>(bytes.data()));
  }
  auto crc = static_cast<std::uint32_t>(wide);
  if (bytes.size() >= 4) {
    crc = __builtin_ia32_crc32si(crc, load_unaligned<std::uint32_t>(bytes.data()));
    bytes.remove_prefix(4);
  }
  if (bytes.size() >= 2) {
    crc = __builtin_ia32_crc32hi(crc, load_unaligned<std::uint16_t>(bytes.data()));
    bytes.remove_prefix(2);
  }
  if (!bytes.empty()) crc = __builtin_ia32_crc32qi(crc, static_cast<unsigned char>(bytes.front()));
  return ~crc;
}

#elif defined(__aarch64__)

[[nodiscard]] inline bool has_crc32c_instruction() {
  static const bool has_it = (getauxval(AT_HWCAP) & HWCAP_CRC32) != 0;
  return has_it;
}

[[nodiscard]] inline std::uint32_t crc32c_hardware(std::string_view bytes) {
  std::uint32_t crc = ~0U;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    asm(".arch_extension crc\ncrc32cx %w0, %w0, %x1" : "+r"(crc) : "r"(load_unaligned<std::uint64_t>(bytes.data())));
  }
  for (const char byte : bytes) asm(".arch_extension crc\ncrc32cb %w0, %w0, %w1" : "+r"(crc) : "r"(byte));
  return ~crc;
}

#else

[[nodiscard]] inline bool has_crc32c_instruction() { return false; }
[[nodiscard]] inline std::uint32_t crc32c_hardware(std::string_view bytes) { return crc32c_portable(bytes); }

#endif

[[nodiscard]] inline std::uint32_t crc32c(std::string_view bytes) {
  return has_crc32c_instruction() ? crc32c_hardware(bytes) : crc32c_portable(bytes);
}

// The form that event files store.
[[nodiscard]] constexpr std::uint32_t masked_checksum(std::uint32_t crc) { return std::rotr(crc, 15) + 0xA282EAD8U; }
[[nodiscard]] inline std::uint32_t masked_crc32c(std::string_view bytes) { return masked_checksum(crc32c(bytes)); }

}  // namespace runboard
