"""Writes docs/reference/ from the public headers and their comments. With --check, fails if it is stale.

A page shows the declarations of namespace lindley, without bodies, private members or namespace detail.
"""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "include" / "lindley"
PAGES = ROOT / "docs" / "reference"
COMMAND = "python3 tests/docs/reference.py"
WIDTH = 110
PUBLIC_NAMESPACES = ("lindley", "densities")  # the first has a using-directive for the second

# Each public folder's job, and the page of the manual that introduces it.
FOLDERS = {
    "data": ("Tables: reading, filtering, joining and describing them", "data.md"),
    "expression": ("The language of formulas, filters and hypotheses", "expressions.md"),
    "formula": ("Designs and contrasts", "formulas.md"),
    "family": ("The distributions of responses", "families.md"),
    "prior": ("Priors and their defaults", "priors.md"),
    "model": ("Models, fits and summaries", "models.md"),
    "sampler": ("The sampler, and models of your own", "sampler.md"),
    "draws": ("Draws and their diagnostics", "diagnostics.md"),
    "predict": ("Predictions, marginal means and predictive checks", "predictions.md"),
    "decision": ("Hypotheses, ROPE and utilities", "decisions.md"),
    "evidence": ("Bayes factors, cross-validation and prior sensitivity", "comparison.md"),
    "study": ("Power, design analysis and calibration", "studies.md"),
    "plot": ("Figures", "figures.md"),
    "ask": ("Questions and their answers", "questions.md"),
    "report": ("The report", "report.md"),
    "io": ("Analysis files, fit files and exports", "files.md"),
    "core": ("Errors, random numbers, distributions and printed tables", "embedding.md"),
}

COMMENT_OR_LITERAL = re.compile(
    r"""//.*|/\*.*?\*/|R"(\w*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])+'"""
)
PRECOMPILED_ONLY = re.compile(r"^#ifdef LINDLEY_PRECOMPILED\n(?s:.*?)^#(?:else|endif)\n", re.M)
DIRECTIVE = re.compile(r"^#(?:.*\\\n)*.*\n", re.M)
HINT = re.compile(r"(?:\[\[\w+\]\]|\bLINDLEY_(?:INLINE|HOT)|\binline)\s+|/\*(?=\w+\*/)|(?<=\w)\*/")
ACCESS = re.compile(r"(public|protected|private):")
CLASS = re.compile(r"(?:template <.*>\s+)?(?:requires .*\s+)?(struct|class) \w")
NEVER_A_FUNCTION = re.compile(r"(?:template <.*>\s+)?(?:enum|concept|using)\b")
# Whatever has a private type is the library's own. Private concepts of numbers constrain public templates.
INTERNAL = re.compile(r"\bdetail::(?!\w*Number)|^friend (class|struct) |^static_assert|^(struct|class) \w+;")
# Of a shipped family, users set the options. The library calls its functions.
SHIPPED_FAMILY = re.compile(r"^  (\S.* )?AnyFamily (traits|erase)\(", re.M)
OPTION = re.compile(r"(?!static |template |using )[^(=]*(=.*)?", re.S)


@dataclass
class Declaration:
    follows_gap: bool
    comment: list[str]
    code: str
    remark: str  # the comment at the end of its last line


def masked(source: str) -> str:
    """The same length, with blanks for comments and literals, so that every bracket left is code."""
    return COMMENT_OR_LITERAL.sub(lambda found: " " * len(found[0]), source)


def outermost(code: str) -> Iterator[tuple[int, str]]:
    """The characters outside all brackets, and the outermost brackets themselves, with their positions."""
    depth = 0
    for position, character in enumerate(masked(code)):
        depth -= character in ")]}"
        if depth == 0:
            yield position, character
        depth += character in "([{"


def declarations(scope: str) -> Iterator[Declaration]:
    """Relies on clang-format: a declaration starts a line, and its last `;` or `}` ends one."""
    gap, depth = False, 0
    comment: list[str] = []
    lines: list[str] = []
    for line, mask in zip(scope.split("\n"), masked(scope).split("\n")):
        if not lines and not mask.strip():
            gap |= not line.strip()
            if line.strip() and "NOLINT" not in line:
                comment.append(line.strip())
            continue
        depth += sum(map(mask.count, "([{")) - sum(map(mask.count, ")]}"))
        code = mask.rstrip()
        if depth > 0 or not (code.endswith((";", "}")) or ACCESS.fullmatch(code.strip())):
            lines.append(line)
            continue
        whole = textwrap.dedent("\n".join([*lines, line[: len(code)]]))
        yield Declaration(gap, comment, HINT.sub("", whole), line[len(code) :].strip())
        gap, comment, lines = False, [], []


def head_and_body(code: str) -> tuple[str, str]:
    opening = masked(code).index("{")
    return code[:opening].rstrip(), code[opening + 1 : code.rindex("}")]


def signature(code: str) -> str:
    """A function without its initialisers and body, or else the code as it is."""
    has_parameters = False
    if NEVER_A_FUNCTION.match(code):
        return code
    start = len(code.split("\n")[0]) if code.startswith("template") else 0
    for position, character in outermost(code):
        before = code[:position]
        if position < start:
            continue
        if not has_parameters and character in "={" and not re.search(r"operator\W*$", before):
            return code
        if has_parameters and (character == "{" or code[position - 1 : position + 2] == " : "):
            return before.rstrip() + ";"
        has_parameters |= character == ")"
    return code


def rewrapped(code: str) -> str:
    """Lines were aligned to words that are gone, so break them anew, between parameters."""
    if constraint := re.match(r"(template .*\n|requires .*?>\s(?![|&]))(.*)", code):
        return f"{constraint[1].rstrip()}\n{rewrapped(code[constraint.start(2) :].lstrip())}"
    if "//" in code or NEVER_A_FUNCTION.match(code):
        return code
    lines: list[str] = []
    for part in re.split(r"(?<=,) (?![^<]*>)", re.sub(r"(?<=[({]) ", "", " ".join(code.split()))):
        if lines and len(lines[-1]) + len(part) < WIDTH - 2:
            lines[-1] += " " + part
        else:
            lines.append("    " + part if lines else part)
    return "\n".join(lines)


def public_members(body: str, is_public: bool) -> Iterator[Declaration]:
    is_family = is_public and SHIPPED_FAMILY.search(body)
    for member in declarations(body):
        if access := ACCESS.fullmatch(member.code):
            is_public = access[1] == "public"
        elif is_public and (not is_family or OPTION.fullmatch(signature(member.code))):
            yield member


def public_code(code: str) -> str:
    """Empty if the declaration is not for users."""
    kind = CLASS.match(code)
    if not kind or "{" not in masked(code):
        short = signature(code)
        return "" if INTERNAL.search(short.split(" = ")[0]) else rewrapped(short)
    head, body = head_and_body(code)
    head = re.sub(r" : (public )?detail::[^,]*$", "", head)
    members = textwrap.indent(listing(public_members(body, kind[1] == "struct")), "  ")
    access = " public:\n" if kind[1] == "class" else ""
    return f"{head} {{\n{access}{members}\n}};" if members else f"{head} {{}};"


def listing(scope: Iterator[Declaration]) -> str:
    lines: list[str] = []
    gap = False
    for each in scope:
        gap |= each.follows_gap
        if code := public_code(each.code):
            lines += [""] * (gap and bool(lines)) + each.comment + [f"{code}  {each.remark}".rstrip()]
            gap = False
    return "\n".join(lines)


def in_public_namespaces(scope: str, is_public: bool = False) -> Iterator[Declaration]:
    for each in declarations(scope):
        if each.code.startswith("namespace"):
            head, body = head_and_body(each.code)
            yield from in_public_namespaces(body, head.endswith(PUBLIC_NAMESPACES))
        elif is_public:
            yield each


def as_prose(comment: str) -> str:
    """Indented lines, such as equations, stay as code. Elsewhere `*`, `<` and `[` are not Markdown."""
    lines = [line.removeprefix("//").removeprefix(" ") for line in comment.splitlines()]
    escape = re.compile(r"(`[^`]*`)|([*<\[])")
    return "\n\n".join(
        textwrap.indent(textwrap.dedent("\n".join(run)), "    ")
        if is_code
        else escape.sub(lambda found: found[1] or "\\" + found[2], "\n".join(run).strip())
        for is_code, run in groupby(lines, lambda line: line.startswith("  "))
    ).strip()


def section(header: Path) -> str:
    name = header.relative_to(LIBRARY).as_posix()
    opening, found, rest = header.read_text("utf-8").partition("#pragma once\n")
    if not found or not opening.startswith("//"):
        sys.exit(f"{name} must open with a comment on its job, and then #pragma once")
    code = listing(in_public_namespaces(DIRECTIVE.sub("", PRECOMPILED_ONLY.sub("", rest))))
    return f"## {name}\n\n{as_prose(opening)}\n" + (f"\n```cpp\n{code}\n```\n" if code else "")


def folder_page(folder: str) -> str:
    job, introduction = FOLDERS[folder]
    headers = sorted((LIBRARY / folder).glob("*.hpp"))
    contents = ", ".join(f"[{header.stem}](#{folder}{header.stem}hpp)" for header in headers)
    opening = (
        f"# lindley/{folder}\n\n{job}. [The manual](../{introduction}) has examples, and "
        f"[the index](README.md) lists the other folders.\n\nHeaders: {contents}.\n"
    )
    return "\n".join([opening, *map(section, headers)])


def index_page() -> str:
    rows = "".join(f"| [{folder}]({folder}.md) | {job} |\n" for folder, (job, _) in FOLDERS.items())
    opening = (
        "# C++ reference\n\nThe declarations of the public headers, with their comments. All are in the "
        "namespace `lindley`.\nInclude one header, as in `<lindley/model/sample.hpp>`, or one of the two "
        f"below the table.\n\n| Folder | Holds |\n|---|---|\n{rows}"
    )
    return "\n".join([opening, *map(section, sorted(LIBRARY.glob("*.hpp")))])


def pages() -> dict[Path, str]:
    folders = {path.name for path in LIBRARY.iterdir() if path.is_dir()} - {"detail"}
    if unlisted := folders ^ set(FOLDERS):
        sys.exit(f"FOLDERS in {__file__} and the library differ in: {', '.join(sorted(unlisted))}")
    texts = {"README": index_page(), **{folder: folder_page(folder) for folder in FOLDERS}}
    notice = f"<!-- Generated by `{COMMAND}`. Edit the headers, not this page. -->\n\n"
    return {PAGES / f"{name}.md": notice + text for name, text in texts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing")
    wanted = pages()
    present = {path: path.read_text("utf-8") for path in PAGES.glob("*.md")}
    stale = sorted(path for path in {*wanted, *present} if wanted.get(path) != present.get(path))
    if parser.parse_args().check and stale:
        sys.exit(f"stale in docs/reference: {', '.join(path.name for path in stale)}. Run `{COMMAND}`")
    for path in stale:
        if path in wanted:
            PAGES.mkdir(exist_ok=True)
            path.write_bytes(wanted[path].encode())
        else:
            path.unlink()


if __name__ == "__main__":
    main()
