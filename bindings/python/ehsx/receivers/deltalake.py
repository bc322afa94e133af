"""Delta tables. Each is committed by itself, with application transactions as its ledger."""

import struct

from typing import Any

from arro3.core import RecordBatchReader  # it comes with deltalake
from deltalake import CommitProperties, DeltaTable, Transaction, write_deltalake

from ..request import Applied, Request, Rows

# A transaction holds 64 bits, so a request's ID takes two. Unlike what else a commit says, they
# outlast the cleaning of the log.
TRANSACTIONS = "ehsx.request", "ehsx.id.high", "ehsx.id.low"
COMMITS_SEARCHED = 1000


def incidents_in(rows: Rows) -> str:
    """As a condition. Replacing their rows takes under half the time that a merge does."""
    batches = RecordBatchReader.from_arrow(rows)
    root_keys = {key for batch in batches for key in batch["root_key"].to_pylist()}
    return f"root_key IN ({','.join(map(str, sorted(root_keys)))})"


class DeltaLake:
    def __init__(self, location: str, storage_options: dict[str, str] | None) -> None:
        self.name = location.rstrip("/")
        self.options = storage_options

    def uri(self, source: str) -> str:
        return f"{self.name}/{source.lower()}"

    def has_table(self, source: str) -> bool:
        return bool(DeltaTable.is_deltatable(self.uri(source), self.options))

    def table(self, source: str) -> Any:
        return DeltaTable(self.uri(source), storage_options=self.options)

    def last(self, source: str) -> Applied | None:
        if not self.has_table(source):
            return None
        table = self.table(source)
        number, *halves = (table.transaction_version(name) for name in TRANSACTIONS)
        if number is None:
            return None
        request_id = struct.pack(">qq", *halves).hex()
        for limit in 1, COMMITS_SEARCHED:
            for commit in table.history(limit):
                # That takes back rows and leaves the transactions, so no delta may follow.
                if commit.get("operation") == "RESTORE":
                    request_id = ""
                if "ehsx.sender" in commit:
                    return Applied(
                        number, request_id, commit["ehsx.subscriber"], commit["ehsx.sender"]
                    )
        return Applied(number, request_id, "", "")

    def apply(self, request: Request) -> None:
        applied = request.applied
        for rows in request.sources.values():
            versions = applied.number, *struct.unpack(">qq", bytes.fromhex(applied.id))
            commit = CommitProperties(
                custom_metadata={
                    "ehsx.subscriber": applied.subscriber,
                    "ehsx.sender": applied.sender,
                },
                app_transactions=[Transaction(*each) for each in zip(TRANSACTIONS, versions)],
            )
            is_delta = request.mode == "delta"
            write_deltalake(
                self.uri(rows.source),
                rows.kept(),
                mode="overwrite",
                predicate=incidents_in(rows) if is_delta else None,
                schema_mode=None if is_delta else "overwrite",
                storage_options=self.options,
                commit_properties=commit,
            )
