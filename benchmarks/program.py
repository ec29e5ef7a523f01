#!/usr/bin/env python3
"""Times each command of the program on the simulated trials on which `scaling` times the library."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from peers.measure import FAILED_ITS_CHECKS, children_seconds

SCALING = Path(__file__).resolve().parent.parent / "build/release/benchmarks/scaling"
TERMS = " ~ cond + x + (cond | id)"
SIZES = ["50x5", "30000x200", "300000x2000", "3000000x20000"]
# The first two write the fits that the others read.
COMMANDS = [
    "fit lognormal.json --out lognormal.fit",
    "fit bernoulli.json --out bernoulli.fit",
    "describe lognormal.json --by cond",
    "summary lognormal.fit",
    "draws lognormal.fit --all",
    "extend lognormal.fit --draws 100 --out longer.fit",
    "hypothesis lognormal.fit condB>0",
    "rope lognormal.fit condB --low -0.05 --high 0.05",
    "means lognormal.fit cond --pairs",
    "averages bernoulli.fit --comparison cond",
    "effects lognormal.fit --shrinkage",
    "predict lognormal.fit --format csv",
    "check lognormal.fit mean --by cond",
    "evidence lognormal.fit",
    "evidence bernoulli.fit",
    "evidence lognormal.fit --test condB",
    "loo lognormal.fit",
    "loo lognormal.fit --group id",
    "sensitivity lognormal.fit",
    "report lognormal.fit --out report.html",
    "study study.json",
]


def write_inputs(folder: Path, draws: int) -> None:
    shared: dict[str, object] = {
        "priors": [{"prior": "normal(0, 1)", "class": "b"}],
        "sampler": {"chains": 1, "warmup": 60, "draws": draws},
    }
    lognormal: dict[str, object] = {"family": "lognormal", "formula": "rt" + TERMS, **shared}
    files: dict[str, dict[str, object]] = {
        "lognormal": {"data": "trials.csv", **lognormal},
        "bernoulli": {"data": "trials.csv", "family": "bernoulli", "formula": "hit" + TERMS, **shared},
        "study": {
            "data": "trials.csv",
            "truth": {"pilot": "lognormal.fit"},
            "questions": [{"ask": "power", "of": "condB"}],
            "replicates": 5,
            **lognormal,
        },
    }
    for name, contents in files.items():
        (folder / f"{name}.json").write_text(json.dumps(contents), "utf-8")


def seconds_of(program: Path, command: str, folder: Path) -> float:
    before = children_seconds()
    result = subprocess.run(
        [program, *command.split()],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=False,
    )
    if result.returncode not in (0, FAILED_ITS_CHECKS):
        sys.exit(f"{command}: {result.stderr.decode()}")
    return children_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the lindley program")
    parser.add_argument("sizes", nargs="*", default=SIZES, help="each as ROWSxGROUPS")
    parser.add_argument("--draws", type=int, default=100, help="of the one chain (default: 100)")
    parser.add_argument("--scaling", type=Path, default=SCALING, help="the benchmark that writes the trials")
    arguments = parser.parse_args()

    columns = []
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            trials = Path(folder, "trials.csv")
            subprocess.run([arguments.scaling, "--write", trials, *size.split("x")], check=True)
            write_inputs(Path(folder), arguments.draws)
            columns.append([seconds_of(arguments.program.resolve(), each, Path(folder)) for each in COMMANDS])
    print("| CPU seconds | " + " | ".join(arguments.sizes) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for command, row in zip(COMMANDS, zip(*columns)):
        print(f"| `{command}` | " + " | ".join(f"{seconds:.2g}" for seconds in row) + " |")


if __name__ == "__main__":
    main()
