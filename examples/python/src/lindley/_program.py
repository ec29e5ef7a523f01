"""Finds the program and runs it, never through a shell."""

from __future__ import annotations

import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lindley._errors import BadInputError, FailedFitWarning, LindleyError, LindleyWarning, WriteError, warn
from lindley._table_file import Table, is_frame, read_tables, write_table_file

BINARY = "--format=binary"
FAILED_CHECKS = 3
ERRORS = {2: BadInputError, 4: WriteError}
# The files that this package wrote mean nothing to its user.
OWN_WORDS = re.compile(r"^lindley: |(analysis|question|study)\.json(, line \d+)?[,:] ")


def program() -> Path:
    """The program that LINDLEY_PROGRAM names, or else the package's own, or else the one on the path."""
    if named := os.environ.get("LINDLEY_PROGRAM"):
        if not Path(named).is_file():
            raise LindleyError(f"LINDLEY_PROGRAM names {named}, which is no file")
        return Path(named).resolve()
    own = Path(__file__).parent / "bin" / ("lindley.exe" if os.name == "nt" else "lindley")
    found = own if own.is_file() else shutil.which("lindley")
    if found is None:
        raise LindleyError("the lindley program was not found; put it on the path, or set LINDLEY_PROGRAM")
    return Path(found).resolve()


def as_options(**values: object) -> list[str]:
    """level=0.9, hdi=True, unit={"rt": "ms"} give --level=0.9 --hdi --unit=rt=ms."""
    words = []
    for key, value in values.items():
        name = "--" + key.replace("_", "-")
        if isinstance(value, Mapping):
            value = [f"{left}={right}" for left, right in value.items()]
        if value is True:
            words.append(name)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            words += [f"{name}={item}" for item in value]
        elif value is not None and value is not False:
            words.append(f"{name}={value}")
    return words


def absolute(path: str | os.PathLike[str] | None) -> str | None:
    """The program runs in another folder."""
    return None if path is None else str(Path(path).expanduser().absolute())


class Progress:
    """Quick work shows nothing, and a log gets a line for each tenth."""

    def __init__(self, wanted: bool) -> None:
        self.start = time.monotonic() + 0.5 if wanted and sys.stderr else math.inf
        self.rewrites = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self.shown = ""

    def show(self, text: str) -> None:
        step = text if self.rewrites else re.sub(r"\d%", "", text)
        if time.monotonic() >= self.start and step != self.shown:
            self.shown = step
            print(f"\r{text:20}" if self.rewrites else text + "\n", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.rewrites and self.shown:
            print(f"\r{'':20}\r", end="", file=sys.stderr, flush=True)


class FitFile:
    """Holds the whole of a fit file, so that it pickles."""

    _contents: bytes


class Workspace:
    """The folder of one run, with the files that the program is to read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.output = folder / "output"
        self.numbers = count(1)

    def add_fit(self, fit: FitFile) -> str:
        name = f"model-{next(self.numbers)}.fit"
        (self.folder / name).write_bytes(fit._contents)
        return name

    def add_table(self, frame: object, words: str | None = None) -> str:
        name = f"data-{next(self.numbers)}.table"
        write_table_file(frame, self.folder / name, words)
        return name

    def add_keys(self, name: str, keys: Mapping[str, Any]) -> str:
        plain = self.plain({key: value for key, value in keys.items() if value is not None and key != "data"})
        data = keys.get("data")
        if isinstance(data, (str, os.PathLike)):
            plain["data"] = absolute(data)
        elif data is not None:
            # Steps may use columns without naming them, and so do questions and studies.
            words = json.dumps(plain) if name == "analysis.json" and "steps" not in plain else None
            plain["data"] = self.add_table(data if is_frame(data) else pd.DataFrame(data), words)
        (self.folder / name).write_bytes(json.dumps(plain, ensure_ascii=False).encode())
        return name

    def plain(self, value: Any) -> Any:
        """As JSON can hold it. A data frame or a fit becomes a file, and its name takes its place."""
        if is_frame(value):
            return self.add_table(value)
        if isinstance(value, FitFile):
            return self.add_fit(value)
        if isinstance(value, os.PathLike):
            return absolute(value)
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return str(value)
        if value is None or isinstance(value, (str, int, float)):
            return value
        if isinstance(value, Mapping):
            return {str(key): self.plain(item) for key, item in value.items()}
        if isinstance(value, Iterable):
            return [self.plain(item) for item in value]
        raise BadInputError(f"a {type(value).__name__} cannot be passed to the program")

    def run(self, arguments: list[str], progress: bool = True) -> list[str]:
        """Gives the reason why the result may be wrong, if a fit failed. Any exception ends the program."""
        display = Progress(progress)
        messages = []
        with self.output.open("wb") as output:
            child = subprocess.Popen(
                [program(), *arguments],
                cwd=self.folder,
                env={**os.environ, "LINDLEY_PROGRESS": "lines"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            )
        with child:
            try:
                for line in child.stderr or ():
                    if line.startswith("progress: "):
                        display.show(line.removeprefix("progress: ").strip())
                    else:
                        messages.append(OWN_WORDS.sub("", line.rstrip()))
                status = child.wait()
            finally:
                child.kill()
                child.wait()
                display.clear()
        if status in (0, FAILED_CHECKS):
            return messages[-1:] if status == FAILED_CHECKS else []
        # The design's problems come before the error.
        reasons = [line for line in messages if not line.startswith(("warning: ", "failure: "))]
        raise ERRORS.get(status, LindleyError)(
            "\n".join(reasons) or f"the program ended with status {status}"
        )

    def run_and_warn(self, arguments: list[str]) -> None:
        if failure := self.run(arguments):
            warn(failure, FailedFitWarning)

    def tables(self, arguments: list[str], progress: bool = True) -> dict[str, Table]:
        """Those that a command prints. Their warnings, or a summary's problems, become Python's."""
        failure = self.run(arguments, progress)
        with self.output.open("rb") as output:
            tables = read_tables(output)
        sentences = list(dict.fromkeys(text for table in tables.values() for text in table.warnings))
        if "problems" in tables:
            rows = tables["problems"].frame.to_dict("records")
            grave = [row for row in rows if row["severity"] != "note" or row["kind"] == "dropped_rows"]
            sentences = [f"{row['finding']} {row['advice']}" for row in grave] or sentences
        if failure or sentences:
            warn(failure + sentences, FailedFitWarning if failure else LindleyWarning)
        return tables


@contextmanager
def workspace() -> Iterator[Workspace]:
    with tempfile.TemporaryDirectory(prefix="lindley-") as folder:
        yield Workspace(Path(folder))
