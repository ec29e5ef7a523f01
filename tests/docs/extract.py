"""Writes the ```cpp blocks of Markdown pages as C++ sources: extract.py FOLDER PAGE...

A block with `int main` becomes a program of its own. A page's other blocks, in order, become the body of one
function, apart from those that open with `// at namespace scope`. All these functions share pages.cpp, whose
program takes a page's name. Prints `program:NAME` or `page:NAME` for each, as a CMake list.
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^( *)```cpp\n(.*?)^\1```", re.M | re.S)
INCLUDE = re.compile(r"^ *#include .*$", re.M)
LONGEST_FIRST_EXAMPLE = 15

PAGES = """#include <iostream>
#include <lindley/lindley.hpp>
{includes}
namespace ly = lindley;
{functions}
int main(int count, char** arguments) {{
  const std::string page = count == 2 ? arguments[1] : "";
{calls}
  return 2;
}}
"""
FUNCTION = """namespace page_{name} {{
{declarations}
int run() {{
{statements}
return 0;
}}
}}
"""


def blocks_of(page: Path) -> list[str]:
    """Each starts with a #line, so that the compiler's messages point into the page."""
    text = page.read_text("utf-8")
    lines_and_codes = [(text.count("\n", 0, found.start(2)) + 1, found[2]) for found in BLOCK.finditer(text)]
    return [f'#line {line} "{page.as_posix()}"\n{code}' for line, code in lines_and_codes]


def is_declaration(block: str) -> bool:
    return block.splitlines()[1].strip() == "// at namespace scope"


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")


def main(folder: Path, pages: list[Path]) -> None:
    found, includes, functions, calls = [], [], [], []
    for page in pages:
        name = re.sub(r"\W", "_", page.stem.lower())
        blocks = blocks_of(page)
        programs = [block for block in blocks if "int main" in block]
        for number, program in enumerate(programs, 1):
            write_if_changed(folder / f"{name}_{number}.cpp", program)
            found.append(f"program:{name}_{number}")
        if name == "readme" and programs and len(programs[0].splitlines()[1:]) > LONGEST_FIRST_EXAMPLE:
            sys.exit(f"{page}: the first example is longer than {LONGEST_FIRST_EXAMPLE} lines")

        parts = [block for block in blocks if block not in programs]
        if parts:
            includes += INCLUDE.findall("".join(parts))
            declarations = "".join(part for part in parts if is_declaration(part))
            statements = "".join(part for part in parts if not is_declaration(part))
            functions.append(FUNCTION.format(name=name, declarations=declarations, statements=statements))
            calls.append(f'  if (page == "{name}") return page_{name}::run();')
            found.append(f"page:{name}")

    source = PAGES.format(
        includes="\n".join(includes), functions=INCLUDE.sub("", "".join(functions)), calls="\n".join(calls)
    )
    write_if_changed(folder / "pages.cpp", source)
    print(";".join(found), end="")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(page) for page in sys.argv[2:]])
