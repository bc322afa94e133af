"""The warehouse's work, and what it is compared with."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from contenders import OUT, timed
from stores import BUILD, EHSX, WORK, ask_ehsx, empty_queue, run_ehsx


class Loads:
    """On a copy of `original`, since deltas change it. Each method is a Contender."""

    def __init__(self, original: Path, incidents: int) -> None:
        self.store = WORK / f"loaded-{incidents}"
        self.changes = incidents // 1000
        self.seed = 100
        shutil.rmtree(self.store, ignore_errors=True)
        shutil.copytree(original, self.store)

    def load(self) -> tuple[float, int]:
        seconds, _ = timed([EHSX, "-C", str(self.store), "--json", "load"])
        return seconds, json.loads(OUT.read_text())["requests"][0]["rows"]

    def first(self) -> tuple[float, int]:
        (self.store / "warehouse.db").unlink(missing_ok=True)
        empty_queue(self.store)
        return self.load()

    def delta(self) -> tuple[float, int]:
        self.seed += 1
        run_ehsx(self.store, "generate", "--changes", self.changes, "--seed", self.seed)
        return self.load()

    def adbc_reload(self) -> tuple[float, int]:
        """It reads the finished DSOs, so it has the same rows without joining or classifying."""
        source = WORK / "dsos"
        source.mkdir(exist_ok=True)
        (source / "incidents.db").unlink(missing_ok=True)
        (source / "incidents.db").symlink_to(self.store / "warehouse.db")
        target = WORK / "reloaded.db"
        queries = [f"SELECT * FROM ds{number:02}" for number in range(1, 14)]
        job = {"reader": "reload", "store": str(source), "queries": queries, "out": str(target)}
        python = str(BUILD / "conda/adbc/bin/python")
        timed([python, str(Path(__file__).with_name("readers.py")), json.dumps(job)])
        target.unlink()
        shutil.rmtree(source)
        seconds, rows = json.loads(OUT.read_text())
        return seconds, rows

    def verify(self) -> tuple[float, int]:
        seconds, _ = timed([EHSX, "-C", str(self.store), "--json", "verify"])
        return seconds, json.loads(OUT.read_text())["rows"]

    def read_both(self) -> tuple[float, int]:
        """Twice ehsx's own full read of the store, with nothing done to the rows."""
        start, rows = time.perf_counter(), 0
        for number in range(1, 14):
            counted = ask_ehsx(
                self.store, "--json", "check", f"DS{number:02}", "--count", "--records", 10000
            )
            rows += json.loads(counted)["total_rows"]
        return 2 * (time.perf_counter() - start), rows


def with_own_table(store: Path) -> Path:
    """A workspace whose DataSource OWN is a user's table, with the rows and columns of DS01."""
    own = WORK / "own"
    shutil.rmtree(own, ignore_errors=True)
    shutil.copytree(store, own)
    with closing(sqlite3.connect(own / "incidents.db", isolation_level=None)) as database:
        (sql,) = database.execute(
            "SELECT sql FROM sqlite_schema WHERE name = 'incident'"
        ).fetchone()
        database.execute(sql.replace('"incident"', "own", 1))
        database.execute("INSERT INTO own SELECT * FROM incident")
    types = {"significant": "boolean", "occurred_at": "timestamp"}
    types |= {name: "date" for name in ("occurred_on", "reported_on", "closed_on")}
    lines = ["[source.OWN]", "table = 'own'"] + [f"types.{k} = '{v}'" for k, v in types.items()]
    (own / "ehsx.toml").write_text("\n".join(lines))
    return own
