"""The declarations of psdlab/model.h, and the way that its functions are called."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, byref, c_bool, c_char_p, c_double, c_int,
                    c_size_t, c_ssize_t, c_uint64, c_void_p)
from itertools import count, takewhile
from pathlib import Path
from typing import Any

Warn = CFUNCTYPE(None, c_void_p, c_char_p)
warn = Warn(lambda _context, text: warnings.warn(text.decode(errors="replace")))


class Samples(Structure):
    _fields_ = [("count", c_size_t), ("dim", c_size_t), ("values", c_void_p),
                ("labels", c_void_p), ("row_starts", c_void_p), ("columns", c_void_p)]


class Column(Structure):
    _fields_ = [("name", c_char_p), ("numbers", c_void_p), ("step", c_ssize_t),
                ("codes", c_void_p), ("values", POINTER(c_char_p)), ("value_count", c_size_t),
                ("is_categorical", c_bool)]


class Data(Structure):
    _fields_ = [("rows", Samples), ("columns", POINTER(Column)), ("classes", c_void_p),
                ("class_count", c_size_t), ("class_names", POINTER(c_char_p)),
                ("label_name", c_char_p), ("groups", c_void_p), ("pairs", c_void_p),
                ("relations", c_void_p), ("pair_count", c_size_t), ("warn", Warn),
                ("context", c_void_p)]


class Options(Structure):
    _fields_ = [("method", c_char_p), ("settings", POINTER(c_char_p)), ("seed", c_uint64),
                ("warn", Warn), ("context", c_void_p)]


class HeldOut(Structure):
    _fields_ = [("rows", c_size_t), ("loss", c_double), ("constant_loss", c_double),
                ("beats_constant", c_bool), ("euclidean_loss", c_double),
                ("euclidean_rows", c_size_t)]


class Info(Structure):
    _fields_ = [("type", c_char_p), ("method", c_char_p), ("remarks", c_char_p),
                ("dim", c_size_t), ("rank", c_size_t), ("column_count", c_size_t),
                ("class_count", c_size_t), ("class_names", POINTER(c_char_p)),
                ("held_out", HeldOut)]


library = CDLL(str(Path(__file__).with_name("libpsdlab.so")))

_SIGNATURES: dict[str, list[Any]] = {
    "last_error": [c_char_p],
    "set_threads": [None, c_size_t],
    "set_interrupt": [None, POINTER(c_int)],
    "available_threads": [c_size_t],
    "options_defaults": [Options],
    "method_name": [c_char_p, c_size_t],
    "method_key": [c_char_p, c_char_p, c_size_t, POINTER(c_char_p)],
    "model_fit": [c_int, POINTER(Data), POINTER(Options), POINTER(c_void_p)],
    "model_free": [None, c_void_p],
    "model_describe": [Info, c_void_p],
    "model_column_names": [None, c_void_p, POINTER(c_char_p)],
    "model_transform": [c_int, c_void_p, POINTER(Data), c_void_p],
    "model_predict": [c_int, c_void_p, POINTER(Data), c_void_p],
    "model_probabilities": [c_int, c_void_p, POINTER(Data), c_void_p],
    "model_neighbours": [c_int, c_void_p, POINTER(Data), c_size_t, c_void_p, c_void_p],
    "model_linear_map": [None, c_void_p, c_void_p, c_void_p],
    "model_save": [c_int, c_void_p, c_char_p],
    "model_load": [c_int, c_char_p, POINTER(c_void_p)],
}
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(library, "psdlab_" + _name)
    _function.restype, _function.argtypes = _result, _arguments

_EXCEPTIONS: dict[int, type[Exception]] = {1: ValueError, 2: MemoryError}


class _Threads:
    """The library's threads take the place of BLAS's, whose number would change the last bits."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.calls = self.allowed = 0

    @contextmanager
    def borrowed(self) -> Iterator[int]:
        with self.lock:
            if not self.calls:
                self.allowed = library.openblas_get_num_threads()
                library.openblas_set_num_threads(1)
            self.calls += 1
        try:
            yield min(self.allowed, library.psdlab_available_threads())
        finally:
            with self.lock:
                self.calls -= 1
                if not self.calls:
                    library.openblas_set_num_threads(self.allowed)


_threads = _Threads()


def call(function: Any, *arguments: Any) -> None:
    """Calls a function that returns a status. It runs on a thread of its own and without the GIL,
    so that this thread can take a Ctrl-C and stop it."""
    interrupt, done = c_int(0), threading.Event()
    failures: list[Exception] = []

    def work() -> None:
        try:
            with _threads.borrowed() as threads:
                library.psdlab_set_threads(threads)
                library.psdlab_set_interrupt(byref(interrupt))
                if status := function(*arguments):
                    message = library.psdlab_last_error().decode(errors="replace")
                    raise _EXCEPTIONS.get(status, RuntimeError)(message)
        except Exception as failure:
            failures.append(failure)
        finally:
            done.set()

    threading.Thread(target=work).start()
    try:
        done.wait()
    except BaseException:
        interrupt.value = 1
        done.wait()
        raise
    if failures:
        raise failures.pop()


def methods() -> dict[str, dict[str, str]]:
    """Gives each method's name, with its keys and what they mean."""
    found: dict[str, dict[str, str]] = {}
    meaning = c_char_p()
    for method in takewhile(bool, map(library.psdlab_method_name, count())):
        keys = (library.psdlab_method_key(method, index, byref(meaning)) for index in count())
        found[method.decode()] = {key.decode(): (meaning.value or b"").decode()
                                  for key in takewhile(bool, keys)}
    return found
