"""Reading the store as it is at one instant, without the queue."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .native import Handle, PathLike, extract_options


class Extract:
    """One DataSource as an Arrow stream: every row, or with `since` a delta from that position.

    `select` and `fields` are as on the command line. Close it when the rows are read, since it
    keeps its snapshot open. Store `position` once they are safe.
    """

    def __init__(
        self,
        workspace: PathLike | Snapshot,
        source: str,
        select: Sequence[str] = (),
        fields: Sequence[str] = (),
        since: str | None = None,
        max_size: int = 10_000,
        root_keys: tuple[int, int] | None = None,
    ) -> None:
        self._owns_snapshot = not isinstance(workspace, Snapshot)
        if not isinstance(workspace, Snapshot):
            workspace = Snapshot(workspace, for_an_init=since is None)
        self._handle = workspace._handle
        self._rows: dict[str, Any] = {"source": source, "since": since, "root_keys": root_keys}
        self._rows |= extract_options(select, fields, max_size)
        self.position: str = self._handle.ask("position", **self._rows)

    def split(self, parts: int) -> list[tuple[int, int]]:
        """Values for `root_keys` that together have every incident. Master data has none."""
        return [(low, high) for low, high in self._handle.ask("split", parts=parts, **self._rows)]

    def close(self) -> None:
        if self._owns_snapshot:
            self._handle.close()

    def __enter__(self) -> Extract:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._handle.stream(**self._rows)


class Snapshot:
    """All that is extracted from it agrees, whatever is written meanwhile.

    With `shared`, it is the snapshot of which `share()` gave that name, in any process. Unless
    `for_an_init` is false, it puts back a missing trigger, so that deltas can follow.
    """

    def __init__(
        self, workspace: PathLike, shared: str = "", threads: int = 0, for_an_init: bool = True
    ) -> None:
        self.folder = Path(workspace)
        self._handle = Handle(
            "snapshot",
            workspace,
            shared=shared,
            threads=threads,
            for_an_init=for_an_init and not shared,
        )

    def extract(
        self,
        source: str,
        select: Sequence[str] = (),
        fields: Sequence[str] = (),
        since: str | None = None,
    ) -> Extract:
        return Extract(self, source, select, fields, since)

    def share(self) -> str:
        """For a store in PostgreSQL. The name is good until this snapshot is closed."""
        return str(self._handle.ask("share"))

    def close(self) -> None:
        self._handle.close()

    def __enter__(self) -> Snapshot:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
