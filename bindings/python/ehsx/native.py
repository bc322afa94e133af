"""Calls into the library. ctypes releases the GIL for each of them."""

import ctypes
import json
import os
import weakref
from collections.abc import Sequence
from ctypes import c_char_p, c_void_p, py_object
from pathlib import Path
from typing import Any

from .errors import Error, error_from

PathLike = str | os.PathLike[str]

_library = ctypes.CDLL(str(Path(__file__).with_name("libehsx_python.so")))
_SIGNATURES: dict[str, list[Any]] = {  # the result, and then the parameters
    "ehsx_open_snapshot": [c_void_p, c_char_p],
    "ehsx_open_request": [c_void_p, c_char_p],
    "ehsx_answer": [c_char_p, c_void_p, c_char_p],
    "ehsx_new_stream": [c_void_p, c_void_p, c_char_p],
    "ehsx_failure": [c_char_p],
    "ehsx_close_handle": [None, c_void_p],
}
for _name, _types in _SIGNATURES.items():
    _function = getattr(_library, _name)
    _function.restype, _function.argtypes = _types[0], _types[1:]
_new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
_CAPSULE_NAME = b"arrow_array_stream"


def as_list(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def extract_options(select: Sequence[str], fields: Sequence[str], max_size: int) -> dict[str, Any]:
    return {"select": as_list(select), "fields": as_list(fields), "max_size": max(max_size, 0)}


def _call(function: Any, *handle: int, **arguments: object) -> Any:
    result = function(*handle, json.dumps(arguments).encode())
    if result is None:
        raise error_from(json.loads(_library.ehsx_failure()))
    return result


class _Owner:
    """It is closed with its last reference, so never during a call."""

    def __init__(self, pointer: int) -> None:
        self.pointer = pointer
        weakref.finalize(self, _library.ehsx_close_handle, pointer)


class Handle:
    """A snapshot or a request in the library. bindings/python/native/ has what each answers."""

    def __init__(self, kind: str, workspace: PathLike, **arguments: object) -> None:
        self._kind = kind
        opening = getattr(_library, f"ehsx_open_{kind}")
        pointer = _call(opening, workspace=list(os.fsencode(workspace)), **arguments)
        self._owner: _Owner | None = _Owner(pointer)

    def close(self) -> None:
        self._owner = None

    def _call(self, function: Any, **arguments: object) -> Any:
        if (owner := self._owner) is None:
            raise Error(f"the {self._kind} is closed")
        try:
            return _call(function, owner.pointer, **arguments)
        finally:
            del owner  # a traceback would keep it open

    def ask(self, method: str, **arguments: object) -> Any:
        return json.loads(self._call(_library.ehsx_answer, method=method, **arguments))

    def stream(self, **rows: object) -> object:
        stream = self._call(_library.ehsx_new_stream, **rows)
        return _new_capsule(stream, _CAPSULE_NAME, _library.ehsx_free_capsule)
