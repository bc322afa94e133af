"""The generated stores that the comparison runs on. They are kept in build/bench."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
EHSX = str(BUILD / "release/ehsx")
WORK = BUILD / "bench"

sys.path.insert(0, str(BUILD / "release/lib/ehsx"))
import ehsx  # noqa: E402


def run_ehsx(store: Path, *arguments: object) -> None:
    ask_ehsx(store, *arguments)


def ask_ehsx(store: Path, *arguments: object) -> str:
    command = [EHSX, "-C", str(store), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def connect(store: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(store / "incidents.db", isolation_level=None))


def _kept(name: str, make: Callable[[Path], None]) -> Path:
    store = WORK / name
    if not store.exists():
        print(f"making {store}", file=sys.stderr)
        draft = WORK / "unfinished"
        shutil.rmtree(draft, ignore_errors=True)
        make(draft)
        draft.rename(store)
    return store


def generated(incidents: int, seed: int) -> Path:
    """Has a file NAME.position for each of the deltas every, one_percent and thousand."""

    def mark(store: Path, name: str) -> None:
        with ehsx.Extract(store, "DS01") as extract:
            (store / f"{name}.position").write_text(extract.position)

    def make(store: Path) -> None:
        run_ehsx(store, "init")
        run_ehsx(store, "generate", "--incidents", incidents, "--seed", seed)
        mark(store, "every")
        with connect(store) as database:
            database.execute("UPDATE incident SET occurred_on = date(occurred_on, '-1 day')")
        mark(store, "one_percent")
        run_ehsx(store, "generate", "--changes", max(incidents // 100 - 1000, 0), "--seed", 2)
        mark(store, "thousand")
        run_ehsx(store, "generate", "--changes", 1000, "--seed", 3)

    return _kept(f"{incidents}-{seed}", make)


def copied(original: Path, copies: int) -> Path:
    """Copies of each incident with its persons and injuries; generating them takes too long."""

    def make(store: Path) -> None:
        run_ehsx(store, "init")
        with connect(store) as database:
            database.execute("ATTACH ? AS original", [str(original / "incidents.db")])
            (step,) = database.execute("SELECT max(root_key) FROM original.incident").fetchone()
            for table in ("location", "hours_worked"):
                database.execute(f"INSERT INTO main.{table} SELECT * FROM original.{table}")
            for table in ("incident", "person", "injury"):
                names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
                made = {
                    "root_key": "root_key + ?1 * ?2",
                    "incident_id": "iif(?1, ?1, '') || incident_id",
                }
                columns = ", ".join(made.get(name, name) for name in names)
                for copy in range(copies):
                    insert = f"INSERT INTO main.{table} SELECT {columns} FROM original.{table}"
                    database.execute(insert, [copy, step])

    return _kept(f"{original.name}-times-{copies}", make)


def real() -> dict[str, Path]:
    """The public exports in the folder that EHSX_REAL_DATA names, if it is set."""
    files = {
        "cer": "cer/incidents_en_2023-08-02.csv",
        "epa-rmp": "epa-rmp/accidents_2025-01-04.csv",
        "osha-severe-injury": "osha/severe_injuries.csv",
    }
    folder = os.environ.get("EHSX_REAL_DATA")

    def imported(profile: str, file: Path) -> Path:
        def make(store: Path) -> None:
            run_ehsx(store, "init")
            run_ehsx(store, "import", file, "--profile", profile)

        return _kept(profile, make)

    return {name: imported(name, Path(folder, file)) for name, file in files.items() if folder}


def untuned(original: Path, incidents: int) -> dict[str, Path]:
    """Stores that are unlike a freshly generated one."""

    def narratives(store: Path) -> None:
        shutil.copytree(generated(incidents // 10, 7), store)
        with connect(store) as database:
            database.execute(
                "UPDATE incident SET description ="
                " replace(printf('%.*c', 5 + root_key * 7919 % 30, '*'), '*', description || ' ')"
            )

    def worn(store: Path) -> None:
        shutil.copytree(original, store)
        run_ehsx(store, "generate", "--changes", incidents, "--seed", 9)

    found = {
        "long narratives": _kept(f"{original.name}-narratives", narratives),
        "a worn store": _kept(f"{original.name}-worn", worn),
    }
    if export := real().get("cer"):
        with connect(export) as database:
            (count,) = database.execute("SELECT count(*) FROM incident").fetchone()
        found["a real export, repeated"] = copied(export, incidents // count)
    return found


@contextmanager
def busy_writer(store: Path) -> Iterator[None]:
    """Meanwhile, another connection edits an incident 100 times a second."""
    stop = threading.Event()

    def write() -> None:
        with connect(store) as database:
            database.execute("PRAGMA synchronous = NORMAL")
            (last,) = database.execute("SELECT max(root_key) FROM incident").fetchone()
            due = time.monotonic()
            while not stop.wait(max(0.0, (due := due + 0.01) - time.monotonic())):
                database.execute(
                    "UPDATE incident SET injured_count = coalesce(injured_count, 0) + 1"
                    " WHERE root_key = ?",
                    [random.randint(1, last)],
                )

    writer = threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        stop.set()
        writer.join()


def empty_queue(store: Path) -> None:
    for file in store.glob("queue.db*"):
        file.unlink()
    run_ehsx(store, "queue", "clean")


def queue_volume(store: Path) -> tuple[int, int]:
    """The bytes of an init of every DataSource, before and after compression."""
    empty_queue(store)
    run_ehsx(store, "queue", "open", "DS*", "--mode", "init")
    queues = json.loads(ask_ehsx(store, "--json", "queue", "list"))
    empty_queue(store)
    return sum(q["raw_bytes"] for q in queues), sum(q["stored_bytes"] for q in queues)


def queue_size(incidents: int, subscribers: int) -> int:
    """Of queue.db, once each subscriber has taken an init and five deltas of every DataSource."""
    store = WORK / "subscribed"
    shutil.copytree(generated(incidents, 1), store)
    for step, mode in enumerate(["init"] + 5 * ["delta"]):
        run_ehsx(store, "generate", "--changes", incidents // 100, "--seed", 10 + step)
        for name in range(subscribers):
            feed = ["--subscriber", name, "--out", store / f"feed{name}"]
            run_ehsx(store, "extract", "DS*", "--mode", mode, *feed)
    size = (store / "queue.db").stat().st_size
    shutil.rmtree(store)
    return size
