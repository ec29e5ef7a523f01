"""Simulated studies. Their arguments are those of `fit` and the keys of a study file."""

from __future__ import annotations

from typing import Any

import pandas as pd

from lindley._answer import Answer, Figure, as_answer
from lindley._model import Families, FilePath, Texts, with_sampler
from lindley._program import BINARY, Workspace, absolute, as_options, workspace


def add_study(space: Workspace, seed: int | None = None, **keys: Any) -> str:
    return space.add_keys("study.json", {**with_sampler(keys), "seed": seed})


def study(
    formula: Texts,
    *,
    family: Families = "normal",
    results: FilePath | None = None,
    figures: bool = False,
    progress: bool = True,
    **keys: Any,
) -> Answer:
    """Simulates and fits many data sets, for power, precision, recovery or calibration.

    Args:
        formula: As for `fit`.
        family: As for `fit`.
        results: A file that keeps each replicate, so that a study which was stopped goes on from there.
        figures: Also draw the rates.
        progress: Whether to show that of a long study.
        keys: Those of a study file: `design` or `data`, `truth`, `questions`, `replicates`, `seed`, `priors`
            and so on. A pilot in `truth` may be a fit.
    """
    options = as_options(out=absolute(results), figure=figures and "study.svg")
    with workspace() as space:
        file = add_study(space, formula=formula, family=family, **keys)
        answer = as_answer(space.tables(["study", file, *options, BINARY], progress))
        if figures:
            answer.figures = [Figure((space.folder / "study.svg").read_text("utf-8"))]
        return answer


def simulate(formula: Texts, *, family: Families = "normal", **keys: Any) -> pd.DataFrame:
    """One data set of a `study`. Its `attrs["truth"]` has the true value of each variable."""
    with workspace() as space:
        tables = space.tables(["simulate", add_study(space, formula=formula, family=family, **keys), BINARY])
    data, truth = tables["data"].frame, tables["truth"].frame
    data.attrs["truth"] = dict(zip(truth["name"], truth["value"]))
    return data
