"""The file of results: a line of JSON for each case and sampler, of which the last counts."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Result:
    # Worst ESS per CPU second, scaled to chains of the default length. None if there is no sound figure.
    bulk_rate: float | None = None
    tail_rate: float | None = None
    # CPU seconds to a usable answer: lindley's ESS of 400, or a point estimate.
    answer_seconds: float | None = None
    peak_mb: float | None = None

    # What was run, and what it gave.
    chains: int = 0
    warmup: int = 0
    draws: int = 0
    cpu_seconds: float = 0
    bulk_ess: float = 0
    divergences: int = 0
    means: dict[str, float] = field(default_factory=dict)
    # Why there is no figure.
    note: str = ""


Results = dict[tuple[str, str], Result]


def read(path: Path) -> Results:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []
    return {(row["case"], row["sampler"]): Result(**row["result"]) for row in rows}


def append(path: Path, case: str, sampler: str, result: Result) -> None:
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps({"case": case, "sampler": sampler, "result": asdict(result)}), file=file)


def recorded_rates(case: Path) -> dict[str, float]:
    """The peers' figures from another machine, if the folder beside the cases has them."""
    path = case.parent.parent / "references" / case.name
    rates = json.loads(path.read_text("utf-8")).get("peer_ess_per_cpu_s", {}) if path.exists() else {}
    return {peer.lower(): rate for peer, rate in rates.items()}
