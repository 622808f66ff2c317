// With $FUZZ_TARGET, libFuzzer drives that target, from seeds that are written to $FUZZ_CORPUS. Without it, the program
// is a test: it runs every target on its seeds and on the findings that were kept, and prints the targets' names.
#include "tests/fuzz/fuzz.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "runboard/detail/environment.h"
#include "runboard/record_reader.h"
#include "runboard/testing/files.h"
#include "runboard/wire.h"

namespace runboard::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTests = RUNBOARD_SOURCE_DIR "/tests";

Strings files_below(const fs::path& folder, std::string_view part_of_path) {
  std::vector<fs::path> paths;
  std::error_code absent;
  for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
    const auto below = entry.path().lexically_relative(folder).string();
    if (entry.is_regular_file() && below.find(part_of_path) != std::string::npos) paths.push_back(entry);
  }
  std::ranges::sort(paths);
  Strings files(paths.size());
  std::ranges::transform(paths, files.begin(), testing::read_file);
  return files;
}

void run_or_refuse(const Target& target, std::string_view input) {
  try {
    target.run(input);
  } catch (const std::runtime_error&) {
    return;
  }
}

void replay_all() {
  for (const Target& target : targets()) {
    std::cout << target.name << '\n' << std::flush;
    require(!target.seeds.empty(), "a target has seeds");
    std::ranges::for_each(target.seeds, target.run);
    for (const auto& finding : files_below(fs::path(kTests) / "fuzz/findings" / target.name, ""))
      run_or_refuse(target, finding);
  }
}

}  // namespace

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(std::string("it does not hold that ") + what);
}

Path scratch_file(const std::string& name, std::string_view bytes) {
  static const testing::TemporaryDirectory folder;
  fs::remove(folder / name);  // Writing over a file makes some file systems flush it.
  testing::write_file(folder / name, bytes);
  return Path(folder / name);
}

Strings fixtures(std::string_view part_of_path) { return files_below(fs::path(kTests) / "fixtures", part_of_path); }

Strings messages_in(std::string_view input) {
  Strings messages;
  while (input.size() >= 2) {
    messages.emplace_back(input.substr(2, load_unaligned<std::uint16_t>(input.data())));
    input.remove_prefix(2 + messages.back().size());
  }
  return messages;
}

std::string as_input(const Strings& messages) {
  std::string input;
  for (const auto& message : messages) {
    if (message.size() <= UINT16_MAX) input += wire::raw(static_cast<std::uint16_t>(message.size())) + message;
  }
  return input;
}

std::string as_records(const Strings& messages) {
  std::string bytes;
  for (const auto& message : messages) bytes += wire::record(message);
  return bytes;
}

Strings messages_of_records(std::string_view bytes) {
  const File file(scratch_file("records", bytes));
  Strings messages;
  for (RecordReader reader(file, 0, bytes.size()); const auto record = reader.next();)
    messages.emplace_back(record->payload);
  return messages;
}

}  // namespace runboard::fuzz

#ifdef RUNBOARD_LIBFUZZER
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const std::uint8_t*, std::size_t));

namespace runboard::fuzz {

int drive(const std::string& name, int argc, char** argv) {
  static const auto all = targets();
  static const Target& target =
      all.at(static_cast<std::size_t>(std::ranges::find(all, name, &Target::name) - all.begin()));
  if (const auto corpus = environment_variable("FUZZ_CORPUS")) {
    for (int number = 0; const auto& seed : target.seeds)
      testing::write_file(*corpus + "/seed" + std::to_string(number++), seed);
  }
  return LLVMFuzzerRunDriver(&argc, &argv, [](const std::uint8_t* data, std::size_t size) {
    run_or_refuse(target, {reinterpret_cast<const char*>(data), size});
    return 0;
  });
}

}  // namespace runboard::fuzz
#endif

// NOLINTNEXTLINE(bugprone-exception-escape): that is how it fails.
int main([[maybe_unused]] int argc, [[maybe_unused]] char** argv) {
#ifdef RUNBOARD_LIBFUZZER
  if (const auto name = runboard::environment_variable("FUZZ_TARGET")) return runboard::fuzz::drive(*name, argc, argv);
#endif
  runboard::fuzz::replay_all();
}
