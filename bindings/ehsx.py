"""One DataSource as an Arrow stream, for pyarrow, Polars, DuckDB and the like.

This file needs libehsx.so in the folder above its own, and nothing outside the standard library.
"""

from __future__ import annotations

import ctypes
import os
import weakref
from collections.abc import Sequence
from ctypes import c_char_p, c_size_t, c_void_p, py_object
from pathlib import Path
from typing import Any

_library = ctypes.CDLL(str(Path(__file__).absolute().parent.with_name("libehsx.so")))
_open = ctypes.CFUNCTYPE(c_void_p, c_char_p, c_char_p, c_void_p, c_void_p, c_char_p, c_size_t)(
    ("ehsx_open", _library)
)
_stream = ctypes.CFUNCTYPE(c_void_p, c_void_p)(("ehsx_stream", _library))
_position = ctypes.CFUNCTYPE(c_char_p, c_void_p)(("ehsx_position", _library))
_close = ctypes.CFUNCTYPE(None, c_void_p)(("ehsx_close", _library))
_last_error = ctypes.CFUNCTYPE(c_char_p)(("ehsx_last_error", _library))
_last_error_code = ctypes.CFUNCTYPE(c_char_p)(("ehsx_last_error_code", _library))
_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
_CAPSULE_NAME = b"arrow_array_stream"


class Error(Exception):
    """A failure of ehsx, in its own words. `code` is a stable one, such as "init_needed"."""

    def __init__(self, message: str, code: str = "usage") -> None:
        super().__init__(message)
        self.code = code


def _checked(pointer: int | None) -> int:
    if pointer is None:
        raise Error(_last_error().decode(errors="replace"), _last_error_code().decode())
    return pointer


def _list_of(texts: Sequence[str]) -> Any:
    items = [text.encode() for text in ([texts] if isinstance(texts, str) else texts)]
    return (c_char_p * (len(items) + 1))(*items)


class Extract:
    """A run on one snapshot of a store: full, or with `since` a delta from that position.

    `select` and `fields` are as on the command line. Close it when the rows are read, since it
    keeps the snapshot open. Store `position` once they are safe.
    """

    def __init__(
        self,
        workspace: str | os.PathLike[str],
        source: str,
        select: Sequence[str] = (),
        fields: Sequence[str] = (),
        since: str | None = None,
        max_size: int = 10_000,
    ) -> None:
        self._handle = _checked(
            _open(
                os.fsencode(workspace),
                source.encode(),
                _list_of(select),
                _list_of(fields),
                None if since is None else since.encode(),
                max(max_size, 0),
            )
        )
        self.close = weakref.finalize(self, _close, self._handle)
        self.position: str = _position(self._handle).decode()

    def __enter__(self) -> Extract:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        if not self.close.alive:
            raise Error("the extract is closed")
        return _capsule(_checked(_stream(self._handle)), _CAPSULE_NAME, _library.ehsx_free_capsule)
