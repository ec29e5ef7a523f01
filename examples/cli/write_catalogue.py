#!/usr/bin/env python3
"""Gives the program's questions and families their functions and help pages in the R and Python packages.

    write_catalogue.py PROGRAM [--check]

With --check it writes nothing, and fails if a file would change.
"""

from __future__ import annotations

import json
import keyword
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent
ORIGIN = "written by examples/cli/write_catalogue.py"
NOTICE = f"Do not edit: {ORIGIN}."

# R has functions of these names already. None means that R's own serves as the family.
R_FAMILY_NAMES = {"beta": "Beta"} | dict.fromkeys(
    ["binomial", "gamma", "gaussian", "inverse.gaussian", "mixture", "poisson"]
)
PYTHON_TYPES = {
    "number": "float",
    "numbers": "Sequence[float]",
    "text": "str",
    "texts": "str | Sequence[str]",
    "named_text": "Mapping[str, Any]",
    "named_values": "Mapping[str, Any]",
    "json": "Mapping[str, Any] | Sequence[Any]",
}
R_FORMS = {"named_text": "A named list. ", "named_values": "A named list. ", "json": "A list. "}


@dataclass
class Key:
    name: str
    form: str
    help: str


@dataclass
class Question:
    name: str
    summary: str
    subject: list[Key]  # the key that needs no name, if there is one
    options: list[Key]


def read_catalogue(program: str) -> tuple[list[str], list[Question]]:
    tables = json.loads(subprocess.check_output([program, "catalogue", "--json"]))
    questions = []
    for row in tables["questions"]:
        keys = [Key(k["name"], k["form"], k["help"]) for k in tables["keys"] if k["question"] == row["name"]]
        subject = [key for key in keys if key.name == row["subject"]]
        questions.append(
            Question(row["name"], row["summary"], subject, [k for k in keys if k not in subject])
        )
    return [row["name"] for row in tables["families"] if row["name"].isidentifier()], questions


def filled(items: list[str], width: int, start: str, indent: str) -> str:
    """The items with commas between them, in lines that break only after a comma."""
    text = ", ".join(item.replace(" ", "\0") for item in items)
    lines = textwrap.fill(text, width, initial_indent=start, subsequent_indent=indent, break_long_words=False)
    return lines.replace("\0", " ")


def r_arguments(question: Question, width: int, start: str) -> str:
    def arguments(keys: list[Key]) -> list[str]:
        return [f"{key.name} = {'FALSE' if key.form == 'flag' else 'NULL'}" for key in keys]

    items = ["fit", *arguments(question.subject), "...", *arguments(question.options)]
    return filled(items, width, start, " " * len(start)) + ")"


def r_code(families: dict[str, str], questions: list[Question]) -> str:
    parts = [f"# {NOTICE}"]
    lines = []
    for function, name in families.items():
        names = f'"{name}"' if function == name else f'"{name}", "{function}"'
        line = f"{function} <- family_function({names})"
        lines.append(line if re.fullmatch(r"[a-z0-9_]{1,30}", function) else line + " # nolint")
    parts.append("\n".join(lines))
    for question in questions:
        start = r_arguments(question, 116, f"ask_{question.name} <- function(")
        parts.append(f'{start} {{\n  ask_from(environment(), "{question.name}")\n}}')
    return "\n\n".join(parts) + "\n"


def rd_text(text: str) -> str:
    return re.sub(r"([%\\{}])", r"\\\1", text)


def rd_question(question: Question) -> str:
    def items(keys: list[Key]) -> str:
        return "".join(f"\\item{{{k.name}}}{{{R_FORMS.get(k.form, '')}{rd_text(k.help)}}}\n" for k in keys)

    return rf"""% {NOTICE}
\name{{ask_{question.name}}}
\alias{{ask_{question.name}}}
\title{{{rd_text(question.summary)}}}
\description{{Asks the question \code{{{question.name}}}. Defaults are in parentheses.}}
\usage{{
{r_arguments(question, 80, f"ask_{question.name}(")}
}}
\arguments{{
\item{{fit}}{{From \code{{\link{{lindley}}}}.}}
{items(question.subject)}\item{{\dots}}{{Further fits or keys, as for \code{{\link{{ask}}}}.}}
{items(question.options)}}}
\value{{A data frame, as \code{{\link{{ask}}}} describes.}}
"""


def rd_families(families: dict[str, str]) -> str:
    aliases = "".join(f"\\alias{{{function}}}\n" for function in families)
    usage = "".join(f"{function}(link = NULL, ...)\n" for function in families)
    return rf"""% {NOTICE}
\name{{families}}
\alias{{families}}
{aliases}\title{{The program's families}}
\description{{Each calls \code{{\link{{lindley_family}}}} with its name. R's own, such as \code{{gaussian()}},
\code{{binomial()}} and \code{{poisson()}}, serve too.}}
\usage{{
{usage}}}
\arguments{{
\item{{link}}{{Of the parameter that the main formula predicts; by default the family's usual one.}}
\item{{\dots}}{{The family's further keys in an analysis file, such as \code{{bounds}}.}}
}}
\value{{A family for \code{{\link{{lindley}}}}.}}
"""


def r_namespace(functions: list[str]) -> str:
    marker = f"# From here on, {ORIGIN}.\n"
    by_hand = (EXAMPLES / "r/NAMESPACE").read_text("utf-8").split(marker)[0]
    return by_hand + marker + filled(functions, 116, "export(", " " * 7) + ")\n"


def python_name(key: Key) -> str:
    return key.name + "_" * keyword.iskeyword(key.name)


def python_parameter(key: Key) -> str:
    if key.form == "flag":
        return f"{python_name(key)}: bool = False"
    return f"{python_name(key)}: {'Data' if key.name == 'data' else PYTHON_TYPES[key.form]} | None = None"


def python_method(question: Question) -> str:
    parameters = [
        "self",
        *map(python_parameter, question.subject),
        "*rivals: Fit" if question.name == "compare" else "*",
        *map(python_parameter, question.options),
        "**others: Any",
    ]
    meanings = [f"{python_name(key)}: {key.help}" for key in question.subject + question.options]
    signature = "".join(f"        {parameter},\n" for parameter in parameters)
    arguments = "\n".join(
        textwrap.fill(meaning, 110, initial_indent=" " * 12, subsequent_indent=" " * 16)
        for meaning in [*meanings, "others: Further fits or keys, as for `ask`"]
    )
    return f'''
    def {question.name}(
{signature}    ) -> Answer:
        """{question.summary}.

        Args:
{arguments}
        """
        return self._ask_from("{question.name}", locals())
'''


def python_code(questions: list[Question]) -> str:
    methods = "".join(map(python_method, questions))
    return f'''"""{NOTICE}"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from lindley._answer import Answer
from lindley._asking import Asking
from lindley._table_file import Data

if TYPE_CHECKING:
    from lindley._model import Fit


class Questions(Asking):
    """A method for each of the program's questions. Defaults are in parentheses."""
{methods}'''


def files_for(program: str) -> dict[str, str]:
    names, questions = read_catalogue(program)
    families = {function: name for name in names if (function := R_FAMILY_NAMES.get(name, name))}
    return {
        "r/NAMESPACE": r_namespace([*families, *(f"ask_{question.name}" for question in questions)]),
        "r/R/program_catalogue.R": r_code(families, questions),
        "r/man/families.Rd": rd_families(families),
        **{f"r/man/ask_{question.name}.Rd": rd_question(question) for question in questions},
        "python/src/lindley/_questions.py": python_code(questions),
    }


def main(program: str, *options: str) -> None:
    files = {EXAMPLES / name: text for name, text in files_for(program).items()}
    stale = [path for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    gone = [path for path in EXAMPLES.glob("r/man/ask_*.Rd") if path not in files]
    if "--check" in options and stale + gone:
        sys.exit(f"{(stale + gone)[0]} is out of date; run {sys.argv[0]} {program}")
    for path in stale:
        path.write_bytes(files[path].encode())
    for path in gone:
        path.unlink()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["--check"]):
        sys.exit(__doc__)
    main(*sys.argv[1:])
