"""What a fit and a model's prior have in common: they answer questions, and have draws."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lindley._answer import Answer, as_answer
from lindley._program import BINARY, FitFile, Workspace, as_options, workspace
from lindley._table_file import Data


class Asking(ABC):
    @abstractmethod
    def _add_to(self, space: Workspace) -> str:
        """Writes its fit file or its analysis file, and gives the name."""

    def ask(self, question: str, /, *rivals: FitFile, **keys: Any) -> Answer:
        """Asks any of the program's questions.

        Args:
            question: Its name, such as "means".
            rivals: Further fits to compare. One given by keyword goes by that name.
            keys: Those of the question, with `class_` and `try_` for Python's own words. Also `threads`,
                `figures=True`, and `planned=True` for a model whose data have no responses yet.
        """
        keys = {key.removesuffix("_"): v for key, v in keys.items() if v is not None and v is not False}
        others = {f"model {number}": fit for number, fit in enumerate(rivals, 2)}
        others |= {key: keys.pop(key) for key in list(keys) if isinstance(keys[key], FitFile)}
        if question == "compare":
            keys.setdefault("name", "model 1")
        # Standardised priors give their Bayes factors from the data alone.
        if not isinstance(self, FitFile) and not keys.keys() & {"priors", "scales"}:
            keys["prior"] = True
        options = {key: keys.pop(key, None) for key in ("threads", "figures", "planned")}
        with workspace() as space:
            files = [self._add_to(space), *map(space.add_fit, others.values())]
            words = as_options(
                other_names=list(others), question=space.add_keys("question.json", keys), **options
            )
            return as_answer(space.tables([question, *files, *words, BINARY]))

    def _ask_from(self, question: str, arguments: Mapping[str, Any]) -> Answer:
        keys = {key: value for key, value in arguments.items() if key not in ("self", "rivals", "others")}
        return self.ask(question, *arguments.get("rivals", ()), **keys, **arguments["others"])

    def _export(self, *parts: str, **keys: Any) -> dict[str, pd.DataFrame]:
        with workspace() as space:
            question = space.add_keys("question.json", keys) if keys else None
            words = as_options(question=question, prior=not isinstance(self, FitFile))
            tables = space.tables(["export", self._add_to(space), *parts, *words])
        return {key: table.frame for key, table in tables.items()}

    def priors(self) -> Answer:
        """Each parameter's prior, and where it came from."""
        with workspace() as space:
            return as_answer(space.tables(["priors", self._add_to(space), BINARY]))

    def rows(self) -> pd.DataFrame:
        """The rows and columns that the model uses."""
        return self._export("data")["data"]

    def draws(self, group_effects: bool = False) -> pd.DataFrame:
        """A column for each variable, indexed by chain and draw, which count from 0."""
        tables = self._export("model", "draws", *["effects"] * group_effects)
        frame = pd.concat([tables["draws"], tables["effects"]], axis=1) if group_effects else tables["draws"]
        chains = int(tables["sizes"]["chains"][0])
        counts = [range(chains), range(len(frame) // chains)]
        return frame.set_axis(pd.MultiIndex.from_product(counts, names=["chain", "draw"]))

    def predict_draws(
        self,
        outcome: str = "mean",
        data: Data | None = None,
        *,
        target: str | None = None,
        draw_ids: Sequence[int] | None = None,
        **keys: Any,
    ) -> NDArray[np.float64]:
        """An array of draws by rows, or of draws by rows by categories.

        Args:
            outcome: "mean", "observation", "link", "log_lik", "probability", a parameter, or any other that
                `predict` takes.
            data: New rows, in place of the fitted ones.
            target: "typical", "these", "population" or "new".
            draw_ids: Only these draws, which count from 0, chain after chain.
            keys: `resp`, `target_of`, `allow_new_levels`, `per_trial` and `seed`, as for `predict`.
        """
        ids = None if draw_ids is None else [position + 1 for position in draw_ids]
        tables = self._export("predictions", outcome=outcome, data=data, target=target, draw_ids=ids, **keys)
        values = tables["predictions"].to_numpy(dtype=np.float64, copy=True)
        categories = len(tables["categories"])
        return values.reshape(len(values), categories, -1).swapaxes(1, 2) if categories else values
