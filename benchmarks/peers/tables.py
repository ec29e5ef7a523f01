"""Lays results out as Markdown."""

from __future__ import annotations

import statistics
from dataclasses import dataclass
from pathlib import Path

from peers.measure import DRAWS, WARMUP
from peers.results import Result, Results, recorded_rates

NAMES = {"brms": "brms", "numpyro": "NumPyro", "marginal": "Stan by hand"}
GENERAL = ["brms", "numpyro"]


@dataclass(frozen=True)
class Case:
    name: str
    results: Results
    recorded: dict[str, float]

    def __getitem__(self, sampler: str) -> Result:
        return self.results.get((self.name, sampler), Result())

    def rate(self, peer: str) -> float | None:
        """This machine's figure, or failing that the recorded one."""
        return self[peer].bulk_rate or self.recorded.get(peer)

    def mark(self, peer: str | None) -> str:
        return "†" if peer and not self[peer].bulk_rate and peer in self.recorded else ""

    def faster_peer(self) -> str | None:
        rates = [(rate, peer) for peer in GENERAL if (rate := self.rate(peer))]
        return max(rates)[1] if rates else None

    def faster_rate(self) -> float | None:
        peer = self.faster_peer()
        return self.rate(peer) if peer else None

    def lead(self, rate: float | None) -> float | None:
        return ratio(self["lindley"].bulk_rate, rate)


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
    rows = [
        [
            f"`{case.name}`",
            figure(case["lindley"].bulk_rate),
            figure(case["lindley-generic"].bulk_rate),
            *(figure(case.rate(peer), case.mark(peer)) for peer in GENERAL),
            figure(case.lead(case.faster_rate()), "×" + case.mark(case.faster_peer())),
            figure(case["marginal"].bulk_rate),
            figure(case.lead(case["marginal"].bulk_rate), "×"),
        ]
        for case in cases
    ]
    header = ["Case", "lindley", "Not native", "brms", "NumPyro", "Lead", NAMES["marginal"], "Lead"]
    text = table("Bulk ESS per CPU second", header, rows)
    if "†" in text:
        text += "\n† Recorded on another machine, for want of a sound figure from this one.\n"
    return text


def leads(cases: list[Case]) -> str:
    def timed(case: Case) -> float:
        return max(case[peer].bulk_rate or 0 for peer in GENERAL)

    faster = "the faster of brms and NumPyro"
    generic = {c.name: ratio(c["lindley-generic"].bulk_rate, c.faster_rate()) for c in cases}
    reduced = {c.name: c.lead(c.recorded.get("hand-reduced numpyro")) for c in cases}
    return (
        overall(f"Lead over {faster}", {c.name: c.lead(c.faster_rate()) for c in cases})
        + overall("With only this machine's figures", {c.name: c.lead(timed(c)) for c in cases})
        + overall(
            "With only the recorded figures",
            {c.name: c.lead(max(c.recorded.get(peer, 0) for peer in GENERAL)) for c in cases},
        )
        + overall(f"Without `-march=native`, over {faster}", generic)
        + overall("Over Stan by hand", {c.name: c.lead(c["marginal"].bulk_rate) for c in cases})
        + overall("Over NumPyro reduced by hand, as recorded", reduced)
    )


def beside_lme4(cases: list[Case]) -> str:
    rows = []
    for case in cases:
        ours, theirs = case["lindley-400"], case["lme4"]
        if theirs.answer_seconds is not None:
            seconds = [figure(ours.answer_seconds), figure(theirs.answer_seconds)]
            lead = figure(ratio(theirs.answer_seconds, ours.answer_seconds), "×")
            rows.append([f"`{case.name}`", *seconds, lead, figure(ours.peak_mb), figure(theirs.peak_mb)])
    header = ["Case", "lindley to ESS 400", "lme4's point estimate", "Lead", "lindley, MB", "R, MB"]
    return table("CPU seconds to an answer", header, rows)


def own_runs(cases: list[Case]) -> str:
    rows = [
        [f"`{case.name}`", *map(figure, (run.cpu_seconds, run.bulk_ess, run.tail_rate, run.peak_mb))]
        + [str(run.divergences)]
        for case in cases
        if (run := case["lindley"]).chains
    ]
    return table("lindley's runs", ["Case", "CPU s", "Bulk ESS", "Tail ESS/s", "MB", "Divergences"], rows)


def peer_run(case: Case, peer: str) -> list[str]:
    run, recorded = case[peer], case.recorded.get(peer)
    cells = [f"`{case.name}`", NAMES[peer]]
    if not run.chains:
        return [*cells, run.note or "not run", *[""] * 6, figure(recorded), ""]
    scaled = ", scaled" if (run.warmup, run.draws) != (WARMUP, DRAWS) else ""
    lengths = f"{run.chains} × ({run.warmup:,} + {run.draws:,})" + (f": {run.note}" if run.note else scaled)
    sound = run.bulk_rate is not None
    figures = (run.cpu_seconds, run.bulk_ess if sound else None, run.bulk_rate, run.tail_rate, run.peak_mb)
    against = [figure(recorded), figure(ratio(run.bulk_rate, recorded), "×")]
    return [*cells, lengths, *map(figure, figures), str(run.divergences) if sound else "", *against]


def peer_runs(cases: list[Case]) -> str:
    rows = [peer_run(c, peer) for c in cases for peer in NAMES if c[peer].chains or peer in c.recorded]
    header = ["Case", "Peer", "Chains", "CPU s", "Bulk ESS", "Bulk ESS/s", "Tail ESS/s", "MB", "Divergences"]
    return table("The peers' runs", [*header, "Recorded", "Here / recorded"], rows)


def tables(paths: list[Path], results: Results) -> str:
    cases = [Case(path.stem, results, recorded_rates(path)) for path in paths]
    parts = (part(cases) for part in (speeds, leads, beside_lme4, own_runs, peer_runs))
    return "\n".join(filter(None, parts))
