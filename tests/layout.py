"""Checks the library's includes. The arguments are its folders, in the order in which they are built."""

import graphlib
import re
import sys
import unittest
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent.parent / "include" / "lindley"

# A folder includes only folders of lower floors.
FLOORS = [
    ["core"],
    ["expression", "family"],
    ["data"],
    ["draws"],
    ["sampler", "formula", "decision"],
    ["model"],
    ["predict", "fitting.hpp"],
    ["evidence"],
    ["io"],
    ["study"],
    ["report"],
    ["lindley.hpp"],
]
FLOOR = {folder: floor for floor, folders in enumerate(FLOORS) for folder in folders}

# Each brings in another library, so users ask for them by name.
OPTIONAL = {"io/nlohmann.hpp", "study/mpi.hpp"}

TEXTS = {path.relative_to(LIBRARY).as_posix(): path.read_text("utf-8") for path in LIBRARY.rglob("*.[hi]pp")}
INCLUDES = {name: re.findall(r'^#include ["<]lindley/(.+?)[">]', text, re.M) for name, text in TEXTS.items()}


def folder_of(name: str) -> str:
    return name.split("/")[0]


def reachable(start: str, suffixes: tuple[str, ...]) -> set[str]:
    found = {start}
    waiting = [start]
    while waiting:
        new = {name for name in INCLUDES[waiting.pop()] if name.endswith(suffixes)} - found
        found |= new
        waiting += new
    return found


class Layout(unittest.TestCase):
    maxDiff = None

    def test_folders_are_built_from_the_lowest_floor_up(self) -> None:
        self.assertEqual(sys.argv[1:], [folder for folder in FLOOR if not folder.endswith(".hpp")])

    def test_includes_run_down_the_floors(self) -> None:
        upward = [
            f"{name} includes {other}"
            for name, others in INCLUDES.items()
            for other in others
            if folder_of(other) != folder_of(name) and FLOOR[folder_of(other)] >= FLOOR[folder_of(name)]
        ]
        self.assertEqual(upward, [])

    def test_includes_have_no_cycle(self) -> None:
        # A header and its bodies include each other, and count as one.
        graph: dict[str, set[str]] = {}
        for name, others in INCLUDES.items():
            graph.setdefault(name[:-4], set()).update({other[:-4] for other in others} - {name[:-4]})
        graphlib.TopologicalSorter(graph).prepare()

    def test_only_io_sees_nlohmann(self) -> None:
        users = [name for name, text in TEXTS.items() if re.search(r"<nlohmann/|nlohmann::", text)]
        self.assertEqual([name for name in users if folder_of(name) != "io"], [])

    def test_lindley_hpp_declares_all_that_is_public(self) -> None:
        public = {
            name
            for name, text in TEXTS.items()
            if name.endswith(".hpp") and re.search(r"^namespace lindley \{", text, re.M)
        }
        self.assertEqual(public - OPTIONAL - reachable("lindley.hpp", (".hpp",)), set())

    def test_lindley_hpp_reaches_every_file_but_the_optional_ones(self) -> None:
        self.assertEqual(set(TEXTS) - reachable("lindley.hpp", (".hpp", ".ipp")), OPTIONAL & set(TEXTS))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
