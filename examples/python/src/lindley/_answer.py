"""Results: data frames and figures."""

from __future__ import annotations

import html
import os
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from lindley._table_file import Table


@dataclass(frozen=True)
class Figure:
    """A picture that Jupyter shows."""

    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as SVG."""
        Path(path).write_bytes(self.svg.encode())

    def _repr_svg_(self) -> str:
        return self.svg


class Answer(pd.DataFrame):
    """An answer's first table. What is computed from it is a plain data frame.

    Attributes:
        tables: All the answer's tables, by their keys.
        finding: A sentence that states the result with its numbers.
        notes: What the numbers are, such as whom a prediction is for.
        warnings: Reasons not to trust them.
        figures: Those that `figures=True` asked for.
    """

    _metadata = ["tables", "finding", "notes", "warnings", "figures"]
    tables: dict[str, pd.DataFrame]
    finding: str
    notes: list[str]
    warnings: list[str]
    figures: list[Figure]

    def _further_tables(self) -> list[tuple[str, pd.DataFrame]]:
        return [(f"tables[{key!r}]", frame) for key, frame in list(self.tables.items())[1:] if len(frame)]

    def _remarks(self) -> list[str]:
        return list(
            filter(None, [self.finding, *self.notes, *(f"Warning: {text}" for text in self.warnings)])
        )

    def __repr__(self) -> str:
        further = [f"{name}\n{frame!r}" for name, frame in self._further_tables()]
        return "\n\n".join([repr(pd.DataFrame(self)), *further, *self._remarks()])

    def _repr_html_(self) -> str:
        parts = [self.to_html(max_rows=60)]
        for name, frame in self._further_tables():
            parts += [f"<code>{html.escape(name)}</code>", frame.to_html(max_rows=20)]
        parts += [f"<p>{html.escape(remark)}</p>" for remark in self._remarks()]
        return "\n".join(parts + [figure.svg for figure in self.figures])


def as_answer(tables: dict[str, Table]) -> Answer:
    results = [table for key, table in tables.items() if key not in ("finding", "figures", "text")]
    answer = Answer(results[0].frame)
    answer.tables = {table.key: table.frame for table in results}
    answer.finding = tables["finding"].frame["sentence"][0] if "finding" in tables else ""
    answer.notes = list(dict.fromkeys(note for table in results for note in table.notes))
    answer.warnings = list(dict.fromkeys(warning for table in results for warning in table.warnings))
    answer.figures = [Figure(svg) for svg in tables["figures"].frame["svg"]] if "figures" in tables else []
    return answer
