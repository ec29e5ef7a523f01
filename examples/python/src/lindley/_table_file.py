"""The program's table files, whose format is in its manual."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lindley._errors import BadInputError, LindleyError

if TYPE_CHECKING:
    import polars as pl

Data = Union[pd.DataFrame, "pl.DataFrame", "pl.LazyFrame", Mapping[str, Any], str, "os.PathLike[str]"]

START = b"\x89LYTABLE\x01\x00\x00\x00"  # the signature and the version
LARGEST_EXACT = 2**53  # longer ids would lose their last digits as doubles


class Kind(IntEnum):
    NUMBER = 0
    WHOLE = 1
    LOGICAL = 2
    TEXT = 3
    FACTOR = 4


@dataclass
class Column:
    kind: Kind
    values: NDArray[Any]  # numbers, or the codes of labels
    levels: Sequence[object] = ()


def label_of(value: object) -> str:
    """As the program would spell it."""
    if isinstance(value, (bool, np.bool_)):
        return "TRUE" if value else "FALSE"
    return str(value).removesuffix(".0") if isinstance(value, (float, np.floating)) else str(value)


def pandas_column(series: pd.Series[Any]) -> Column | None:
    """None for a column that a table cannot hold, such as one of lists."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return Column(Kind.FACTOR, series.cat.codes.to_numpy(), list(series.cat.categories))
    content = pd.api.types.infer_dtype(series, skipna=True)
    if content in ("date", "datetime", "datetime64"):
        unit = pd.Timedelta(days=1) if content == "date" else pd.Timedelta(seconds=1)
        series, content = (pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")) / unit, "floating"
    if content in ("timedelta", "timedelta64"):
        series, content = pd.to_timedelta(series).dt.total_seconds(), "floating"
    if content in ("boolean", "decimal", "floating", "integer", "mixed-integer-float"):
        numbers = series.to_numpy(dtype=float, na_value=np.nan)
        if content != "integer" or not (np.abs(numbers) >= LARGEST_EXACT).any():
            return Column(Kind.LOGICAL if content == "boolean" else Kind.NUMBER, numbers)
    try:
        codes, levels = pd.factorize(series)
    except TypeError:
        return None
    return Column(Kind.TEXT, codes, levels.tolist())


def polars_column(series: pl.Series) -> Column | None:
    import polars as pl

    def labels(kind: Kind, enum: pl.Enum) -> Column:
        codes = series.cast(enum).to_physical().cast(pl.Int32).fill_null(-1)
        return Column(kind, codes.to_numpy(), enum.categories.to_list())

    dtype = series.dtype
    if isinstance(dtype, pl.Enum):
        return labels(Kind.FACTOR, dtype)
    if dtype in (pl.Datetime, pl.Duration):
        counts = series.dt.epoch("us") if dtype == pl.Datetime else series.dt.total_microseconds()
        return Column(Kind.NUMBER, (counts / 1e6).to_numpy())
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Date):
        numbers = (series.to_physical() if dtype == pl.Date else series).cast(pl.Float64).to_numpy()
        if not dtype.is_integer() or not (np.abs(numbers) >= LARGEST_EXACT).any():
            return Column(Kind.LOGICAL if dtype == pl.Boolean else Kind.NUMBER, numbers)
    elif dtype not in (pl.String, pl.Categorical):
        return None
    series = series.cast(pl.String)
    return labels(Kind.TEXT, pl.Enum(series.drop_nulls().unique()))


def is_polars(value: object) -> bool:
    return type(value).__module__.startswith("polars.")


def is_frame(value: object) -> bool:
    return isinstance(value, pd.DataFrame) or (is_polars(value) and type(value).__name__.endswith("Frame"))


def is_unused_text(name: str, series: Any, words: str | None) -> bool:
    """Passing much text is slow, so a long column that none of the `words` names may go empty."""
    if (
        words is None
        or len(series) < 10_000
        or str(series.dtype) not in ("str", "string", "String", "object")
    ):
        return False
    return re.fullmatch(r"[\w.]+", name, re.ASCII) is not None and name.lower() not in words.lower()


def columns_of(frame: Any, words: str | None) -> list[tuple[str, Column]]:
    if is_polars(frame):
        named = [(series.name, series) for series in frame.lazy().collect()]
    else:
        in_index = [name for name in frame.index.names if name is not None and name not in frame.columns]
        frame = frame.reset_index(in_index) if in_index else frame
        named = [(str(name), series) for name, series in frame.items()]
    columns = []
    for name, series in named:
        if is_unused_text(name, series, words):
            columns.append((name, Column(Kind.TEXT, np.full(len(series), -1, "<i4"))))
        elif column := polars_column(series) if is_polars(series) else pandas_column(series):
            columns.append((name, column))
    return columns


def encoded_integers(*values: int) -> bytes:
    return np.array(values, "<i4").tobytes()


def encoded_texts(texts: Sequence[object]) -> bytes:
    labels = [text if isinstance(text, str) else label_of(text) for text in texts]
    encoded = "\0".join([*labels, ""]).encode()
    if encoded.count(0) != len(labels):
        raise BadInputError("a label holds a zero byte")
    return encoded_integers(len(labels), len(encoded)) + encoded


def write_table_file(frame: object, path: Path, words: str | None = None) -> None:
    columns = columns_of(frame, words)
    names = [name for name, _ in columns]
    rows = len(columns[0][1].values) if columns else 0
    with path.open("wb") as file:
        file.write(START + b"".join(map(encoded_texts, [["data", ""], [], [], names, []])))
        file.write(encoded_integers(rows, *(column.kind for _, column in columns)))
        for _, column in columns:
            if column.kind >= Kind.TEXT:
                file.write(encoded_texts(column.levels))
            file.write(np.ascontiguousarray(column.values, "<i4" if column.kind >= Kind.TEXT else "<f8").data)


@dataclass
class Table:
    key: str
    notes: list[str]
    warnings: list[str]
    frame: pd.DataFrame


class Reader:
    def __init__(self, stream: io.BufferedIOBase) -> None:
        self.stream = stream
        if stream.read(len(START)) != START:
            raise LindleyError("the program and this package are of different versions")

    def values(self, dtype: str, count: int) -> NDArray[Any]:
        values = np.empty(count, dtype)
        if self.stream.readinto(values.data) != values.nbytes:
            raise LindleyError("the program's output ends too soon")
        return values

    def texts(self) -> list[str]:
        _, size = self.values("<i4", 2)
        return self.stream.read(size).decode(errors="replace").split("\0")[:-1]

    def column(self, kind: int, rows: int) -> Any:
        if kind >= Kind.TEXT:
            levels = self.texts()
            codes = self.values("<i4", rows)
            if kind == Kind.FACTOR:
                return pd.Categorical.from_codes(codes, pd.Index(levels))
            return np.array([*levels, None], object)[codes]
        numbers = self.values("<f8", rows)
        if kind == Kind.NUMBER:
            return numbers
        if np.isnan(numbers).any():
            return pd.Series(numbers).astype("Int64" if kind == Kind.WHOLE else "boolean")
        return numbers.astype(np.int64 if kind == Kind.WHOLE else bool)

    def table(self) -> Table:
        (key, _title), notes, warnings, names, _headings = (self.texts() for _ in range(5))
        rows, *kinds = self.values("<i4", 1 + len(names)).tolist()
        if any(kinds):
            frame = pd.DataFrame({name: self.column(kind, rows) for name, kind in zip(names, kinds)})
        else:
            # Draws may have a great many columns, and stay in one block.
            block = self.values("<f8", rows * len(names)).reshape(len(names), rows)
            frame = pd.DataFrame(block.T, columns=names, copy=False)
        return Table(key or "main", notes, warnings, frame)

    def __iter__(self) -> Iterator[Table]:
        while self.stream.read(1):
            self.stream.seek(-1, os.SEEK_CUR)
            yield self.table()


def read_tables(stream: io.BufferedIOBase) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for table in Reader(stream):
        while table.key in tables:
            table.key += "_"
        tables[table.key] = table
    return tables
