"""Lays results out as Markdown."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from pathlib import Path

from peers.measure import LEAST_DRAWS
from peers.results import Result, Results, recorded_rates

NAMES = {"numpyro": "NumPyro", "marginal": "Stan by hand"}
GENERAL = ["brms", "numpyro", "MCMCglmm", "rstanarm"]
POINT_ESTIMATORS = ["lme4", "glmmTMB"]
# The builds of the program, and their -march. The first is the one that leads are given for.
BUILDS = {"AVX2": "x86-64-v3", "AVX-512": "x86-64-v4", "128-bit": "x86-64"}
# ESS per CPU second of a peer that needs 10 seconds for an ESS of 400.
SLOW = 40


@dataclass(frozen=True)
class Case:
    name: str
    results: Results
    recorded: dict[str, float]

    def __getitem__(self, sampler: str) -> Result:
        return self.results.get((self.name, sampler), Result())

    def rate(self, peer: str) -> float | None:
        """This machine's figure, or failing that the recorded one."""
        return self[peer].bulk_rate or self.recorded.get(peer.lower())

    def mark(self, peer: str | None) -> str:
        return "†" if peer and not self[peer].bulk_rate and peer.lower() in self.recorded else ""

    def fastest_peer(self) -> str | None:
        rates = [(rate, peer) for peer in GENERAL if (rate := self.rate(peer))]
        return max(rates)[1] if rates else None

    def fastest_rate(self) -> float | None:
        peer = self.fastest_peer()
        return self.rate(peer) if peer else None

    def lead(self, build: str = "AVX2") -> float | None:
        return ratio(self[build].bulk_rate, self.fastest_rate())


def ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above and below else None


def figure(value: float | None, unit: str = "") -> str:
    """Two digits, which is all that a timing holds."""
    return "" if value is None else f"{float(f'{value:.2g}'):,.10g}{unit}"


def table(title: str, header: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]]
    return "\n".join([f"### {title}", "", *lines, ""]) if rows else ""


def overall(label: str, ratios: dict[str, float | None]) -> str:
    known = {name: value for name, value in ratios.items() if value}
    if not known:
        return ""
    least = min(known, key=known.__getitem__)
    if len(known) == 1:
        return f"- {label}: {figure(known[least], '×')} (`{least}`).\n"
    mean = figure(statistics.geometric_mean(known.values()), "×")
    least_text = f"least {figure(known[least], '×')} (`{least}`)"
    return f"- {label}: geometric mean {mean} over {len(known)} cases, {least_text}.\n"


def speeds(cases: list[Case]) -> str:
    builds = [build for build in BUILDS if any(case[build].chains for case in cases)]
    peers = [peer for peer in GENERAL if any(case.rate(peer) for case in cases)]
    rows = [
        [
            f"`{case.name}`" + (f" ({case['AVX2'].note})" if case["AVX2"].note else ""),
            figure(case["AVX2"].cpu_seconds or None),
            *(figure(case[build].bulk_rate) for build in builds),
            *(figure(case.rate(peer), case.mark(peer)) for peer in peers),
            figure(case.lead(), "×" + case.mark(case.fastest_peer())),
        ]
        for case in cases
    ]
    header = ["Case", "A fit, CPU s", *builds, *(NAMES.get(peer, peer) for peer in peers), "Lead on AVX2"]
    text = table("Bulk ESS per CPU second", header, rows)
    if "†" in text:
        text += "\n† Recorded on another machine, for want of a sound figure from this one.\n"
    return text


def leads(cases: list[Case]) -> str:
    timed = [case for case in cases if not case.mark(case.fastest_peer())]
    slow = [case for case in cases if (case.fastest_rate() or SLOW) < SLOW]
    by_hand = {case.name: ratio(case["AVX2"].bulk_rate, case["marginal"].bulk_rate) for case in cases}
    parts = [
        overall(f"{build} over the fastest peer", {c.name: c.lead(build) for c in cases}) for build in BUILDS
    ]
    if len(timed) < len(cases):
        parts.append(overall("AVX2, where that peer was timed here", {c.name: c.lead() for c in timed}))
    parts.append(
        overall("AVX2, where it needs over 10 s for an ESS of 400", {c.name: c.lead() for c in slow})
    )
    return "".join(parts) + overall("AVX2 over Stan by hand", by_hand)


def beside_point_estimates(cases: list[Case]) -> str:
    rows = []
    for case in cases:
        ours, theirs = case["ESS-400"].answer_seconds, [case[package] for package in POINT_ESTIMATORS]
        if seconds := [run.answer_seconds for run in theirs if run.answer_seconds]:
            cells = [figure(run.answer_seconds) or run.note for run in theirs]
            rows.append([f"`{case.name}`", figure(ours), *cells, figure(ratio(min(seconds), ours), "×")])
    header = ["Case", "lindley to ESS 400", *POINT_ESTIMATORS, "Lead"]
    return table("CPU seconds to a posterior, and to a point estimate", header, rows)


def peer_run(case: Case, peer: str) -> list[str]:
    run = case[peer]
    lengths = f"{run.chains} × ({run.warmup:,} + {run.draws:,})" + (f": {run.note}" if run.note else "")
    ess = run.bulk_ess if run.draws >= LEAST_DRAWS else None
    return [
        f"`{case.name}`",
        NAMES.get(peer, peer),
        lengths,
        *map(figure, (run.cpu_seconds, ess, run.peak_mb)),
    ]


def peer_runs(cases: list[Case]) -> str:
    rows = [peer_run(c, peer) for c in cases for peer in [*GENERAL, "marginal"] if c[peer].chains]
    return table("The peers' runs", ["Case", "Peer", "Chains", "CPU s", "Bulk ESS", "MB"], rows)


def tables(paths: list[Path], results: Results, with_runs: bool) -> str:
    cases = [Case(path.stem, results, recorded_rates(path)) for path in paths]
    parts = [speeds, leads, beside_point_estimates] + [peer_runs] * with_runs
    return "\n".join(filter(None, (part(cases) for part in parts)))
