"""Opens a report in headless Chromium. The argument is the lindley program."""

import csv
import json
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import Browser, find_chromium

SKIPPED = 77
LEVELS = ["<script>", '"><img src=x.png>', "条件が非常に長い名前の水準" * 3, "unbroken_" * 12]
TITLE = "</title><script>document.title = 1</script>"


def write_report(folder: Path) -> Path:
    rng = random.Random(1)
    with (folder / "trials.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["subject", "condition", "rt"])
        for subject in ["<b>1", "مشارك", "участник_" * 8, "s4", "s5", "s6"]:
            speed = rng.gauss(6, 0.2)
            table.writerows([subject, level, rng.lognormvariate(speed, 0.2)] for level in LEVELS * 8)
    analysis = {
        "title": TITLE,
        "data": "trials.csv",
        "family": "lognormal",
        "formula": "rt ~ condition + (1 | subject)",
        "questions": [{"ask": "means", "by": "condition"}],
    }
    (folder / "analysis.json").write_text(json.dumps(analysis), "utf-8")
    subprocess.run([sys.argv[1], "report", "analysis.json", "--out", "report.html"], cwd=folder, check=True)
    return folder / "report.html"


class InBrowser(unittest.TestCase):
    folder: Path
    report: Path
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.report = write_report(cls.folder)
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def faults(self, page: Path, width: int) -> list[str]:
        self.browser.open(page, width)
        found = []
        if self.browser.value("document.documentElement.scrollWidth > document.documentElement.clientWidth"):
            found.append("sideways scroll")
        requests = [event["request"]["url"] for event in self.browser.told("Network.requestWillBeSent")]
        if requests != [page.as_uri()]:
            found.append("request")
        if self.browser.told("Runtime.exceptionThrown") or self.browser.told("Log.entryAdded"):
            found.append("error")
        return found

    def test_it_has_no_error_request_or_sideways_scroll(self) -> None:
        for width in (320, 390, 700, 1280):
            with self.subTest(width=width):
                self.assertEqual(self.faults(self.report, width), [])

    def test_each_of_those_faults_would_be_seen(self) -> None:
        page = self.folder / "faulty.html"
        page.write_text('<!DOCTYPE html><img src="absent.png"><p style="width:2000px">x<script>f()</script>')
        self.assertEqual(self.faults(page, 390), ["sideways scroll", "request", "error"])

    def test_labels_are_plain_text(self) -> None:
        self.browser.open(self.report, 1280)
        self.assertEqual(self.browser.value("document.querySelectorAll('script, img, td b').length"), 0)
        self.assertEqual(self.browser.value("document.title"), TITLE)
        for place in ("td", "svg text"):
            texts = f"[...document.querySelectorAll('{place}')].map(e => e.textContent)"
            self.assertTrue(self.browser.value(f"{texts}.includes('<script>')"), place)

    def test_each_figure_is_shown_once_and_near_its_own_size(self) -> None:
        for width in (390, 1280):
            self.browser.open(self.report, width)
            shown = (
                "[...document.querySelectorAll('svg')]"
                ".filter(e => e.getBoundingClientRect().width > 0.9 * e.getAttribute('width')).length"
            )
            figures = "document.querySelectorAll('.picture').length"
            self.assertTrue(self.browser.value(f"{figures} > 10 && {shown} == {figures}"), width)


if __name__ == "__main__":
    if not find_chromium():
        print("Skipped: there is no chromium on the PATH.")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1])
