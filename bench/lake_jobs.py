"""Times one job of the Python package or of its peer, as readers.py does."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any


import deltalake
import duckdb
import polars
import pyarrow

Job = dict[str, Any]
JOB: Job = json.loads(sys.argv[1])
sys.path.insert(0, JOB["library"])
import ehsx  # noqa: E402


def into_polars() -> int:
    with ehsx.Extract(JOB["store"], JOB["source"]) as rows:
        return len(polars.DataFrame(rows))


def into_memory() -> int:
    with ehsx.Extract(JOB["store"], JOB["source"]) as rows:
        return int(pyarrow.table(rows).num_rows)


def deliver() -> int:
    method = getattr(ehsx.Workspace(JOB["store"]), "to_" + JOB["receiver"])
    return int(method(JOB["place"], JOB["source"], mode=JOB["mode"])[JOB["source"]])


def reload_by_adbc() -> Callable[[], int]:
    """ADBC runs in a process of its own, since no Python on conda-forge has it and deltalake."""
    reader = subprocess.Popen(JOB["adbc"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert reader.stdin and reader.stdout
    go, rows = reader.stdin, reader.stdout
    rows.readline()

    def reload() -> int:
        go.close()
        batches = pyarrow.ipc.open_stream(rows)
        if JOB["receiver"] == "deltalake":
            deltalake.write_deltalake(JOB["place"], batches, mode="overwrite")
            return int(deltalake.DeltaTable(JOB["place"]).count())
        with duckdb.connect(JOB["place"]) as database:
            database.register("batches", batches)
            return int(database.execute("CREATE TABLE t AS FROM batches").fetchall()[0][0])

    return reload


def spark_read() -> Callable[[], int]:
    """Into Spark's sink that drops its rows. Starting Spark and a first read are not timed."""
    import ehsx.spark
    from pyspark.sql import SparkSession

    os.environ.update(
        PYSPARK_PYTHON=sys.executable, PYTHONPATH=JOB["library"], SPARK_LOCAL_IP="127.0.0.1"
    )

    builder = SparkSession.builder.master("local[*]").config("spark.ui.enabled", False)
    builder = builder.config("spark.driver.extraClassPath", "/usr/share/java/postgresql.jar")
    spark = builder.getOrCreate()

    def read() -> int:
        with ehsx.Snapshot(JOB["store"]) as snapshot:
            if "jdbc" in JOB:
                frame = spark.read.format("jdbc").options(**JOB["jdbc"]).load()
            else:
                options = ehsx.spark.options(spark, snapshot)
                frame = spark.read.format("ehsx").options(**options).load(JOB["source"])
            frame.write.format("noop").mode("overwrite").save()
        return 0

    read()
    return read


def main() -> None:
    plain = {each.__name__: each for each in (into_polars, into_memory, deliver)}
    prepared = {each.__name__: each for each in (reload_by_adbc, spark_read)}
    job = plain.get(JOB["reader"]) or prepared[JOB["reader"]]()
    if JOB["reader"].startswith("into_"):
        job()
    start = time.perf_counter()
    rows = job()
    print(json.dumps([time.perf_counter() - start, rows]))


if __name__ == "__main__":
    main()
