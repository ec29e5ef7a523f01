#include "lindley/core/files.hpp"

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace lindley;

TEST_CASE("a failed write leaves the earlier file and no other") {
  const ScratchFolder folder;
  const auto path = folder.write("result", "earlier");
  CHECK_THROWS_AS(write_file(path,
                             [](std::ostream& stream) {
                               stream << "half" << std::flush;
                               throw Cancelled();
                             }),
                  Cancelled);
  check_writable(folder / "other");
  CHECK(folder.read("result") == "earlier");
  CHECK(folder.names() == std::set<std::string>{"result"});
  CHECK_THROWS_AS(check_writable(folder / "missing/result"), WriteError);
  CHECK_THROWS_WITH(check_writable(folder / "."), mentions("directory"));
}

TEST_CASE("a write replaces a file of any name, and keeps every byte") {
  const ScratchFolder folder;
  const std::string name = "Größe Ελλάδα 😀.csv", bytes("a\nb\r\n\x1A\0c", 8);
  write_file(folder.write(name, "earlier and longer"), bytes);
  CHECK(folder.read(name) == bytes);
  CHECK(detail::bytes_at_stake(folder / name, 100) == bytes);
  CHECK(folder.names() == std::set<std::string>{name});
  CHECK_THROWS_WITH(detail::open_for_reading(folder / "語"), mentions("語: No such file"));
}

TEST_CASE("two spellings of a path are one file, whether or not it exists") {
  const ScratchFolder folder;
  folder.write("old", "earlier");
  for (const std::string name : {"old", "new"}) {
    CHECK(is_same_file(folder / name, folder / ("./" + name)));
    CHECK(!is_same_file(folder / name, folder.write("other", "earlier")));
  }
  CHECK(is_same_file(folder / "ärger", folder / "Ärger") == detail::names_ignore_case());
}

TEST_CASE("a file has one claim at a time, which notices a replacement") {
  const ScratchFolder folder;
  const auto path = folder.write("result", "earlier");
  {
    const FileClaim claim(path);
    CHECK_THROWS_WITH(FileClaim(path), mentions("another run"));
    CHECK_NOTHROW(claim.check_unchanged());
    CHECK(folder.read("result") == "earlier");
    write_file(path, "later");
    CHECK_THROWS_AS(claim.check_unchanged(), WriteError);
  }
  CHECK_NOTHROW(FileClaim(path));
  CHECK(folder.names() == std::set<std::string>{"result"});
  const FileClaim of_new_file(folder / "new");
  CHECK_NOTHROW(of_new_file.check_unchanged());
  write_file(folder / "new", "another's");
  CHECK_THROWS_AS(of_new_file.check_unchanged(), WriteError);
}
