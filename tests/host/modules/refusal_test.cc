// Each kind of bad module, as a real file, in a real host.
#include <elf.h>
#include <unistd.h>

#include <map>

#include "host/modules/descriptor.h"
#include "host/modules/library.h"
#include "tests/support/plugin_folder.h"

namespace runboard::testing {
namespace refusal_test {

namespace fs = std::filesystem;

struct Refusals : PluginFolder {
  // Starts a host on the folder. Each file must be refused with its reason, while the host serves on.
  void expect(const std::map<std::string, std::string>& reasons) const {
    Board board({.flags = {flag()}});
    for (const auto& [name, reason] : reasons) {
      BOOST_TEST_INFO_SCOPE(name);
      const Parsed module = listed(board, name + ".so");
      BOOST_TEST(module["state"].text() == "refused");
      BOOST_TEST(contains(module["reason"].text(), reason));
      BOOST_TEST(
          contains(board.process().errors(), (folder / name).string() + ".so is refused: " + module["reason"].text()));
    }
    BOOST_TEST(board.json("/data/changes")["problems"].items().size() == reasons.size());
    BOOST_TEST(board.get("/data/plugin/scalars/tags").status == 200);
  }

  void expect_of_variants(const std::map<std::string, std::string>& reasons) const {
    for (const auto& [variant, reason] : reasons) drop(variant, variant + ".so");
    expect(reasons);
  }
};

}  // namespace refusal_test

BOOST_FIXTURE_TEST_SUITE(refusal_test, Refusals)

BOOST_AUTO_TEST_CASE(a_version_clash_names_both_versions_and_the_cure) {
  const auto ours = host::AbiVersion().text();
  expect_of_variants(
      {{"newer_major", "has ABI " + ours + "; upgrade runboard, or rebuild the plugin"},
       {"older_major", "built for plugin ABI 0.9, but runboard"},
       {"demanding", "needs the table runboard.teleport/1"},
       {"needs_table", "built for plugin ABI 1.7 and needs the table runboard.teleport/1, which runboard"}});
}

BOOST_AUTO_TEST_CASE(another_minor_version_works) {
  drop("newer_minor");
  BOOST_TEST(Board({.flags = {flag()}}).get(kWordRoute).body == "v1");
  // No older minor exists yet, so here the host is the one that is pretended to be newer.
  const auto* module = host::load_library(build_path("tests/fixtures/modules/sound.so"));
  BOOST_TEST(host::read_descriptor(module, {.major = RUNBOARD_ABI_MAJOR, .minor = RUNBOARD_ABI_MINOR + 3}).name ==
             "faulty");
}

BOOST_AUTO_TEST_CASE(a_file_that_is_no_whole_module_for_this_machine) {
  const auto whole = bytes_of("sound");
  auto foreign = whole;
  foreign[offsetof(Elf64_Ehdr, e_machine)] = static_cast<char>(EM_RISCV);
  auto object = whole;
  object[offsetof(Elf64_Ehdr, e_type)] = ET_REL;
  write_module(folder / "text.so", "<html>Not found</html>");
  write_module(folder / "foreign.so", foreign);
  write_module(folder / "object.so", object);
  write_module(folder / "zeros.so",
               whole.substr(0, whole.size() / 2) + std::string(whole.size() - (whole.size() / 2), '\0'));
  fs::create_directory(folder / "folder.so");
  fs::create_symlink("nowhere", folder / "link.so");
  std::map<std::string, std::string> reasons{
      {"text", "not an ELF file"},        {"foreign", "built for RISC-V, but this runboard is for"},
      {"object", "not a shared library"}, {"zeros", "half copied"},
      {"folder", "not a regular file"},   {"link", "No such file"}};
  for (const std::size_t size :
       {std::size_t{0}, std::size_t{3}, std::size_t{40}, std::size_t{100}, whole.size() / 2, whole.size() - 1}) {
    write_module(folder / ("cut" + std::to_string(size) + ".so"), whole.substr(0, size));
    reasons["cut" + std::to_string(size)] = "truncated or half copied";
  }
  expect(reasons);
}

BOOST_AUTO_TEST_CASE(a_module_that_would_end_the_host_while_loading) {
  expect_of_variants({{"crashes", "crashed while loading (Segmentation fault)"},
                      {"wild_pointer", "crashed while loading"},
                      {"exits", "called exit(0) while loading"},
                      {"hangs", "hung while loading"},
                      {"clashes_in_protobuf", "protobuf schemas clash"}});
}

BOOST_AUTO_TEST_CASE(a_module_that_lacks_something) {
  expect_of_variants({{"no_entry", "exports no runboard_plugin_entry"},
                      {"needs_library", "needs the library libcompanion.so, which was not found"}});
}

BOOST_AUTO_TEST_CASE(a_descriptor_that_is_wrong_or_clashes) {
  drop("sound", "a.so");
  expect_of_variants({{"bad_name", "\"../Up\" cannot name a plugin"},
                      {"bad_manifest", "manifest is not a JSON object (at offset 1"},
                      {"takes_plugin_flag", "--faulty_word is already a flag of the plugin faulty"},
                      {"repeats_route", "declares the route GET \"word\" twice"},
                      {"hides_assets", "clashes with its assets"}});
}

BOOST_AUTO_TEST_CASE(a_flag_of_the_hosts) {
  expect_of_variants({{"takes_host_flag", "--port is already a flag of runboard"}});
}

BOOST_AUTO_TEST_CASE(a_file_or_folder_that_others_can_write) {
  drop("sound");
  fs::permissions(folder / "faulty.so", fs::perms::others_write, fs::perm_options::add);
  expect({{"faulty", "run chmod go-w " + (folder / "faulty.so").string()}});
  drop("sound");
  fs::permissions(folder.path(), fs::perms::all);
  expect({{"faulty", "other users can write " + folder.path().string() + ';'}});
  fs::permissions(folder.path(), fs::perms::all | fs::perms::sticky_bit);
  BOOST_TEST(Board({.flags = {flag()}}).get(kWordRoute).status == 200);
}

BOOST_AUTO_TEST_CASE(a_file_of_another_user_or_group,
                     *boost::unit_test::precondition([](auto) { return ::geteuid() == 0; })) {
  constexpr unsigned kNobody = 65534;
  drop("sound", "theirs.so");
  drop("sound", "shared.so");
  BOOST_TEST_REQUIRE(::chown((folder / "theirs.so").c_str(), kNobody, 0) == 0);
  BOOST_TEST_REQUIRE(::chown((folder / "shared.so").c_str(), 0, kNobody) == 0);
  fs::permissions(folder / "shared.so", fs::perms::group_write, fs::perm_options::add);
  expect({{"theirs", "belongs to another user"}, {"shared", "other users can write"}});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace runboard::testing
