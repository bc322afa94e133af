"""Tables in DuckDB. A request and its lines in ehsx_request are one transaction."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from typing import Any

import duckdb

from ..request import Applied, Request

LEDGER = """
    CREATE TABLE IF NOT EXISTS ehsx_request (
      source text PRIMARY KEY, number bigint, id text, subscriber text, sender text,
      applied_at timestamptz)"""
LAST = "SELECT number, id, subscriber, sender FROM ehsx_request WHERE source = ?"
TABLES = """
    SELECT lower(table_name) FROM information_schema.tables
    WHERE table_catalog = current_database() AND table_schema = current_schema()"""
INIT = 'CREATE OR REPLACE TABLE "{table}" AS SELECT * EXCLUDE (record_mode) FROM ehsx_stream'
DELTA = """
    CREATE TEMP TABLE ehsx_delta AS FROM ehsx_stream;
    DELETE FROM "{table}" WHERE root_key IN (SELECT root_key FROM ehsx_delta);
    INSERT INTO "{table}" BY NAME
      SELECT * EXCLUDE (record_mode) FROM ehsx_delta WHERE record_mode = 'U';
    DROP TABLE ehsx_delta"""


class DuckDb:
    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self.name = f"DuckDB {connection.execute('SELECT current_database()').fetchone()[0]}"
        connection.execute(LEDGER)

    def last(self, source: str) -> Applied | None:
        line = self.connection.execute(LAST, [source.lower()]).fetchone()
        return Applied(*line) if line and self.has_table(source) else None

    def has_table(self, source: str) -> bool:
        return (source.lower(),) in self.connection.execute(TABLES).fetchall()

    def apply(self, request: Request) -> None:
        self.connection.begin()
        try:
            for rows in request.sources.values():
                table = rows.source.lower()
                self.connection.register("ehsx_stream", rows)
                statements = DELTA if request.mode == "delta" else INIT
                self.connection.execute(statements.format(table=table))
                self.connection.unregister("ehsx_stream")
                self.connection.execute(
                    "INSERT OR REPLACE INTO ehsx_request VALUES (?, ?, ?, ?, ?, now())",
                    [table, *astuple(request.applied)],
                )
        except BaseException:
            self.connection.rollback()
            raise
        self.connection.commit()


@contextmanager
def duckdb_receiver(database: Any) -> Iterator[DuckDb]:
    """A connection stays its caller's."""
    if isinstance(database, str | os.PathLike):
        with duckdb.connect(os.fspath(database)) as connection:
            yield DuckDb(connection)
    else:
        yield DuckDb(database)
