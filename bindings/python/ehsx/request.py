"""A subscriber's next request from the delta queue."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Protocol

from .errors import Error
from .native import Handle, PathLike, as_list, extract_options


@dataclass(frozen=True)
class Applied:
    """What a receiver keeps of the last request that it got of a DataSource."""

    number: int
    id: str
    subscriber: str
    sender: str


class Ledger(Protocol):
    """Where a receiver stands. Its next delta starts from there, or is refused."""

    name: str

    def last(self, source: str) -> Applied | None:
        """None if it has no table of ehsx for that DataSource."""


@dataclass(frozen=True)
class Rows:
    """One DataSource of a request, as an Arrow stream that can be read any number of times."""

    source: str
    count: int
    _handle: Handle
    _is_kept: bool = False

    def kept(self) -> Rows:
        """As a table takes them: only the "U" rows, and without record_mode."""
        return replace(self, _is_kept=True)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._handle.stream(source=self.source, kept=self._is_kept)


class Request:
    """A block that confirms the request only if it ends well; otherwise the next one gets it again.

    `sources` has the DataSources that it brings rows of, and in an init all of them. Where nothing
    has changed it is empty, and `number` is None. With a `ledger`, it leaves out what the receiver
    has already, and the `mode` None is an init if that has nothing yet, and otherwise a delta.
    """

    def __init__(
        self,
        workspace: PathLike,
        sources: Sequence[str] = "all",
        subscriber: str = "default",
        mode: str | None = "delta",
        select: Sequence[str] = (),
        fields: Sequence[str] = (),
        max_size: int = 10_000,
        ledger: Ledger | None = None,
    ) -> None:
        options = extract_options(select, fields, max_size)
        self._handle = Handle(
            "request", workspace, sources=as_list(sources), subscriber=subscriber, **options
        )
        try:
            found = self._open(mode, ledger)
        except BaseException:
            self._handle.close()
            raise
        for source in found["passed_over"]:
            warnings.warn(f"{source} is left out, since it has had no init", stacklevel=2)
        self.number: int | None = found.get("number")
        self.mode: str = found.get("mode", "delta")
        self.is_new: bool = found.get("is_new", True)  # otherwise an earlier block had it too
        self.sources = {name: Rows(name, n, self._handle) for name, n in found["sources"].items()}
        # For a receiver to commit with the rows.
        self.applied = Applied(
            self.number or 0, found.get("id", ""), subscriber, found.get("sender", "")
        )

    def _open(self, mode: str | None, ledger: Ledger | None) -> Any:
        last = {}
        for source in self._handle.ask("sources"):
            if ledger and (applied := ledger.last(source)):
                last[source] = asdict(applied)
        try:
            return self._handle.ask(
                "open",
                mode=mode or ("delta" if last else "init"),
                ledger=ledger and {"name": ledger.name, "last": last},
            )
        except Error as error:
            # The command line's init would send the rows elsewhere.
            for remedy in error.remedies:
                if remedy.command == "extract":
                    error.args = (str(error).replace(remedy.text, "call this with mode='init'"),)
            raise

    def __enter__(self) -> Request:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None and self.number is not None:
                self._handle.ask("confirm")
        finally:
            self._handle.close()
