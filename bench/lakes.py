"""The Python package's work, and what it is compared with."""

import os
import shutil
from pathlib import Path

from contenders import CORES, Contender, Read, in_python, python_command
from postgres import Server
from stores import WORK, empty_queue, run_ehsx


def lake_job(reader: str, store: Path, **more: object) -> Contender:
    return in_python(reader, {"store": str(store), "source": "DS01", **more}, "lake_jobs.py")


class Lake:
    """DS01 in DuckDB or Delta Lake, from a copy of `original`. Each method is a Contender."""

    def __init__(self, original: Path, receiver: str, changes: int) -> None:
        self.folder = WORK / "lake"
        self.store = shutil.copytree(original, self.folder / "store", dirs_exist_ok=True)
        self.receiver, self.changes, self.seed = receiver, changes, 200

    def job(self, reader: str, is_new: bool, **more: object) -> tuple[float, int]:
        folder = self.folder / reader
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        place = str(folder / "tables")
        return lake_job(reader, self.store, receiver=self.receiver, place=place, **more)()

    def init(self) -> tuple[float, int]:
        empty_queue(self.store)
        return self.job("deliver", True, mode="init")

    def delta(self) -> tuple[float, int]:
        self.seed += 1
        run_ehsx(self.store, "generate", "--changes", self.changes, "--seed", self.seed)
        return self.job("deliver", False, mode="delta")

    def adbc(self) -> tuple[float, int]:
        job = {"store": str(self.store), "queries": Read(self.store, "DS01").queries(1)}
        return self.job("reload_by_adbc", True, adbc=python_command("adbc_to_a_pipe", job))


def spark_reads(server: Server) -> tuple[Contender, Contender]:
    """By ehsx and by JDBC, each with a partition for each core."""
    jdbc = {
        "url": f"jdbc:postgresql://127.0.0.1:{os.environ['PGPORT']}/postgres",
        "user": os.environ["PGUSER"],
        "password": os.environ["PGPASSWORD"],
        "dbtable": "incident",
        "partitionColumn": "root_key",
        "lowerBound": 1,
        "upperBound": server.incidents,
        "numPartitions": CORES,
        "fetchsize": 10_000,
    }
    return lake_job("spark_read", server.own), lake_job("spark_read", server.own, jdbc=jdbc)
