"""Checks the library's includes, and that what is public stands apart from what is not."""

import graphlib
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ROOT / "include" / "lindley"

# The build's lists: LINDLEY_FOLDERS, and the LINDLEY_DETAILS of each.
LISTS = dict(
    re.findall(r"^set\(LINDLEY_(\w+) ([^)]+)\)", (ROOT / "cmake/precompiled.cmake").read_text(), re.M)
)
OWNER: dict[str, str] = {
    detail: name.removeprefix("DETAILS_")
    for name, details in LISTS.items()
    if name.startswith("DETAILS_")
    for detail in details.split()
}

# A folder includes only folders of lower floors.
FLOORS = [
    ["core"],
    ["expression"],
    ["family"],
    ["data"],
    ["draws"],
    ["sampler", "formula"],
    ["prior", "decision"],
    ["model"],
    ["predict", "fitting.hpp"],
    ["evidence"],
    ["io"],
    ["study"],
    ["plot"],
    ["ask"],
    ["report"],
    ["lindley.hpp"],
]
FLOOR = {folder: floor for floor, folders in enumerate(FLOORS) for folder in folders}

# Each brings in another library, so users ask for them by name.
OPTIONAL = {"io/nlohmann.hpp", "study/mpi.hpp"}

TEXTS = {path.relative_to(LIBRARY).as_posix(): path.read_text("utf-8") for path in LIBRARY.rglob("*.[hi]pp")}
INCLUDES = {name: re.findall(r'^#include ["<]lindley/(.+?)[">]', text, re.M) for name, text in TEXTS.items()}


def folder_of(name: str) -> str:
    parts = name.split("/")
    return OWNER[parts[1]] if parts[0] == "detail" else parts[0]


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
        self.assertEqual(
            LISTS["FOLDERS"].split(), [folder for folder in FLOOR if not folder.endswith(".hpp")]
        )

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
        unit = {name: INCLUDES[name][0] if name.endswith(".ipp") else name for name in TEXTS}
        graph: dict[str, set[str]] = {}
        for name, others in INCLUDES.items():
            graph.setdefault(unit[name], set()).update({unit[other] for other in others} - {unit[name]})
        graphlib.TopologicalSorter(graph).prepare()

    def test_only_io_sees_nlohmann(self) -> None:
        users = [name for name, text in TEXTS.items() if re.search(r"<nlohmann/|nlohmann::", text)]
        self.assertEqual([name for name in users if folder_of(name) != "io"], [])

    def test_lindley_hpp_lists_the_public_headers(self) -> None:
        public = {name for name in TEXTS if name.endswith(".hpp") and not name.startswith("detail/")}
        families = {name for name in INCLUDES["family/catalogue.hpp"] if name.endswith(".hpp")}
        self.assertEqual(public - OPTIONAL - {"lindley.hpp"}, set(INCLUDES["lindley.hpp"]) | families)

    def test_only_families_test_their_own_names(self) -> None:
        own = "".join(text for name, text in TEXTS.items() if folder_of(name) == "family")
        families = {name for pair in re.findall(r'\{"(\w+)", "(\w+)", catalogued<', own) for name in pair}
        parameters = set(re.findall(r'(?:_parameter\(|add_shape\(|\{\.name = )"(\w+)"', own))
        self.assertLessEqual({"lognormal", "gaussian", "ndt", "sigma", "lambda"}, families | parameters)
        # "mu" is also the formula language's word for whatever the main formula predicts.
        quoted = '"(?:' + "|".join((families | parameters) - {"mu"}) + ')"'
        tested = rf"[!=]=\s*{quoted}|{quoted}\s*[!=]=|(?:contains|count|_with|predictor_of)\({quoted}"
        program = {path.name: path.read_text("utf-8") for path in (ROOT / "examples/cli").rglob("*.[hc]pp")}
        others = {name: text for name, text in TEXTS.items() if folder_of(name) != "family"} | program
        found = [(name, test) for name, text in others.items() for test in re.findall(tested, text)]
        self.assertEqual(found, [])

    def test_only_public_headers_declare_public_names(self) -> None:
        # The functions of Lanes overload those of double, so that a user's template finds both.
        misplaced = [
            name
            for name, text in TEXTS.items()
            if name.endswith(".hpp") and "/" in name and not name.startswith("detail/simd/")
            if name.startswith("detail/") == bool(re.search(r"^namespace lindley \{", text, re.M))
        ]
        self.assertEqual(misplaced, [])

    def test_lindley_hpp_reaches_every_file_but_the_optional_ones(self) -> None:
        self.assertEqual(set(TEXTS) - reachable("lindley.hpp", (".hpp", ".ipp")), OPTIONAL & set(TEXTS))


if __name__ == "__main__":
    unittest.main()
