"""Runs the ```json blocks of Markdown pages, and the `lindley` lines of their ```sh blocks.

A block in braces is a whole analysis or study file. Any other holds keys, which change the last whole file
above it. Commands find the latest of these as analysis.json or study.json, and its fit as model.fit. All
run among the practice data; a command that needs anything else belongs in a ```bash block.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import practice_data

BLOCK = re.compile(r"^```(json|sh)\n(.*?)^```", re.M | re.S)
FAILED_CHECKS = 3


class Reader:
    """Follows one page from the top, in a folder of its own."""

    def __init__(self, folder: Path, program: Path, in_full: bool) -> None:
        self.folder = folder
        self.in_full = in_full
        self.environment = {
            **os.environ,
            "PATH": f"{program.resolve().parent}{os.pathsep}{os.environ['PATH']}",
        }
        self.whole: dict[str, Any] = {}

    def run(self, command: str) -> str:
        done = subprocess.run(
            command, shell=True, cwd=self.folder, env=self.environment, capture_output=True, encoding="utf-8"
        )
        # Short chains fail their checks by chance.
        if done.returncode not in ([0] if self.in_full else [0, FAILED_CHECKS]):
            raise ValueError(f"`{command}` ended with status {done.returncode}\n{done.stderr}")
        return done.stdout

    def follow_json(self, code: str) -> str:
        if code.startswith("{"):
            self.whole = json.loads(code)
        file = self.whole | json.loads(code if code.startswith("{") else "{" + code + "}")
        is_study = "truth" in file
        if not self.in_full:
            file["sampler"] = file.get("sampler", {}) | {"chains": 2, "draws": 200, "threads": 1}
            if is_study:
                file["replicates"] = 2
        (self.folder / ("study.json" if is_study else "analysis.json")).write_text(json.dumps(file), "utf-8")

        if is_study:
            return self.run("lindley study study.json")
        if "formula" not in file:
            return self.run("lindley data analysis.json --columns")
        summary = self.run("lindley fit analysis.json --out model.fit --cache")
        return summary + (self.run("lindley answer model.fit") if "questions" in file else "")

    def follow(self, language: str, code: str) -> str:
        if language == "json":
            return self.follow_json(code)
        return "".join(self.run(line) for line in code.splitlines() if line.startswith("lindley "))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument(
        "--full", action="store_true", help="keep each file's own settings, and print results"
    )
    arguments = parser.parse_args()

    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        practice = Path(scratch, "practice")
        practice_data.main(practice)
        for number, page in enumerate(arguments.pages):
            reader = Reader(
                shutil.copytree(practice, Path(scratch, str(number))), arguments.program, arguments.full
            )
            text = page.read_text("utf-8")
            for block in BLOCK.finditer(text):
                place = f"{page}:{len(text[: block.start(2)].splitlines())}"
                try:
                    output = reader.follow(block[1], block[2])
                except ValueError as error:
                    failures.append(f"{place}: {error}")
                else:
                    if arguments.full:
                        print(f"==> {place}\n{output}")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
