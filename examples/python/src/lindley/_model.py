"""Models and their fits."""

from __future__ import annotations

import html
import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Union

import pandas as pd

from lindley._answer import Figure
from lindley._arviz import to_arviz
from lindley._program import BINARY, FitFile, Workspace, absolute, as_options, workspace
from lindley._questions import Questions
from lindley._table_file import Data, Table, read_tables

Texts = Union[str, Sequence[str]]
Families = Union[str, Sequence[Union[str, Mapping[str, Any]]]]
Priors = Union[str, Mapping[str, Any], Sequence[Union[str, Mapping[str, Any]]]]
FilePath = Union[str, "os.PathLike[str]"]

SAMPLER_KEYS = ("chains", "draws", "warmup", "seed", "threads", "adapt_delta", "target_ess")


def prior(distribution: str, class_: str = "b", **fields: Any) -> dict[str, Any]:
    """A prior such as `prior("normal(0, 1)", "sd", group="subject")`.

    The fields are those of an analysis file: coef, group, resp, dpar, nlpar, lb, ub and on.
    """
    return {"prior": distribution, "class": class_, **fields}


def with_sampler(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Moves the sampler's usual settings to their place in an analysis file."""
    settings = {key: keys[key] for key in SAMPLER_KEYS if keys.get(key) is not None}
    others = {key: value for key, value in keys.items() if key not in SAMPLER_KEYS}
    return {**others, "sampler": {**(keys.get("sampler") or {}), **settings}}


class Model(Questions):
    """A model before it is fitted, with the arguments of `lindley.fit`. Its questions ask its prior."""

    def __init__(
        self, formula: Texts, data: Data, family: Families = "normal", priors: Priors = (), **keys: Any
    ) -> None:
        self.keys = with_sampler(
            {"formula": formula, "data": data, "family": family, "priors": priors, **keys}
        )

    def _add_to(self, space: Workspace) -> str:
        return space.add_keys("analysis.json", self.keys)

    def fit(self, *, cache: FilePath | None = None, progress: bool = True, **settings: Any) -> Fit:
        """Samples the posterior. The settings are the sampler's, as for `lindley.fit`."""
        with workspace() as space:
            path = absolute(cache) or str(space.folder / "model.fit")
            analysis = space.add_keys("analysis.json", with_sampler(self.keys | settings))
            return Fit(
                space, ["fit", analysis, *as_options(out=path, cache=cache is not None)], path, progress
            )


class Fit(Questions, FitFile):
    """A model with its posterior draws, from `lindley.fit` or `lindley.load`."""

    def __init__(self, space: Workspace, command: list[str], path: FilePath, progress: bool = True) -> None:
        space.tables([*command, BINARY], progress)
        # As bytes, so that a pickle depends on no version of pandas.
        self._summary = space.output.read_bytes()
        self._contents = Path(path).read_bytes()

    def _add_to(self, space: Workspace) -> str:
        return space.add_fit(self)

    def _summary_tables(self) -> dict[str, Table]:
        return read_tables(io.BytesIO(self._summary))

    def __repr__(self) -> str:
        tables = self._summary_tables()
        return str(tables["text"].frame["text"][0]) if "text" in tables else repr(self.summary())

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"

    @property
    def failed(self) -> bool:
        """Whether the draws may not come from the posterior. Every result then warns."""
        return bool(self._summary_tables()["main"].frame["checks"][0] == "failed")

    @property
    def problems(self) -> pd.DataFrame:
        """Of the design, the sampler and the draws, the gravest first."""
        return self._summary_tables()["problems"].frame

    def summary(
        self, level: float = 0.95, *, robust: bool = False, hdi: bool = False, group_effects: bool = False
    ) -> pd.DataFrame:
        """Estimates and diagnostics, indexed by variable.

        Args:
            level: The probability of the intervals.
            robust: Medians and MADs, not means and SDs.
            hdi: Highest-density intervals, not equal-tailed ones.
            group_effects: Also the effects of each group.
        """
        options = as_options(level=level != 0.95 and level, robust=robust, hdi=hdi, all=group_effects)
        if options or self.failed:
            with workspace() as space:
                tables = space.tables(["summary", space.add_fit(self), *options, BINARY])
        else:
            tables = self._summary_tables()
        frames = [table.frame for table in tables.values() if "rhat" in table.frame]
        return pd.concat(frames).set_index("name")

    def to_arviz(self, *, log_likelihood: bool = True, posterior_predictive: bool = False) -> Any:
        """The posterior, the sampler's statistics and the observed data, as ArviZ holds them.

        The two options each add a number for every draw of every row.
        """
        tables = self._export("model", "observed", "draws", "effects", "sampler")
        wanted = {"log_likelihood": log_likelihood, "posterior_predictive": posterior_predictive}
        return to_arviz(tables, self.predict_draws, [group for group in wanted if wanted[group]])

    def plot(self, name: str = "coefficients", **options: Any) -> Figure:
        """One of the figures that `figure_names` lists, with the options of `lindley plot`."""
        with workspace() as space:
            space.run_and_warn(["plot", space.add_fit(self), name, *as_options(**options)])
            return Figure(space.output.read_text("utf-8"))

    @staticmethod
    def figure_names() -> str:
        """What each figure shows, and the options that it takes."""
        with workspace() as space:
            space.run(["plot"])
            return space.output.read_text("utf-8")

    def report(self, path: FilePath, *, export: FilePath | None = None, **options: Any) -> None:
        """Writes the HTML report, with the options of `lindley report`, such as the folder `export`."""
        words = as_options(out=absolute(path), export=absolute(export), **options)
        with workspace() as space:
            space.run_and_warn(["report", space.add_fit(self), *words])

    def extend(self, draws: int) -> Fit:
        """A fit with this many more draws in each chain, and no new warm-up."""
        with workspace() as space:
            name = space.add_fit(self)
            return Fit(space, ["extend", name, *as_options(draws=draws)], space.folder / name)

    def save(self, path: FilePath) -> None:
        """Writes the fit file, which the program, the R package and `lindley.load` open."""
        Path(path).write_bytes(self._contents)


def fit(
    formula: Texts,
    data: Data,
    family: Families = "normal",
    priors: Priors = (),
    *,
    chains: int | None = None,
    draws: int | None = None,
    warmup: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cache: FilePath | None = None,
    progress: bool = True,
    **keys: Any,
) -> Fit:
    """Fits a model.

    Args:
        formula: As in lme4 and brms; or a list, whose later formulas model parameters or other responses.
        data: A pandas or Polars data frame, a dict of columns, or the path of a data file.
        family: Its name, or one for each response.
        priors: From `lindley.prior`. A parameter without one has a default that suits the data's scale.
        chains: By default 4.
        draws: Kept of each chain; by default 1000.
        warmup: Iterations of each chain; by default as many as suit the model.
        seed: It alone decides the draws; by default 1.
        threads: By default all cores.
        cache: A fit file, which is reused if nothing has changed.
        progress: Whether to show that of a long fit.
        keys: `adapt_delta`, `target_ess`, or any key of an analysis file, such as `link` or `factors`.
    """
    model = Model(formula, data, family, priors, **keys)
    return model.fit(
        chains=chains, draws=draws, warmup=warmup, seed=seed, threads=threads, cache=cache, progress=progress
    )


def load(path: FilePath) -> Fit:
    """Opens a fit file."""
    whole = Path(path).expanduser().absolute()
    with workspace() as space:
        return Fit(space, ["summary", str(whole)], whole)
