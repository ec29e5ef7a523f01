"""The program's tables in ArviZ's layout."""

from __future__ import annotations

import importlib
from typing import Any, Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# From Stan's names.
STATISTICS = {
    "lp__": ("lp", float),
    "accept_stat__": ("acceptance_rate", float),
    "stepsize__": ("step_size", float),
    "treedepth__": ("tree_depth", int),
    "n_leapfrog__": ("n_steps", int),
    "divergent__": ("diverging", bool),
    "energy__": ("energy", float),
}
OUTCOMES = {"log_likelihood": "log_lik", "posterior_predictive": "observation"}


def storable(name: object) -> str:
    """In xarray's trees and in netCDF, a slash separates groups."""
    return str(name).replace("/", "_over_")


def to_arviz(
    tables: dict[str, pd.DataFrame], predict_draws: Callable[..., NDArray[np.float64]], by_row: list[str]
) -> Any:
    """A grouping's effects become one variable: `r_subject`, along `subject` and `subject_effect`."""
    arviz = importlib.import_module("arviz")
    chains = int(tables["sizes"]["chains"][0])

    def by_chain(values: Any, *shape: int) -> NDArray[Any]:
        return np.array(values).reshape(chains, len(values) // chains, *shape)

    posterior = {storable(name): by_chain(column) for name, column in tables["draws"].items()}
    coords: dict[str, list[str]] = {}
    dims = {}
    for label, rows in tables["levels"].groupby("grouping", sort=False):
        grouping, levels, effects = storable(label), rows["level"].unique(), rows["effect"].unique()
        values = by_chain(tables["effects"][rows["variable"]], len(effects), len(levels))
        posterior[f"r_{grouping}"] = values.swapaxes(2, 3)
        dims[f"r_{grouping}"] = [grouping, f"{grouping}_effect"]
        coords |= {grouping: list(levels), f"{grouping}_effect": list(effects)}
    for name, column in tables["effects"].drop(columns=tables["levels"]["variable"].to_list()).items():
        posterior[storable(name)] = by_chain(column)

    # Each of several responses has only the rows that give it.
    several = tables["observed"].shape[1] > 1
    observed = {name: column.dropna() if several else column for name, column in tables["observed"].items()}
    dims |= {storable(name): [f"{storable(name)}_row" if several else "row"] for name in observed}
    groups = {
        "posterior": posterior,
        "sample_stats": {
            name: by_chain(tables["sampler"][key]).astype(kind) for key, (name, kind) in STATISTICS.items()
        },
        "observed_data": {storable(name): np.array(column) for name, column in observed.items()},
    }
    for group in by_row:
        groups[group] = {}
        for seed, name in enumerate(observed, 1):
            values = predict_draws(OUTCOMES[group], resp=name if several else None, seed=seed)
            groups[group][storable(name)] = values.reshape(chains, -1, values.shape[1])
    if arviz.__version__.startswith("0."):
        return arviz.from_dict(**groups, coords=coords, dims=dims)
    return arviz.from_dict(groups, coords=coords, dims=dims)
