"""The generated incidents in the throwaway PostgreSQL server that libpq's variables lead to."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from contenders import CORES, OUT, Contender, Read, csv_rows, in_python, timed
from stores import EHSX, WORK, connect, run_ehsx

TABLES = ("incident", "person", "injury")
QUIET = "SET client_min_messages = warning"

# The same rows as a user might have them: UUID keys, and injuries that know only their person.
THEIR_TABLES = """
CREATE SCHEMA theirs;
CREATE TABLE theirs.event AS SELECT md5(root_key::text)::uuid AS id, * FROM incident;
CREATE TABLE theirs.person AS SELECT md5(root_key || '.' || node_key)::uuid AS id,
  md5(root_key::text)::uuid AS event, * FROM person;
CREATE TABLE theirs.injury AS SELECT gen_random_uuid() AS id,
  md5(root_key || '.' || parent_key)::uuid AS person, * FROM injury;
SET search_path = theirs;
ALTER TABLE event DROP root_key, ADD PRIMARY KEY (id), ADD UNIQUE (incident_id);
ALTER TABLE person DROP root_key, DROP node_key, ADD PRIMARY KEY (id),
  ADD FOREIGN KEY (event) REFERENCES event;
ALTER TABLE injury DROP root_key, DROP node_key, DROP parent_key, ADD PRIMARY KEY (id),
  ADD FOREIGN KEY (person) REFERENCES person;
CREATE INDEX ON person (event);
CREATE INDEX ON injury (person);
"""

# For pgbench, with the table and the condition that picks incident :n.
WRITES = {
    "one edit": "UPDATE {} SET injured_count = coalesce(injured_count, 0) + 1"
    " WHERE incident_id = 'GEN-' || lpad(CAST(:n AS text), 8, '0');",
    "100 new incidents": "INSERT INTO {} ({}incident_id, status) SELECT {}gen_random_uuid(), 'open'"
    " FROM generate_series(1, 100);",
}


def psql(*commands: str) -> str:
    arguments = [word for command in commands for word in ("-c", command)]
    return subprocess.check_output(["psql", "-qAt", "-v", "ON_ERROR_STOP=1", *arguments], text=True)


def switch_triggers(table: str, on: bool) -> None:
    psql(f"ALTER TABLE {table} {'ENABLE' if on else 'DISABLE'} TRIGGER USER")


class Server:
    def __init__(self, original: Path, incidents: int) -> None:
        self.original, self.incidents = original, incidents
        self.url = "postgresql://{PGUSER}:{PGPASSWORD}@127.0.0.1:{PGPORT}/postgres".format(
            **os.environ
        )
        self.own, self.attached = WORK / "postgres", WORK / "attached"
        self.remove_workspaces()
        run_ehsx(self.own, "init", "--store", self.url)
        for table in TABLES:
            with connect(original) as database:
                names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            timed(["sqlite3", "-csv", str(original / "incidents.db"), f"SELECT * FROM {table}"])
            switch_triggers(table, False)
            psql(f"\\copy {table} ({', '.join(names)}) FROM '{OUT}' CSV")
            switch_triggers(table, True)
        psql("SELECT setval('incident_root_key_seq', max(root_key)) FROM incident", THEIR_TABLES)
        psql("VACUUM (FREEZE, ANALYZE)", "CHECKPOINT")
        run_ehsx(self.attached, "attach", self.url, "--root", "theirs.event", "--install")

    def remove_workspaces(self) -> None:
        for workspace in (self.own, self.attached):
            shutil.rmtree(workspace, ignore_errors=True)

    def remove(self) -> None:
        self.remove_workspaces()
        psql(QUIET, "DROP SCHEMA theirs, public CASCADE", "CREATE SCHEMA public")

    def queries(self, source: str, parts: int) -> list[str]:
        """The key range is given for both tables, since PostgreSQL does not infer it."""
        queries = []
        for query in Read(self.original, source).queries(parts):
            keys = query.split(" WHERE ")[1]
            also = "" if source == "DS01" else f" AND i.{keys}"
            queries.append(query.replace("CROSS JOIN", "JOIN") + also)
        return queries

    def python(self, reader: str, source: str, into: str, parts: int = CORES) -> Contender:
        job = {"into": into, "store": str(self.own), "source": source, "url": self.url}
        return in_python(reader, {**job, "queries": self.queries(source, parts)})

    def copy(self, source: str, parts: int, target: str) -> Contender:
        """With a psql for each part. `target` is a COPY with {} for the query and a file."""
        files = [f"{OUT}.{part}" for part in range(parts)]
        copies = [target.format(*pair) for pair in zip(self.queries(source, parts), files)]

        def run() -> tuple[float, int]:
            start = time.perf_counter()
            running = [subprocess.Popen(["psql", "-c", c], stdout=subprocess.PIPE) for c in copies]
            rows = sum(int(each.communicate()[0].split()[1]) for each in running)
            return time.perf_counter() - start, rows

        return run

    def delta(self, workspace: Path, table: str, source: str) -> Contender:
        """Of 1,000 changed incidents, by the program."""
        feed = ["extract", source, "--subscriber", source, "--mode"]
        run_ehsx(workspace, *feed, "init-empty")

        def run() -> tuple[float, int]:
            psql(
                f"UPDATE {table} SET occurred_on = occurred_on + 1 WHERE incident_id IN"
                f" (SELECT 'GEN-' || lpad(n::text, 8, '0') FROM"
                f" generate_series(1, {self.incidents}, {self.incidents // 1000}) AS n)"
            )
            return timed([EHSX, "-C", str(workspace), *feed, "delta"])[0], csv_rows(OUT)

        return run

    def pgbench(self, write: str, table: str, captured: bool) -> Contender:
        """The seconds for each transaction, with as many clients as there are cores."""
        script = WORK / "out.sql"
        key = ("id, ", "gen_random_uuid(), ") if table.startswith("theirs") else ("", "")
        command = ["pgbench", "-n", "-M", "prepared", f"-c{CORES}", "-T3", "-f", str(script)]

        def run() -> tuple[float, int]:
            script.write_text(
                f"\\set n random(1, {self.incidents})\n{WRITES[write].format(table, *key)}\n"
            )
            switch_triggers(table, captured)
            told = subprocess.check_output(command, text=True)
            return 1 / float(re.findall(r"tps = ([\d.]+)", told)[0]), 0

        return run

    def receive(self, source: str) -> tuple[Contender, Contender]:
        """A full run into a new table, by ehsx and by a pipe from ehsx into psql."""
        extract = [EHSX, "-C", str(self.original), "extract", source]

        def direct() -> tuple[float, int]:
            psql(QUIET, f"DROP TABLE IF EXISTS {source}")
            seconds, _ = timed(extract + ["--out", self.url])
            return seconds, int(psql(f"SELECT count(*) FROM {source}"))

        def piped() -> tuple[float, int]:
            psql(QUIET, "DROP TABLE IF EXISTS piped")
            psql(f"CREATE TABLE piped (mode text, LIKE {source})")
            key = "ALTER TABLE piped ADD PRIMARY KEY (root_key, node_key)"
            load = f"psql -q -c '\\copy piped FROM pstdin CSV HEADER' -c '{key}'"
            seconds, _ = timed(["sh", "-c", f'"$@" | {load}', "sh", *extract])
            return seconds, int(psql("SELECT count(*) FROM piped"))

        return direct, piped
