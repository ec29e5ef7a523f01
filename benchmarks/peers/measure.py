"""Times lindley and its peers. Each runs as a child process, whose CPU time and memory the kernel counts."""

from __future__ import annotations

import hashlib
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from peers.results import Result, recorded_rates

HERE = Path(__file__).resolve().parent

# The peers' defaults, to which shorter chains are scaled.
CHAINS, WARMUP, DRAWS = 4, 1000, 1000
# With less, an estimate of the ESS is mostly noise.
LEAST_DRAWS, LEAST_ESS = 300, 50

SEEDS = 5
SECONDS_FOR_SEEDS = 4
# The statuses of a script whose peer doesn't apply, and of the program.
SKIPPED = FAILED_ITS_CHECKS = 3

# The flags of conda's compilers would replace -O3 with -O2, and tune for an old processor.
STAN_FLAGS = [
    "CXXFLAGS=-march=native",
    "CPPFLAGS=-DNDEBUG",
    "STANCFLAGS=--O1",
    "STAN_NO_RANGE_CHECKS=true",
    "PRECOMPILED_HEADERS=true",
]


class NotApplicable(Exception):
    """The peer can't fit the case."""


@dataclass(frozen=True)
class Process:
    output: str
    cpu_seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Chain:
    warmup_seconds: float
    sampling_seconds: float
    draws: int
    peak_mb: float


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_so_far(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_mb_so_far(pid: int) -> float:
    found = re.search(rb"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_bytes())
    return int(found[1]) / 1024 if found else 0


def keep_draws(path: Path, count: int) -> None:
    """Cuts a chain's file down to the draws that were timed."""
    rows = [row for row in path.read_text("utf-8").splitlines(keepends=True) if not row.startswith("#")]
    path.write_text("".join(rows[: 1 + count]), "utf-8")


@dataclass(frozen=True)
class Bench:
    environment: dict[str, str]
    work: Path
    cap: float
    warmup: int

    def run(self, *command: object) -> Process:
        # A child of this process would count Python's memory as its own; one of GNU time doesn't.
        with tempfile.NamedTemporaryFile("r") as memory:
            words = ["time", "--quiet", "--format=%M", f"--output={memory.name}", *map(str, command)]
            before = children_seconds()
            done = subprocess.run(words, env=self.environment, capture_output=True, text=True)
            seconds = children_seconds() - before
            if done.returncode == SKIPPED and command[0] == "Rscript":
                raise NotApplicable(done.stdout.strip())
            if done.returncode not in (0, FAILED_ITS_CHECKS):
                raise RuntimeError(f"{' '.join(words[4:])}: status {done.returncode}\n{done.stderr[-2000:]}")
            return Process(done.stdout, seconds, int(memory.read()) / 1024)

    def script(self, name: str, *arguments: object) -> Process:
        return self.run("Rscript", HERE / name, *arguments)

    def folder(self, *names: str) -> Path:
        folder = self.work.joinpath(*names)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def ess(self, *runs: Path) -> list[dict[str, Any]]:
        return list(json.loads(self.script("ess.R", *runs).output))

    def point_estimate(self, package: str, case: Path) -> Result:
        process = self.script("point_estimate.R", package, case, self.cap)
        return Result(answer_seconds=float(process.output), peak_mb=process.peak_mb)

    def mcmcglmm(self, case: Path) -> Result:
        """One chain, since it has no warm-up to tune in and a shorter one is as efficient."""
        folder = self.folder("MCMCglmm", case.stem)
        process = self.script("mcmcglmm.R", case, folder / "chain-1.csv", self.cap)
        warmup, draws, seconds = map(float, process.output.split()[-3:])
        run = Result(
            peak_mb=process.peak_mb, chains=1, warmup=int(warmup), draws=int(draws), cpu_seconds=seconds
        )
        return self.with_rates(run, folder, 1 / seconds)

    def lindley(self, program: Path, case: Path, *options: object) -> Result:
        """The median of as many seeds as fit in a few seconds."""
        with tempfile.TemporaryDirectory() as folder:
            fit = Path(folder, "model.fit")
            processes: list[Process] = []
            files = []
            for seed in range(1, SEEDS + 1):
                settings = ["--out", fit, "--seed", seed, "--threads", 1, "--json", *options]
                processes.append(self.run(program, "fit", case, *settings))
                files.append(Path(folder, f"{seed}.csv"))
                files[-1].write_text(self.run(program, "draws", fit).output, "utf-8")
                if sum(process.cpu_seconds for process in processes) > SECONDS_FOR_SEEDS:
                    break
            measures = self.ess(*files)
        summaries = [json.loads(process.output) for process in processes]
        pairs = list(zip(processes, measures))
        return Result(
            bulk_rate=statistics.median(ess["bulk"] / process.cpu_seconds for process, ess in pairs),
            tail_rate=statistics.median(ess["tail"] / process.cpu_seconds for process, ess in pairs),
            peak_mb=max(process.peak_mb for process in processes),
            chains=summaries[0]["chains"],
            warmup=summaries[0]["warmup"],
            draws=summaries[0]["draws"],
            cpu_seconds=statistics.median(process.cpu_seconds for process in processes),
            bulk_ess=statistics.median(ess["bulk"] for ess in measures),
            divergences=sum(summary["divergences"] for summary in summaries),
            note="failed its checks" if any(each["checks"] != "passed" for each in summaries) else "",
            means=measures[0]["means"],
        )

    def lindley_to_400(self, program: Path, case: Path) -> Result:
        """A run of its own, since a share of a longer one would leave out most of the warm-up."""
        result = self.lindley(program, case, "--draws", 150, "--target-ess", 400)
        return replace(result, answer_seconds=result.cpu_seconds)

    def compile_stan(self, source: Path) -> Path:
        """Models with the same code share a program."""
        name = hashlib.sha256(source.read_bytes()).hexdigest()[:16]
        program = self.folder("stan") / f"model_{name}"
        if not program.exists():
            shutil.copy(source, program.with_suffix(".stan"))
            self.run("make", "-C", self.environment["CMDSTAN"], *STAN_FLAGS, program)
        return program

    def chain(self, command: list[object], output: Path) -> Chain:
        """Follows a chain's progress, from its first iteration to its last or to the cap."""
        words = list(map(str, command))
        pipe, log = subprocess.PIPE, output.with_suffix(".log")
        with log.open("w") as errors:
            child = subprocess.Popen(words, env=self.environment, stdout=pipe, stderr=errors, text=True)
        start, seconds, warmup_seconds, draws, peak_mb = None, 0.0, 0.0, 0, 0.0
        with child:
            for line in child.stdout or ():
                if not (progress := re.search(r"Iteration:\s*(\d+)", line)):
                    continue
                now = seconds_so_far(child.pid)
                start = now if start is None else start
                seconds = now - start
                peak_mb = max(peak_mb, peak_mb_so_far(child.pid))
                # The line comes before its iteration.
                draws = max(0, int(progress[1]) - 1 - self.warmup)
                if draws == 0:
                    warmup_seconds = seconds
                if seconds > self.cap:
                    child.kill()
                    break
        if child.returncode and seconds <= self.cap:
            raise RuntimeError(f"{words[0]}: status {child.returncode}; see {log}")
        keep_draws(output, draws)
        return Chain(warmup_seconds, seconds - warmup_seconds, draws, peak_mb)

    def peer(self, peer: str, case: Path) -> Result:
        """As many whole chains as fit in the cap, or else the start of one."""
        folder = self.folder(peer, case.stem)
        data = folder / "data.json"
        for stale in folder.glob("chain-*"):
            stale.unlink()
        # Allows for a machine twice as fast as the recorded one.
        if 2 * recorded_rates(case).get(peer.lower(), LEAST_ESS) * self.cap < LEAST_ESS:
            return Result(note=f"not run: an ESS of {LEAST_ESS} would take far more than {self.cap:g} s")
        self.script("prepare.R", peer, case, folder)

        # One draw more than is kept, so that a line of progress marks the end of the last.
        def command(seed: int, output: Path) -> list[object]:
            if peer == "numpyro":
                return ["python", HERE / "numpyro_chain.py", data, output, seed, self.warmup, DRAWS + 1]
            if peer == "rstanarm":
                return ["Rscript", HERE / "rstanarm_chain.R", case, output, seed, self.warmup, DRAWS + 1]
            program = self.compile_stan(folder / "model.stan" if peer == "brms" else HERE / "marginal.stan")
            lengths = f"sample num_warmup={self.warmup} num_samples={DRAWS + 1} random seed={seed}".split()
            lengths += [f"init={starts}" for starts in folder.glob("starts.json")]
            return [program, *lengths, "data", f"file={data}", "output", f"file={output}", "refresh=10"]

        chains: list[Chain] = []
        for seed in range(1, CHAINS + 1):
            output = folder / f"chain-{seed}.csv"
            chain = self.chain(command(seed, output), output)
            if chains and chain.draws < DRAWS:
                output.unlink()
                break
            chains.append(chain)
            spent = sum(chain.warmup_seconds + chain.sampling_seconds for chain in chains)
            if spent / seed * (seed + 1) > self.cap:
                break
        return self.scaled(chains, folder)

    def scaled(self, chains: list[Chain], folder: Path) -> Result:
        """What chains of the default length would give. Iterations that weren't run cost what a draw did."""
        draws = chains[0].draws
        warmup_seconds = sum(chain.warmup_seconds for chain in chains)
        sampling_seconds = sum(chain.sampling_seconds for chain in chains)
        result = Result(
            peak_mb=max(chain.peak_mb for chain in chains),
            chains=len(chains),
            warmup=self.warmup,
            draws=draws,
            cpu_seconds=warmup_seconds + sampling_seconds,
        )
        seconds = warmup_seconds + sampling_seconds / max(draws, 1) * (WARMUP - self.warmup + DRAWS)
        return self.with_rates(result, folder, DRAWS / max(draws, 1) / seconds)

    def with_rates(self, result: Result, folder: Path, per_ess: float) -> Result:
        if result.draws < LEAST_DRAWS:
            return replace(result, note=f"too few draws in {self.cap:g} s")
        ess = self.ess(folder)[0]
        result = replace(result, bulk_ess=ess["bulk"], divergences=ess["divergences"], means=ess["means"])
        if ess["bulk"] < LEAST_ESS:
            return replace(result, note=f"ESS below {LEAST_ESS}")
        return replace(result, bulk_rate=ess["bulk"] * per_ess, tail_rate=ess["tail"] * per_ess)
