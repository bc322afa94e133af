"""Receivers that keep their own ledger. The library decides which request may follow it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ..errors import Error
from ..request import Ledger, Request


class Receiver(Ledger, Protocol):
    def has_table(self, source: str) -> bool:
        """Whoever made it."""

    def apply(self, request: Request) -> None:
        """Commits the rows of each table together with `request.applied`."""


def deliver(
    workspace: Path,
    receiver: Receiver,
    sources: Sequence[str],
    subscriber: str,
    mode: str | None,
    select: Sequence[str],
    fields: Sequence[str],
) -> dict[str, int]:
    if mode not in (None, "init", "delta"):
        raise Error(f"mode is 'init' or 'delta', and not {mode!r}")
    brought: Counter[str] = Counter()
    # A request that an earlier run left unconfirmed comes first.
    while True:
        request = Request(workspace, sources, subscriber, mode, select, fields, ledger=receiver)
        with request:
            if request.mode == "init-empty":
                raise Error(f"request {request.number} is an init without rows; use mode='init'")
            for source in request.sources if request.mode != "delta" else ():
                if receiver.has_table(source) and not receiver.last(source):
                    raise Error(
                        f"{receiver.name}: {source.lower()} was not made by ehsx, and is left as"
                        " it is",
                        "conflict",
                    )
            receiver.apply(request)
        brought.update({name: rows.count for name, rows in request.sources.items()})
        if request.is_new:
            return dict(brought)
