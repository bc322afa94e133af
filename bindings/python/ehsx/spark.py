"""spark.read.format("ehsx"), for a store in PostgreSQL.

Executors read ranges of incidents from a snapshot that the driver keeps open. Each needs this
package and the server's password, but not the workspace.
"""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema

from .errors import Error
from .snapshot import Extract, Snapshot

SETTINGS = "store.toml", "ehsx.toml"


def options(spark: Any, snapshot: Snapshot) -> dict[str, str]:
    """Makes the format known to `spark`, and gives the options that lead it to `snapshot`."""
    spark.dataSource.register(Incidents)
    files = [snapshot.folder / name for name in SETTINGS]
    return {
        "snapshot": snapshot.share(),
        "settings": json.dumps({file.name: file.read_text() for file in files if file.exists()}),
        "partitions": str(spark.sparkContext.defaultParallelism),
    }


@contextmanager
def extract(
    given: Mapping[str, str], root_keys: tuple[int, int] | None = None
) -> Iterator[Extract]:
    if "snapshot" not in given or "path" not in given:
        raise Error('use it as .options(**ehsx.spark.options(spark, snapshot)).load("DS01")')
    with tempfile.TemporaryDirectory(prefix="ehsx-") as folder:
        settings = json.loads(given["settings"])
        for name in SETTINGS:
            if name in settings:
                Path(folder, name).write_text(settings[name])
        with Snapshot(folder, given["snapshot"], threads=1) as snapshot:
            select, fields = given.get("select", "").splitlines(), given.get("fields", "")
            yield Extract(
                snapshot, given["path"], select, fields, given.get("since"), root_keys=root_keys
            )


class Reader(DataSourceReader):  # type: ignore[misc]
    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = given

    def partitions(self) -> list[Any]:
        """A delta, master data and an empty store are one partition."""
        with extract(self.given) as whole:
            ranges = [] if "since" in self.given else whole.split(int(self.given["partitions"]))
        return [InputPartition(each) for each in ranges] or [InputPartition(None)]

    def read(self, partition: Any) -> Iterator[Any]:
        with extract(self.given, partition.value) as rows:
            yield from pyarrow.RecordBatchReader.from_stream(rows)


class Incidents(DataSource):  # type: ignore[misc]
    @classmethod
    def name(cls) -> str:
        return "ehsx"

    def schema(self) -> Any:
        with extract(self.options) as rows:
            return from_arrow_schema(pyarrow.RecordBatchReader.from_stream(rows).schema)

    def reader(self, schema: Any) -> Reader:
        return Reader(dict(self.options))
