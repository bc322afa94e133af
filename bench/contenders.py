"""Ways to do one piece of work. Each returns its seconds and the rows that it delivered."""

import csv
import json
import os
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from stores import BUILD, EHSX, WORK, connect

Contender = Callable[[], tuple[float, int]]
OUT = WORK / "out"
ENVIRONMENTS = dict.fromkeys(("turbodbc", "openpyxl", "calamine", "save_workbook"), "importers")
ENVIRONMENTS |= {"turbodbc_insert": "importers", "connectorx": "connectorx"}
CORES = len(os.sched_getaffinity(0))


def timed(command: list[str], out: Path = OUT) -> tuple[float, str]:
    """A whole process, with its output in a new file. Also returns its messages."""
    out.unlink(missing_ok=True)
    with out.open("wb") as file:
        start = time.perf_counter()
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=True, text=True)
        return time.perf_counter() - start, done.stderr


def write_alone() -> float:
    """The seconds that it takes just to write as many bytes as the latest output has."""
    block = bytes(1 << 20)
    blocks = OUT.stat().st_size // len(block)
    OUT.unlink()
    with OUT.open("wb", buffering=0) as file:
        start = time.perf_counter()
        for _ in range(blocks):
            file.write(block)
        return time.perf_counter() - start


def csv_rows(file: Path) -> int:
    with file.open(newline="") as text:
        return sum(1 for _ in csv.reader(text)) - 1


def google_benchmarks(store: Path, pattern: str) -> dict[str, dict[str, float]]:
    done = subprocess.run(
        [str(BUILD / "release/bench/ehsx_bench"), f"--benchmark_filter={pattern}"]
        + ["--benchmark_format=json", "--benchmark_repetitions=5", "--benchmark_min_time=0.2"]
        + ["--benchmark_enable_random_interleaving=true"],
        env={**os.environ, "EHSX_BENCH_STORE": str(store)},
        capture_output=True,
        check=True,
    )
    runs = json.loads(done.stdout)["benchmarks"]
    medians = [run for run in runs if run.get("aggregate_name") == "median"]
    return {run["run_name"].removesuffix("/real_time"): run for run in medians}


def python_command(reader: str, job: Mapping[str, object], file: str = "readers.py") -> list[str]:
    environment = "lakes" if file == "lake_jobs.py" else ENVIRONMENTS.get(reader, "adbc")
    whole = dict(job, reader=reader, out=str(OUT), library=str(BUILD / "release/lib/ehsx"))
    python = str(BUILD / "conda" / environment / "bin/python")
    return [python, str(Path(__file__).with_name(file)), json.dumps(whole)]


def in_python(reader: str, job: Mapping[str, object], file: str = "readers.py") -> Contender:
    command = python_command(reader, job, file)

    def run() -> tuple[float, int]:
        seconds, rows = json.loads(subprocess.check_output(command))
        return seconds, rows

    return run


@dataclass
class Read:
    """One DataSource of one store: whole, or the incidents at `location`, or a delta."""

    store: Path
    source: str
    location: str | None = None
    delta: str | None = None

    def since(self) -> str | None:
        return self.delta and (self.store / f"{self.delta}.position").read_text()

    def queries(self, parts: int) -> list[str]:
        """The same rows and columns in hand-written SQL, split by key range.

        It does less than ehsx: dates stay text, and it does not look for orphans.
        """
        listed = subprocess.check_output([EHSX, "--json", "sources", self.source])
        (source,) = json.loads(listed)
        node, names = source["node"], [field["name"] for field in source["fields"][4:]]
        is_root = node == "incident"
        columns = ["'U' AS record_mode", "i.root_key", "0 AS node_key" if is_root else "t.node_key"]
        columns += ["i.incident_id", *names]
        tables = "incident i" if is_root else f"{node} t CROSS JOIN incident i USING (root_key)"
        if not is_root and (self.location or self.delta):
            tables = f"incident i CROSS JOIN {node} t USING (root_key)"
        select = f"SELECT {', '.join(columns)} FROM {tables} WHERE"
        with connect(self.store) as database:
            (step,) = database.execute(
                f"SELECT max(root_key) / {parts} + 1 FROM incident"
            ).fetchone()

        queries = []
        for part in range(parts):
            keys = f"root_key BETWEEN {part * step + 1} AND {(part + 1) * step}"
            if since := self.since():
                queries.append(
                    delta_query(select, node, len(names), int(since.split("/")[1]), keys)
                )
            else:
                at_location = f" AND location_id = '{self.location}'" if self.location else ""
                queries.append(f"{select} {keys}{at_location}")
        return queries

    def python(self, reader: str, into: str, parts: int = CORES) -> Contender:
        job = {
            "into": into,
            "store": str(self.store),
            "source": self.source,
            "select": [f"location_id={self.location}"] if self.location else [],
            "since": self.since(),
            "queries": self.queries(parts),
        }
        return in_python(reader, job)

    def ehsx(self, file_format: str) -> Contender:
        def run() -> tuple[float, int]:
            command = [EHSX, "-C", str(self.store), "--json", "extract", self.source]
            seconds, report = timed(command + ["--format", file_format])
            return seconds, json.loads(report)["sources"][self.source]["rows"]

        return run

    def sqlite_shell(self, mode: str) -> Contender:
        command = ["sqlite3", "-cmd", "PRAGMA cache_size = 64", f"-{mode}", "-header"]
        command += [str(self.store / "incidents.db"), *self.queries(1)]
        timed(command)
        with OUT.open("rb") as lines:
            rows = csv_rows(OUT) if mode == "csv" else sum(1 for _ in lines)
        return lambda: (timed(command)[0], rows)


def delta_query(select: str, node: str, fields: int, after: int, keys: str) -> str:
    log = f"change_document c WHERE number > {after} AND c.{keys}"
    counts = "node = 'incident'"
    same_row = "root_key = c.root_key"
    if node != "incident":
        counts = (
            f"(node = '{node}' OR (node IN ('incident', 'person') AND field IS NULL)"
            " OR field IN ('incident_id', 'occurred_on', 'location_id'))"
        )
        same_row += " AND node_key = c.node_key"
    return (
        f"{select} i.root_key IN (SELECT root_key FROM {log} AND {counts}) UNION ALL"
        " SELECT DISTINCT 'D', root_key, node_key,"
        " coalesce((SELECT incident_id FROM incident WHERE root_key = c.root_key), old_value)"
        f"{', NULL' * fields} FROM {log} AND node = '{node}' AND operation = 'D'"
        f" AND NOT EXISTS (SELECT 1 FROM {node} WHERE {same_row})"
    )


def peak_memory(command: list[str]) -> float:
    """In MiB, not counting mapped files."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        while child.poll() is None:
            for line in Path(f"/proc/{child.pid}/status").read_text().splitlines():
                if line.startswith("RssAnon:"):
                    peak = max(peak, int(line.split()[1]))
            time.sleep(0.005)
        if child.returncode != 0:
            raise subprocess.CalledProcessError(child.returncode, command)
    return peak / 1024
