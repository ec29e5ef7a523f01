"""Builds of the program for several systems read each other's files, and each keeps its promises.

Usage: programs.py NAME=COMMAND...    such as: linux=./lindley "windows=wine lindley.exe"
"""

import itertools
import json
import math
import os
import random
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

PROGRAMS: dict[str, list[str]] = {}

# No code page of Windows holds all these letters.
DATA = "Größe 語"
MODELS = {
    "collapsed": {"family": "lognormal", "formula": "rt ~ Stärke + (1 + Stärke | id)"},
    "crossed": {"family": "bernoulli", "formula": "hit ~ Stärke + x + (1 | id) + (1 | item)"},
    "smooth": {"family": "normal", "formula": "rt ~ Stärke + s(x) + (1 | id)"},
    "ordinal": {"family": "cumulative", "formula": "rating ~ Stärke + poly(x, 2)"},
}
STUDY = {
    "family": "normal",
    "formula": "y ~ c + (1 | subject)",
    "design": {"participants": [8], "trials": 4, "within": {"c": ["A", "B"]}},
    "truth": {"values": {"Intercept": 0, "cB": 1, "sd_subject__Intercept": 1, "sigma": 1}},
    "questions": [{"ask": "power", "of": "cB"}],
    "replicates": 6,
}


def write_trials(folder: Path) -> None:
    rng = random.Random(1)
    folder.mkdir()
    for person in range(8):
        own = rng.gauss(0, 0.5)
        lines = ["Stärke,item,x,rt,hit,rating"]
        for item, (effect, level) in itertools.product(range(10), enumerate(["Ärger", "ελλάδα"])):
            x = rng.uniform(-1, 1)
            mean = own + 0.5 * effect + math.sin(2 * x)
            rt = math.exp(6 + 0.1 * rng.gauss(mean, 1))
            rating = min(max(round(rng.gauss(2 + mean, 1)), 1), 4)
            lines.append(f"{level},i{item},{x},{rt},{int(rng.gauss(mean, 1) > 0)},{rating}")
        (folder / f"Ю{person}.csv").write_text("\n".join(lines) + "\n", "utf-8")


class Programs(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="lindley-tëst-語-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        write_trials(self.folder / DATA)
        for name, model in MODELS.items():
            analysis = {"data": f"{DATA}/*.csv", "sampler": {"chains": 2, "draws": 500}, **model}
            (self.folder / f"{name}.json").write_text(json.dumps(analysis), "utf-8")
        (self.folder / "study.json").write_text(json.dumps(STUDY), "utf-8")

    def start(self, system: str, arguments: str) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            PROGRAMS[system] + shlex.split(arguments),
            cwd=self.folder,
            env=os.environ | {"LINDLEY_PROGRESS": "lines"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def output(self, system: str, arguments: str) -> str:
        """Status 3 is that of a fit which fails its checks, as a short one may."""
        process = self.start(system, arguments)
        out, err = process.communicate()
        self.assertIn(process.returncode, (0, 3), f"{system}: {arguments}: {err.decode()}")
        return out.decode()

    def refusal(self, system: str, arguments: str, status: int) -> str:
        process = self.start(system, arguments)
        err = process.communicate()[1].decode()
        self.assertEqual(process.returncode, status, f"{system}: {arguments}: {err}")
        return err

    def working(self, system: str, arguments: str) -> "subprocess.Popen[bytes]":
        process = self.start(system, arguments)
        assert process.stderr is not None
        self.assertTrue(any(line.startswith(b"progress:") for line in process.stderr))
        return process

    def names(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()}

    def test_a_fit_has_the_same_draws_and_answers_everywhere(self) -> None:
        for writer, model in itertools.product(PROGRAMS, MODELS):
            with self.subTest(writer=writer, model=model):
                self.output(writer, f"fit {model}.json --out Ä語.fit")
                draws = self.output(writer, "draws Ä語.fit --all")
                self.assertEqual(draws.count("\n"), 1001)
                means = json.loads(self.output(writer, "means Ä語.fit Stärke --json"))
                self.assertGreaterEqual(len(means), 2)
                for reader in (name for name in PROGRAMS if name != writer):
                    self.assertTrue(self.output(reader, "draws Ä語.fit --all") == draws, reader)
                    theirs = json.loads(self.output(reader, "means Ä語.fit Stärke --json"))
                    self.assertEqual([row["name"] for row in theirs], [row["name"] for row in means])
                    for (row, own), key in itertools.product(
                        zip(theirs, means), ("estimate", "lower", "upper")
                    ):
                        self.assertAlmostEqual(
                            row[key], own[key], delta=1e-9 * (1 + abs(own[key])), msg=reader
                        )

    def test_another_system_extends_a_fit_and_reports_it_without_its_folders(self) -> None:
        systems = list(PROGRAMS)
        for writer, reader in zip(systems, systems[1:] + systems[:1]):
            with self.subTest(writer=writer, reader=reader):
                self.output(writer, "fit collapsed.json --out a.fit")
                first_draw = self.output(writer, "draws a.fit").splitlines()[1]
                self.output(reader, "extend a.fit --draws 100")
                longer = self.output(writer, "draws a.fit").splitlines()
                self.assertEqual((len(longer), longer[1]), (1201, first_draw))
                self.output(reader, f"report a.fit --out 語.html --export Ю-{reader}")
                report = (self.folder / "語.html").read_text("utf-8")
                self.assertTrue("ελλάδα" in report and DATA not in report)

    def test_shards_of_a_study_merge_across_systems(self) -> None:
        for number, system in enumerate(PROGRAMS, 1):
            self.output(system, f"study study.json --shard {number}/{len(PROGRAMS)} --out Ю{system}")
        shards = " ".join(f"Ю{system}" for system in PROGRAMS)
        for system in PROGRAMS:
            self.assertNotIn("lack", self.refusal(system, f"study study.json --merge {shards}", 0))

    def test_no_other_file_is_replaced(self) -> None:
        (self.folder / "Ü.txt").write_text("notes")
        before = self.names()
        for system in PROGRAMS:
            self.assertIn("Ü.txt exists", self.refusal(system, "fit collapsed.json --out Ü.txt", 2))
            self.refusal(system, f"fit collapsed.json --force --out '{DATA}/Ю0.csv'", 2)
            self.assertIn("next time", self.refusal(system, f"data collapsed.json --out '{DATA}/new.csv'", 2))
            self.refusal(system, "fit collapsed.json --out missing/a.fit", 4)
            self.assertIn(
                "fewer draws", self.refusal(system, "fit collapsed.json --draws 100000000 --chains 999", 2)
            )
            self.assertIn("ελλάδα", self.output(system, "data collapsed.json --out /dev/stdout"))
            self.assertEqual(((self.folder / "Ü.txt").read_text(), self.names()), ("notes", before))

    def test_one_run_changes_a_file_at_a_time_and_a_stopped_one_loses_nothing(self) -> None:
        for system, stop in itertools.product(PROGRAMS, (signal.SIGINT, signal.SIGKILL)):
            with self.subTest(system=system, stop=stop):
                self.output(system, "fit collapsed.json --out a.fit")
                saved, before = (self.folder / "a.fit").read_bytes(), self.names()
                first = self.working(system, "extend a.fit --draws 300000 --threads 1")
                self.assertIn("another run", self.refusal(system, "extend a.fit --draws 5", 4))
                first.send_signal(stop)
                self.assertNotIn(first.wait(), range(5))
                self.assertTrue((self.folder / "a.fit").read_bytes() == saved)
                self.output(system, "extend a.fit --draws 5")
                self.assertEqual(self.names(), before)

    def test_a_killed_study_goes_on_to_the_same_results(self) -> None:
        for system in PROGRAMS:
            with self.subTest(system=system):
                (self.folder / "study.json").write_text(json.dumps(STUDY | {"replicates": 100000}), "utf-8")
                results = self.folder / system
                first = self.start(system, f"study study.json --threads 1 --out {system}")
                while first.poll() is None and not (
                    results.exists() and results.read_bytes().count(b"\n") > 3
                ):
                    time.sleep(0.01)
                self.assertIn("another run", self.refusal(system, f"study study.json --out {system}", 4))
                first.kill()
                first.wait()
                replicates = results.read_bytes().count(b"\n") + 3
                (self.folder / "study.json").write_text(
                    json.dumps(STUDY | {"replicates": replicates}), "utf-8"
                )
                resumed = self.output(system, f"study study.json --json --out {system}")
                self.assertEqual(resumed, self.output(system, "study study.json --json"))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for argument in sys.argv[1:]:
        system, command = argument.split("=", 1)
        PROGRAMS[system] = shlex.split(command)
    unittest.main(argv=sys.argv[:1], verbosity=2)
