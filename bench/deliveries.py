"""Deliveries to databases by ODBC, and deltas that follow the store."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from contenders import OUT, in_python, timed
from mariadb_server import mariadb_server
from postgres import psql
from sources import mariadb_url, postgres_odbc_url, with_driver_file
from stores import EHSX, WORK, connect, empty_queue, run_ehsx


@dataclass
class OdbcReceiver:
    """Both contenders put the rows of DS01 into an empty table with the same columns and key."""

    name: str
    url: str
    client: list[str]  # that takes a statement next
    store: Path

    def ehsx(self) -> tuple[float, int]:
        timed([*self.client, "DROP TABLE IF EXISTS ds01"])
        extract = [EHSX, "-C", str(self.store), "--json", "extract", "DS01", "--out", self.url]
        return timed(extract)[0], json.loads(OUT.read_text())["sources"]["DS01"]["rows"]

    def turbodbc(self) -> tuple[float, int]:
        """It is handed the rows in Arrow's format, so it need not extract them."""
        timed([*self.client, "TRUNCATE ds01"])
        file = WORK / "rows"
        timed([EHSX, "-C", str(self.store), "extract", "DS01", "--format", "arrow"], out=file)
        job = {"url": with_driver_file(self.url), "file": str(file)}
        result = in_python("turbodbc_insert", job)()
        file.unlink()
        return result


def odbc_receivers(store: Path) -> Iterator[OdbcReceiver]:
    empty_queue(store)
    psql("CREATE DATABASE theirs")
    yield OdbcReceiver("PostgreSQL", postgres_odbc_url(), ["psql", "-q", "theirs", "-c"], store)
    psql("DROP DATABASE theirs")
    with mariadb_server("--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G") as server:
        grant = "CREATE DATABASE theirs; GRANT ALL ON theirs.* TO ehsx IDENTIFIED BY 'ehsx'"
        timed([*server.client, "-e", grant])
        yield OdbcReceiver("MariaDB", mariadb_url(server), [*server.client, "theirs", "-e"], store)


@dataclass
class Follower:
    """`extract all --follow` into a folder, on a store that this edits."""

    store: Path
    pid: int
    requests: int = 1

    def latencies(self, commits: int) -> list[float]:
        """From each commit until its folder is there. The pauses keep it out of step."""
        seconds = []
        with connect(self.store) as database:
            (last,) = database.execute("SELECT max(root_key) FROM incident").fetchone()
            edit = """UPDATE incident SET occurred_on = date(occurred_on, '-1 day') WHERE root_key =
                (SELECT max(root_key) FROM incident WHERE root_key <= ? AND occurred_on NOT NULL)"""
            for _ in range(commits):
                self.requests += 1
                time.sleep(self.requests * 7 % 25 / 1000)
                database.execute(edit, [last - self.requests * 7919 % (last // 2)])
                start = time.perf_counter()
                while not (self.store / f"feed/{self.requests:010}").exists():
                    time.sleep(0.001)
                seconds.append(time.perf_counter() - start)
        return seconds

    def resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def idle_share(self, seconds: float) -> float:
        """Of one core."""

        def used() -> int:
            return sum(map(int, Path(f"/proc/{self.pid}/stat").read_text().split()[13:15]))

        before = used()
        time.sleep(seconds)
        return (used() - before) / os.sysconf("SC_CLK_TCK") / seconds


@contextmanager
def follower(original: Path) -> Iterator[Follower]:
    store = shutil.copytree(original, WORK / "followed", dirs_exist_ok=True)
    empty_queue(store)
    feed = ["extract", "all", "--out", str(store / "feed"), "--mode"]
    run_ehsx(store, *feed, "init-empty")
    command = [EHSX, "-C", str(store), *feed, "delta", "--follow"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        try:
            time.sleep(1)
            yield Follower(store, run.pid)
        finally:
            run.terminate()
    shutil.rmtree(store)
