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
            (self.merge if request.mode == "delta" else self.replace)(rows, commit)

    def replace(self, rows: Rows, commit: Any) -> None:
        write_deltalake(
            self.uri(rows.source),
            rows.without_record_mode(),
            mode="overwrite",
            schema_mode="overwrite",
            storage_options=self.options,
            commit_properties=commit,
        )

    def merge(self, rows: Rows, commit: Any) -> None:
        same_row = "old.root_key = new.root_key AND old.node_key = new.node_key"
        table = self.table(rows.source)
        before = table.version()
        (
            table.merge(rows, same_row, "new", "old", streamed_exec=False, commit_properties=commit)
            .when_matched_delete("new.record_mode = 'D'")
            .when_matched_update_all(except_cols=["record_mode"])
            .when_not_matched_insert_all("new.record_mode = 'U'", except_cols=["record_mode"])
            .execute()
        )
        # A merge that changes no row commits nothing.
        if table.version() == before:
            nothing = RecordBatchReader.from_batches(table.schema().to_arrow(), [])
            write_deltalake(table, nothing, mode="append", commit_properties=commit)
