#include "host/modules/elf_check.h"

#include <elf.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <string>

#include "host/modules/refusal.h"
#include "host/platform/child_process.h"
#include "runboard/detail/crc32c.h"

namespace runboard::host {
namespace {

// The fields that tell the machine lie at the same place in every kind of ELF file.
std::string machine_of(const Elf64_Ehdr& header) {
  if (header.e_ident[EI_DATA] != ELFDATA2LSB) return "a big-endian machine";
  const std::string bits = header.e_ident[EI_CLASS] == ELFCLASS64 ? "" : "32-bit ";
  switch (header.e_machine) {
    case EM_386:
      return "32-bit x86";
    case EM_X86_64:
      return bits + "x86-64";
    case EM_ARM:
      return "32-bit Arm";
    case EM_AARCH64:
      return bits + "arm64";
    case EM_PPC64:
      return "ppc64le";
    case EM_RISCV:
      return bits + "RISC-V";
    default:
      return fmt::format("ELF machine {}", header.e_machine);
  }
}

void check_reaches(std::uint64_t size, std::uint64_t offset, std::uint64_t length) {
  if (offset <= size && length <= size - offset) return;
  const auto end = offset + std::min(length, std::numeric_limits<std::uint64_t>::max() - offset);
  throw Refusal(
      fmt::format("it is truncated or half copied: it has {} bytes, and needs at least {}; copy it again", size, end));
}

Elf64_Ehdr header_of(const File& file) {
  const auto bytes = file.read(0, sizeof(Elf64_Ehdr));
  if (!std::string_view(ELFMAG).starts_with(std::string_view(bytes).substr(0, SELFMAG))) {
    throw Refusal("it is not an ELF file; a plugin is a shared library built for Linux");
  }
  check_reaches(bytes.size(), 0, sizeof(Elf64_Ehdr));
  return load_unaligned<Elf64_Ehdr>(bytes.data());
}

}  // namespace

void check_elf(const File& file) {
  const Elf64_Ehdr header = header_of(file);
  static const std::string kOwnMachine = machine_of(header_of(File(kOwnProgram)));
  if (machine_of(header) != kOwnMachine) {
    throw Refusal(fmt::format("it was built for {0}, but this runboard is for {1}; build it for {1}",
                              machine_of(header), kOwnMachine));
  }
  if (header.e_type != ET_DYN || header.e_phentsize != sizeof(Elf64_Phdr)) {
    throw Refusal("it is not a shared library; link it with -shared, as runboard_add_plugin() does");
  }

  const auto size = file.stamp().size;
  const std::size_t table_bytes = header.e_phnum * sizeof(Elf64_Phdr);
  check_reaches(size, header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize);
  check_reaches(size, header.e_phoff, table_bytes);
  const auto table = file.read(header.e_phoff, table_bytes);
  for (std::size_t at = 0; at + sizeof(Elf64_Phdr) <= table.size(); at += sizeof(Elf64_Phdr)) {
    const auto segment = load_unaligned<Elf64_Phdr>(&table[at]);
    check_reaches(size, segment.p_offset, segment.p_filesz);
  }
  // Some tools give a copy its full length first. The section table comes last, and its last entry is never empty.
  if (header.e_shnum > 1) {
    const auto last =
        file.read(header.e_shoff + ((header.e_shnum - 1U) * std::uint64_t{header.e_shentsize}), header.e_shentsize);
    if (last.find_first_not_of('\0') == std::string::npos)
      throw Refusal("it is half copied: it ends in zeros; copy it again");
  }
}

}  // namespace runboard::host
