from __future__ import annotations

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import lindley

LABELS = ['it\'s "so", \\n', "$(touch x); `y` *", "zoë  [1]"]
NUMBERS = [0.1 + 0.2, 1 / 3, 1e-300, -7.0, 2.5, 1.0]
IDS = [2**60 + 1, 2**60 + 2] * 3
DAYS = [datetime.date(1970, 1, day) for day in (2, 3, 5, 8, 13, 21)]
FORMULA = "`my score` ~ kind + late + day + (1 | word) + (1 | id)"


def check_rows(data: pd.DataFrame | pl.DataFrame | pl.LazyFrame) -> None:
    rows = lindley.Model(FORMULA, data, draws=10).rows()
    assert rows["my score"].to_list() == NUMBERS[:5]
    assert rows["kind"].cat.categories.to_list() == LABELS[::-1]
    assert rows["kind"].to_list() == (LABELS * 2)[:5]
    assert rows["word"].to_list() == ["b", "a", "b", "a", "c"]
    assert rows["late"].to_list() == [True, False, False, True, True]
    assert rows["id"].to_list() == [str(number) for number in IDS[:5]]
    assert rows["day"].to_list() == [1, 2, 4, 7, 12]


COLUMNS = {
    "my score": NUMBERS,
    "kind": LABELS * 2,
    "word": ["b", "a", "b", "a", "c", None],
    "late": [True, False, False, True, True, None],
    "id": IDS,
    "day": DAYS,
    "unused": [[1], [2], [], [3], [4], [5]],
}


def test_pandas_keeps_types_levels_and_every_digit() -> None:
    frame = pd.DataFrame(COLUMNS).astype({"kind": pd.CategoricalDtype(LABELS[::-1])})
    check_rows(frame)
    check_rows(frame.convert_dtypes().set_index("word"))


def test_polars_keeps_types_levels_and_every_digit() -> None:
    frame = pl.DataFrame(COLUMNS).cast({"kind": pl.Enum(LABELS[::-1])})
    check_rows(frame)
    check_rows(frame.cast({"word": pl.Categorical}).lazy())


def test_labels_stay_whole_in_questions() -> None:
    model = lindley.Model("y ~ kind", {"y": NUMBERS, "kind": LABELS * 2})
    assert model.predict(at={"kind": np.array(LABELS[:2])})["kind"].to_list() == LABELS[:2]


def test_a_frame_gives_the_draws_of_its_csv_file(
    trials: pd.DataFrame, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    trials.to_csv("trials.csv")
    from_file = lindley.fit("y ~ condition", "trials.csv", factors={"condition": ["low", "mid", "high"]})
    assert from_file.draws().equals(lindley.fit("y ~ condition", trials).draws())


def test_a_long_column_of_text_is_there_for_whatever_names_it() -> None:
    frame = pd.DataFrame({"y": np.arange(12_000.0), "Task": ["a", "b", "c"] * 4000, "remark": "none"})
    assert len(lindley.Model("y ~ 1", frame, filter='task == "a"', draws=1).rows()) == 4000
    with pytest.raises(lindley.BadInputError, match='did you mean "remark"'):
        lindley.fit("y ~ remrak", frame)
