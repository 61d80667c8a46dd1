"""Shows arrays, sparse matrices and DataFrames to the library where they lie."""

import inspect
from collections.abc import Iterable
from ctypes import Array, c_char_p
from typing import Any, Optional

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from ._library import Column, Data, warn

# scikit-learn renamed this argument in 1.6.
[_FINITE] = [name for name in inspect.signature(check_array).parameters
             if name.endswith("_all_finite")][-1:]


def encoded(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return text.encode()


def texts(values: Iterable[object]) -> "Array[c_char_p]":
    """A C array of the values' texts, and then NULL."""
    items = [encoded(str(value)) for value in values]
    return (c_char_p * (len(items) + 1))(*items)


def is_frame(X: Any) -> bool:
    return hasattr(X, "iloc") and X.ndim == 2


class View:
    """A psdlab_data, which keeps alive the arrays that it points to."""

    def __init__(self, X: Any, as_columns: bool = False) -> None:
        self.data = Data(warn=warn)
        self.data.arrays = []
        if is_frame(X) and X.size:
            self._show_frame(X)
        else:
            X = check_array(X, accept_sparse="csr", dtype=np.float64, **{_FINITE: False})
            if sparse.issparse(X):
                self._show_sparse(X)
            elif as_columns:
                self._show_columns([self._numbers(column) for column in X.T])
            else:
                self.data.rows.values = self._address(X, np.float64)
        self.count, self.width = self.data.rows.count, self.data.rows.dim = X.shape

    def _address(self, values: Any, dtype: type) -> int:
        array: NDArray[Any] = np.require(values, dtype, ["C", "A"])
        self.data.arrays.append(array)
        return array.ctypes.data

    def _show_sparse(self, X: Any) -> None:
        if not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        self.data.rows.values = self._address(X.data, np.float64)
        self.data.rows.row_starts = self._address(X.indptr, np.uintp)
        self.data.rows.columns = self._address(X.indices, np.int32)

    def _numbers(self, values: Any) -> Column:
        array: NDArray[np.float64] = np.require(values, np.float64, "A")
        self.data.arrays.append(array)
        return Column(numbers=array.ctypes.data, step=array.strides[0] // array.itemsize)

    def _column(self, series: Any) -> Column:
        from pandas.api.types import infer_dtype
        if series.dtype == np.float64:
            return self._numbers(series.to_numpy())
        kind = infer_dtype(series)
        if kind == "complex":
            raise ValueError("Complex data not supported")
        if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
            return self._numbers(series.to_numpy(np.float64, na_value=np.nan)
                                 if series.hasnans else series.to_numpy(np.float64))
        codes, values = series.factorize()
        return Column(codes=self._address(codes, np.int32), values=texts(values),
                      value_count=len(values), is_categorical=kind == "categorical")

    def _show_columns(self, columns: list[Column]) -> None:
        self.data.columns = (Column * len(columns))(*columns)

    def _show_frame(self, frame: Any) -> None:
        columns = [self._column(series) for _, series in frame.items()]
        if list(frame.columns) != list(range(len(columns))):
            for column, name in zip(columns, frame.columns):
                column.name = encoded(str(name))
        self._show_columns(columns)

    def _check_count(self, labels: NDArray[Any]) -> None:
        if len(labels) != self.count:
            raise ValueError(f"X has {self.count} rows, but y has {len(labels)}")

    def set_classes(self, classes: NDArray[Any], numbers: NDArray[np.intp]) -> None:
        self._check_count(numbers)
        self.data.classes = self._address(numbers, np.uint32)
        self.data.class_count = len(classes)
        self.data.class_names = texts(classes)

    def set_targets(self, targets: NDArray[np.float64]) -> None:
        self._check_count(targets)
        self.data.rows.labels = self._address(targets, np.float64)

    def set_groups(self, groups: Any) -> None:
        numbers = np.unique(np.asarray(groups), return_inverse=True)[1].ravel()
        if len(numbers) != self.count:
            raise ValueError(f"X has {self.count} rows, but there are {len(numbers)} groups")
        self.data.groups = self._address(numbers, np.uint32)

    def set_label_name(self, name: Optional[object]) -> None:
        self.data.label_name = encoded(name) if isinstance(name, str) else None

    def set_pairs(self, pairs: Any) -> None:
        table = check_array(pairs, input_name="pairs")
        if table.shape[1] != 3 or not (np.isin(table[:, 2], (1, 0, -1)).all() and
                                       np.isin(table[:, :2], np.arange(self.count)).all()):
            raise ValueError("each pair is two rows of X, from 0, and then 1 if they are similar, "
                             "or else 0 or -1")
        self.data.pairs = self._address(table[:, :2], np.uint32)
        self.data.relations = self._address(np.where(table[:, 2] == 1, 1, -1), np.int8)
        self.data.pair_count = len(table)
