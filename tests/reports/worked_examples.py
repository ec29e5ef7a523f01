"""Runs the worked examples on small simulated studies. The arguments are the program and their folder."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2] / "examples"


class WorkedExamples(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def output(self, program: Path, *arguments: str, status: int = 0) -> str:
        done = subprocess.run(
            [program, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def example(self, name: str, *arguments: str, status: int = 0) -> str:
        return self.output(Path(sys.argv[2]) / name, *arguments, status=status)

    def report(self, name: str) -> str:
        page = (self.folder / name).read_text("utf-8")
        self.assertEqual(re.findall("Not shown.*|Do not trust this fit", page), [])
        return page

    def check_analysis_file(self, example: str, file: str, report: str) -> None:
        """On the saved data, it must be the program's own model: the same rows, formulas and priors."""
        shutil.copy(SOURCES / example / file, self.folder)
        self.output(Path(sys.argv[1]), "report", file, "--out", "from_file.html")
        pages = [self.report("from_file.html"), self.report(report)]
        for sentence in ("We analysed .*", "The priors were .*"):
            first, second = (re.findall(sentence, page) for page in pages)
            self.assertEqual(len(first), 1)
            self.assertEqual(first, second)

    def test_digits_finds_the_simulated_model(self) -> None:
        self.assertIn("simulated", self.example("digits", "--participants", "8", "--save", "."))
        self.example("digits", "ld5.all")
        page = self.report("digits.html")
        self.assertRegex(page, "Of 7 log-normal models with equal prior odds, &quot;digit, no differences")
        self.assertRegex(page, r"best log-normal model against the best normal one was \d")
        self.check_analysis_file("digits", "analysis.json", "digits.html")

    def test_reading_finds_the_simulated_effect_and_ends_with_its_report(self) -> None:
        printed = self.example("reading")
        self.assertIn("is simulated", printed.splitlines()[0])
        self.assertTrue(printed.endswith(f"{self.folder.resolve() / 'reading.html'}\n"))
        page = self.report("reading.html")
        self.assertIn("(simulated data)", page)
        self.assertIn("highest expected utility was &quot;claim_meaningful", page)
        self.example("reading", "--save", ".")
        self.check_analysis_file("reading", "analysis.json", "reading.html")

    def test_heart_rate_finds_the_cardiac_bias_and_the_insight(self) -> None:
        self.example("heart_rate", "--participants", "16", "--save", ".")
        self.example("heart_rate", "choices.csv", "ratings.csv")
        self.assertRegex(
            self.report("heart_rate.html"), r"he threshold was [\d.]+ ΔBPM higher for Modality Extero"
        )
        self.assertRegex(self.report("heart_rate-confidence.html"), r"after a wrong one was [\d.]+ \[\d")
        self.check_analysis_file("heart_rate", "analysis.json", "heart_rate.html")
        self.check_analysis_file("heart_rate", "confidence.json", "heart_rate-confidence.html")

    def test_retest_goes_from_raw_files_to_the_simulated_reliabilities(self) -> None:
        self.example("retest", ".")
        self.assertIn("exists", self.example("retest", ".", status=1))
        shutil.copy(SOURCES / "retest" / "analysis.json", self.folder)
        program = Path(sys.argv[1])
        fit = json.loads(self.output(program, "fit", "analysis.json", "--out", "retest.fit", "--json"))
        rows = {row["name"]: row for row in fit["groups"]}
        for task, truth in (("stroop", 0.8), ("flanker", 0.5)):
            row = rows[f"cor_participant__{task}1__{task}2"]
            self.assertLess(abs(row["estimate"] - truth), 3 * row["sd"])
        self.output(program, "report", "retest.fit", "--out", "retest.html")
        page = self.report("retest.html")
        for text in ("From 188 files", "1 of 47 levels of participant", "3 of 46 levels of participant"):
            self.assertIn(text, page)
        self.assertNotIn("p22", page)

    def report_of_simulation(self, example: str) -> str:
        self.example(example, ".")
        self.assertIn("exists", self.example(example, ".", status=1))
        shutil.copy(SOURCES / example / "analysis.json", self.folder)
        self.output(Path(sys.argv[1]), "report", "analysis.json", "--out", "report.html")
        return self.report("report.html")

    def check_recovers(self, page: str, words: str, truth: float) -> None:
        """The truth must lie within 3.5 SDs of the estimate, by the 95% interval that follows the words."""
        number = r"(−?[\d.]+)%?"
        found = re.search(rf"{words} {number}[^[]*\[{number}, {number}\]", page)
        assert found, words
        estimate, lower, upper = (float(text.replace("−", "-")) for text in found.groups())
        self.assertLess(abs(estimate - truth), 3.5 * (upper - lower) / 3.92)

    def test_meta_analysis_finds_the_smaller_preregistered_effect(self) -> None:
        page = self.report_of_simulation("meta_analysis")
        self.assertIn("Forest plot of d", page)
        self.check_recovers(page, "The expected d was", 0.3)
        self.assertIn("higher for design conventional", page)

    def test_signal_detection_finds_the_unequal_variances(self) -> None:
        page = self.report_of_simulation("signal_detection")
        self.check_recovers(page, "spread was", 1.3)
        self.check_recovers(page, "da was", 1.5 * (2 / (1 + 1.3**2)) ** 0.5)

    def test_diffusion_tells_drift_from_caution(self) -> None:
        page = self.report_of_simulation("diffusion")
        self.check_recovers(page, "The drift rate was", 1.2)
        self.check_recovers(page, r"The boundary separation \(bs\) was", 60)

    def test_learning_finds_two_rates(self) -> None:
        page = self.report_of_simulation("learning")
        self.check_recovers(page, " rewarded was", 0.5)
        self.check_recovers(page, "unrewarded was", 0.154)
        self.assertIn("most probable model was two rates", page)

    def test_data_are_never_replaced(self) -> None:
        self.example("reading", "--save", ".")
        self.assertIn("exists", self.example("reading", "--save", ".", status=1))
        self.assertIn(
            "would replace", self.example("reading", "reading.csv", "--out", "reading.csv", status=1)
        )


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
