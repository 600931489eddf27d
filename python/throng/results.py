"""The files of a run, as pandas tables."""

from __future__ import annotations

import io
import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Iterator, Mapping

from ._native import InputError

if TYPE_CHECKING:
    import pandas

# "007" and "1e3" are ids, and no numbers.
_TEXT_COLUMNS = frozenset(
    "area crowd detector exit flow from_road kind line listener name road to_road type".split()
)
# The files put an apostrophe before a text that a spreadsheet would take for a formula.
_GUARD = r"^'(?= *[=+\-@\t\r])"


def _read_table(content: bytes) -> pandas.DataFrame:
    import pandas

    names = pandas.read_csv(io.BytesIO(content), nrows=0).columns
    # Elsewhere a flow is a number of vehicles.
    texts = [name for name in names if name in _TEXT_COLUMNS and (name != "flow" or "depart" in names)]
    blanks = {name: [""] for name in names if name not in texts}
    table = pandas.read_csv(
        io.BytesIO(content), dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=blanks
    )
    for name in texts:
        table[name] = table[name].str.replace(_GUARD, "", regex=True)
    return table.astype(dict.fromkeys(blanks, float)) if table.empty else table


class Results(Mapping[str, "pandas.DataFrame"]):
    """A table for each CSV file of a run, as `results.trips` or `results["trips"]`, with the true ids.

    `summary` holds the figures of summary.json. The tables need pandas. It keeps the files as they were when
    it was made, whatever becomes of the folder, and it can be pickled.
    """

    def __init__(self, folder: str | os.PathLike[str], keeps: object = None) -> None:
        self.folder = Path(folder)
        self._keeps = keeps  # a temporary folder lasts as long as this
        self._tables: dict[str, pandas.DataFrame] = {}
        summary = self.folder / "summary.json"
        if not summary.is_file():
            raise InputError(f"{self.folder} holds no results: it has no summary.json")
        self.summary: dict[str, Any] = json.loads(summary.read_bytes())
        self._files = {path.stem: path.read_bytes() for path in sorted(self.folder.glob("*.csv"))}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_keeps": None}

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, name: str) -> pandas.DataFrame:
        if name not in self._tables:
            if name not in self._files:
                raise KeyError(f"the results have no table {name!r}, only {', '.join(self)}")
            self._tables[name] = _read_table(self._files[name])
        return self._tables[name]

    def __getattr__(self, name: str) -> pandas.DataFrame:
        if name.startswith("_") or name == "folder":
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __repr__(self) -> str:
        return f"<Results: {', '.join(self)}>"


def read_results(folder: str | os.PathLike[str]) -> Results:
    """Opens what `throng run --out` or a `Simulator` has written."""
    return Results(folder)
