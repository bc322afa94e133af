"""A folder with a store, and all that can be done with it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .native import PathLike
from .program import run_program
from .receivers import Receiver, deliver
from .request import Request
from .snapshot import Snapshot


class Workspace:
    """It holds nothing open. Commands take their options as keywords, and give their JSON."""

    def __init__(self, folder: PathLike = ".") -> None:
        self.folder = Path(folder).absolute()

    def snapshot(self) -> Snapshot:
        return Snapshot(self.folder)

    def request(
        self,
        sources: Sequence[str] = "all",
        subscriber: str = "default",
        mode: str = "delta",
        select: Sequence[str] = (),
        fields: Sequence[str] = (),
    ) -> Request:
        return Request(self.folder, sources, subscriber, mode, select, fields)

    def to_duckdb(
        self,
        database: Any,
        sources: Sequence[str] = "all",
        subscriber: str = "duckdb",
        mode: str | None = None,
        select: Sequence[str] = (),
        fields: Sequence[str] = (),
    ) -> dict[str, int]:
        """Brings a DuckDB file or connection up to date, and gives each DataSource's rows.

        Without a `mode`, that is an init if it has no table of ehsx yet, and otherwise a delta.
        """
        from .receivers.duckdb import duckdb_receiver

        with duckdb_receiver(database) as receiver:
            return deliver(self.folder, receiver, sources, subscriber, mode, select, fields)

    def to_deltalake(
        self,
        location: PathLike,
        sources: Sequence[str] = "all",
        subscriber: str = "deltalake",
        mode: str | None = None,
        select: Sequence[str] = (),
        fields: Sequence[str] = (),
        storage_options: dict[str, str] | None = None,
    ) -> dict[str, int]:
        """The same for Delta tables below a folder or a URL such as s3://bucket/safety."""
        from .receivers.deltalake import DeltaLake

        receiver: Receiver = DeltaLake(os.fspath(location), storage_options)
        return deliver(self.folder, receiver, sources, subscriber, mode, select, fields)

    def run(self, command: str, *arguments: PathLike | int, **options: object) -> Any:
        """Any command that has a result in JSON, such as "init" or "queue purge"."""
        return run_program(self.folder, command, [str(each) for each in arguments], options)

    def import_from(self, *files_or_url: PathLike, **options: object) -> Any:
        return self.run("import", *files_or_url, **options)

    def load(self, *sources: str, **options: object) -> Any:
        return self.run("load", *sources, **options)

    def status(self, **options: object) -> Any:
        return self.run("status", **options)

    def report(self, name: str = "rates", **options: object) -> Any:
        """Its option `from` is spelt `from_`."""
        return self.run("report", name, **options)
