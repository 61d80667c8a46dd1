"""The views of a results database."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ._model import FilePath

if TYPE_CHECKING:
    from pandas import DataFrame

_VIEWS = ("results", "curves", "summary", "planned", "claims", "agreement", "all_results")


class Results(Mapping[str, "DataFrame"]):
    """A DataFrame for each view, as an item or an attribute. Each is read when it is asked for."""

    def __init__(self, path: FilePath) -> None:
        self._uri = Path(path).resolve(strict=True).as_uri() + "?mode=ro"
        with closing(sqlite3.connect(self._uri, uri=True)) as database:
            found = list(database.execute("SELECT name FROM sqlite_master WHERE type = 'view'"))
        self._names = [name for name in _VIEWS if (name,) in found]
        if "summary" not in self._names:
            raise ValueError(f"{path} is not a psdlab results database")

    def __getitem__(self, name: str) -> "DataFrame":
        import pandas
        if name not in self._names:
            raise KeyError(name)
        with closing(sqlite3.connect(self._uri, uri=True)) as database:
            return pandas.read_sql_query(f"SELECT * FROM {name}", database)

    def __getattr__(self, name: str) -> "DataFrame":
        if name not in _VIEWS or name not in self._names:
            raise AttributeError(name)
        return self[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"Results({', '.join(self)})"


def results(db: FilePath) -> Results:
    """Opens a results database for reading. It needs pandas."""
    return Results(db)
