"""A psdlab_model."""

import os
import tempfile
from collections.abc import Callable, Iterable
from ctypes import byref, c_char_p, c_void_p
from pathlib import Path
from typing import Any, Optional, Union

import numpy as np
from numpy.typing import NDArray

from ._data import View, encoded, texts
from ._library import Info, call, library, warn

FilePath = Union[str, "os.PathLike[str]"]


class Model(c_void_p):
    """It frees the model when it goes, and pickles as the model's file."""

    def __del__(self, free: Callable[["Model"], None] = library.psdlab_model_free) -> None:
        free(self)

    @classmethod
    def fit(cls, view: View, method: Optional[str], settings: Iterable[str],
            seed: Optional[int]) -> "Model":
        options = library.psdlab_options_defaults()
        options.method = None if method is None else encoded(method)
        options.settings = texts(settings)
        options.seed = options.seed if seed is None else seed
        options.warn = warn
        model = cls()
        call(library.psdlab_model_fit, view.data, options, byref(model))
        return model

    @classmethod
    def load(cls, path: FilePath) -> "Model":
        model = cls()
        call(library.psdlab_model_load, os.fsencode(Path(path).resolve(strict=True)), byref(model))
        return model

    def save(self, path: FilePath) -> None:
        call(library.psdlab_model_save, self, os.fsencode(path))

    def __reduce__(self) -> tuple[Callable[[bytes], "Model"], tuple[bytes]]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(path := Path(folder, "model"))
            return _from_bytes, (path.read_bytes(),)

    @property
    def info(self) -> Info:
        described: Info = library.psdlab_model_describe(self)
        return described

    def class_names(self) -> list[str]:
        info = self.info
        return [info.class_names[index].decode() for index in range(info.class_count)]

    def column_names(self) -> list[str]:
        """Empty if the columns have no names."""
        names = (c_char_p * self.info.column_count)()
        library.psdlab_model_column_names(self, names)
        return [] if names[0] is None else [name.decode() for name in names]

    def _apply(self, function: Any, view: View, *width: int) -> NDArray[np.float64]:
        # The call holds the array itself, in case it outlives this frame.
        result = np.empty((view.count, *width))
        call(function, self, view.data, result.ctypes)
        return result

    def transform(self, view: View) -> NDArray[np.float64]:
        return self._apply(library.psdlab_model_transform, view, self.info.rank)

    def predict(self, view: View) -> NDArray[np.float64]:
        return self._apply(library.psdlab_model_predict, view)

    def probabilities(self, view: View) -> NDArray[np.float64]:
        return self._apply(library.psdlab_model_probabilities, view, self.info.class_count)

    def neighbours(self, view: View, k: int) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
        distances, rows = np.empty((view.count, k)), np.empty((view.count, k), np.uint32)
        call(library.psdlab_model_neighbours, self, view.data, k, rows.ctypes, distances.ctypes)
        return distances, rows.astype(np.intp)

    def linear_map(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        components, offset = np.empty((self.info.rank, self.info.dim)), np.empty(self.info.rank)
        library.psdlab_model_linear_map(self, components.ctypes, offset.ctypes)
        return components, offset


def _from_bytes(text: bytes) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "model")).write_bytes(text)
        return Model.load(path)
