"""Makes a workspace on each kind of store with the released program, and goes on with today's.

After at most `apply` or `attach --install`, all data must be there, and each subscriber must go on
without an init, but for DS12, whose rules have changed. All data here is made up.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SAMPLE = sorted((Path(__file__).resolve().parent.parent / "data/sample").glob("*.csv"))

THEIR_TABLES = """
CREATE TABLE event (id {key} PRIMARY KEY, title text, status text, country text, event_date date,
                    occurred_at {instant});
CREATE TABLE involved (id integer PRIMARY KEY, event_id {key} REFERENCES event ON DELETE CASCADE,
                       name text, job_title text, treatment text);
CREATE TABLE harm (id integer PRIMARY KEY,
                   involved_id integer REFERENCES involved ON DELETE CASCADE, body_part text);
"""
THEIR_ROWS = """
INSERT INTO event VALUES ('E{n}', 'Slip {n}', 'open', 'US', '2024-03-{n:02}',
                          '2024-03-{n:02} 08:15:00Z');
INSERT INTO involved VALUES ({n}, 'E{n}', 'Person {n}', 'Fitter', 'medical');
INSERT INTO harm VALUES ({n}, {n}, 'hand');
"""

# What each subscriber with a folder takes. The folder of `tidy` is emptied as it is applied, and
# `open` has a request that was never delivered.
FEEDS = {
    "all": ["DS*"],
    "tidy": ["DS01", "DS03"],
    "open": ["DS01", "DS02", "--select", "status=open", "--fields", "title,DS02.name"],
}
LIBRARY = """
import sys, ehsx
with ehsx.Extract(sys.argv[1], "DS01", select=["status=open"], since=sys.argv[2] or None) as run:
    print(run.position)
"""


def must(command, allowed=(0,), **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode in allowed, f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def new_database(name):
    must(["psql", "-Xc", f"CREATE DATABASE {name}"])
    return f"postgresql:///{name}"


def apply_folders(feed, tables):
    """As a receiver does, which refuses a gap. The release's manifests do not show one."""
    for folder in sorted(feed.glob("[0-9]*")):
        manifest = json.loads((folder / "manifest.json").read_text())
        for name, source in manifest["sources"].items():
            last, rows = tables.get(name, (0, {}))
            if manifest["request"] <= last:
                continue
            assert manifest["mode"] != "delta" or source.get("previous", last) == last, folder
            rows = rows if manifest["mode"] == "delta" else {}
            for row in map(json.loads, (folder / source["file"]).read_text().splitlines()):
                key = tuple(row.values())[1:3]
                rows.pop(key, None)
                if row["record_mode"] == "U":
                    rows[key] = row
            tables[name] = manifest["request"], rows
    return tables


def assert_same(had, has, what):
    """Today's program may have further fields, DataSources and codes."""
    for name, (_, rows) in had.items():
        now = has[name][1]
        assert name == "MD03" or rows.keys() == now.keys(), f"{what}: {name} has other rows"
        for key, row in rows.items():
            assert row.items() <= now[key].items(), f"{what}: {name} has {row}, not {now[key]}"


class Upgrade:
    def __init__(self, released, folder, attached, on_server):
        self.program, self.folder, self.attached = released, folder, attached
        self.workspace = folder / "plant"
        self.on_server = on_server
        self.database = folder / "theirs.db" if attached else self.workspace / "incidents.db"
        if on_server:
            self.database = new_database(folder.name)
        self.receiver = new_database(folder.name + "_receiver")
        self.root, self.id = ("event", "id") if attached else ("incident", "incident_id")
        self.feeds = {name: {} for name in FEEDS}
        self.edits = 0

    def ehsx(self, *arguments, allowed=(0,)):
        return must([self.program, "-C", self.workspace, *arguments], allowed)

    def answer(self, *arguments):
        return json.loads(self.ehsx("--json", *arguments, allowed=(0, 3)))

    def sql(self, script, database=None):
        if database or self.on_server:
            psql = ["psql", "-XqAtv", "ON_ERROR_STOP=1", database or self.database]
            return must(psql, input=script)
        return must(["sqlite3", "-bail", self.database], input=script)

    def library(self, since=""):
        path = dict(os.environ, PYTHONPATH=self.program.parent / "lib/ehsx")
        return must([sys.executable, "-Bc", LIBRARY, self.workspace, since], env=path).strip()

    def edit(self):
        self.edits += 1
        chosen = f"SELECT {self.id} FROM {self.root} ORDER BY 1 LIMIT 1 OFFSET {self.edits + 1}"
        self.sql(f"UPDATE {self.root} SET title = 'edit {self.edits}', status = 'open'"
                 f" WHERE {self.id} = ({chosen})")
        if self.attached:
            self.sql(f"DELETE FROM harm WHERE id = {self.edits}")
            self.sql(THEIR_ROWS.format(n=20 + self.edits))
        else:
            self.ehsx("generate", "--changes", 10, "--seed", self.edits)

    def deliver(self, mode, names=tuple(FEEDS)):
        for name in names:
            feed = self.folder / name
            self.ehsx("extract", *FEEDS[name], "--mode", mode, "--subscriber", name,
                      "--format", "jsonl", "--out", feed)
            apply_folders(feed, self.feeds[name])
        for applied in (self.folder / "tidy").glob("[0-9]*"):
            shutil.rmtree(applied)
        self.ehsx("extract", "DS01", "--mode", mode, "--subscriber", "bi", "--out", self.receiver)

    def full_run(self, *arguments):
        with tempfile.TemporaryDirectory() as out:
            self.ehsx("extract", *arguments, "--format", "jsonl", "--out", out)
            return apply_folders(Path(out), {})

    def make_store(self):
        if self.attached:
            instant = "timestamptz" if self.on_server else "datetime"
            self.sql(THEIR_TABLES.format(key="varchar(20)", instant=instant))
            self.sql("".join(THEIR_ROWS.format(n=n) for n in range(1, 13)))
            self.ehsx("attach", self.database, "--root", "event")
            self.ehsx("attach", "--install")
            return
        self.workspace.mkdir()
        (self.workspace / "ehsx.toml").write_text('node.incident.fields = [{ name = "shift" }]')
        self.ehsx("init", *(["--store", self.database] if self.on_server else []))
        self.ehsx("import", *SAMPLE)
        self.ehsx("generate", "--incidents", 200)
        self.sql("UPDATE incident SET title = 'corrected', shift = 'late'"
                 " WHERE incident_id = 'INC-1002'")

    def use_release(self):
        self.make_store()
        self.deliver("init")
        self.ehsx("load")
        self.position = self.library()
        self.held = "E11" if self.attached else "INC-1001"
        self.sql(f"UPDATE {self.root} SET country = 'usa!' WHERE {self.id} = '{self.held}'")
        self.edit()
        self.deliver("delta")
        self.ehsx("load", allowed=(3,))
        self.ehsx("errors", "edit", self.held, "country=US")
        self.edit()
        self.deliver("delta", ["all"])
        assert self.ehsx("queue", "open", "DS01", "DS02", "--subscriber", "open")
        self.edit()

    def holdings(self):
        lists = ["changes", "errors list", "errors history", "queue requests", "warehouse requests"]
        return [self.answer(*command.split()) for command in lists]

    def go_on(self, today):
        rows, holdings = self.full_run("*"), self.holdings()
        self.program = today
        self.ehsx(*(["attach", "--install"] if self.attached else ["apply"]))
        del rows["DS12"]
        assert_same(rows, self.full_run("*"), "the store")
        for had, has in zip(holdings, self.holdings()):
            assert had and is_within(had, has), f"{had} has become {has}"

        concerns = self.answer("status")["concerns"]
        needed = [each for each in concerns if each["code"] == "init_needed"]
        assert len(needed) == 1, needed
        command = shlex.split(needed[0]["remedy"].partition(": ehsx ")[2])
        assert command[:4] == ["extract", "DS12", "--mode", "init"], command
        must([today, *command, "--format", "jsonl", "--out", self.folder / "all"])

        for _ in range(2):
            self.deliver("delta")
            self.position = self.library(self.position)
            for name, arguments in FEEDS.items():
                assert_same(self.feeds[name], self.full_run(*arguments), f"the feed of {name}")
            titles = "SELECT count(*), count(DISTINCT title), max(length(title)) FROM "
            assert self.sql(titles + "ds01", self.receiver) == self.sql(titles + self.root)
            self.ehsx("load", allowed=(0, 3))
            self.edit()

        self.ehsx("errors", "retry")
        self.ehsx("load")
        self.ehsx("verify")
        self.deliver("delta")
        self.ehsx("status")
        if not self.attached:
            self.ehsx("import", *SAMPLE, allowed=(3,))
            assert "corrected" in self.sql("SELECT title FROM incident")


def is_within(had, has):
    """Today's JSON may have further keys."""
    if isinstance(had, dict):
        return all(key in has and is_within(value, has[key]) for key, value in had.items())
    if isinstance(had, list):
        return len(had) == len(has) and all(map(is_within, had, has))
    return had == has


def main():
    parser = argparse.ArgumentParser(prog="./run upgrade", description=__doc__)
    parser.add_argument("released", type=Path)
    parser.add_argument("today", type=Path)
    options = parser.parse_args()
    if "EHSX_TEST_SERVER" not in os.environ:
        sys.exit("this needs the throwaway server that ./run upgrade starts")
    for attached in (False, True):
        for on_server in (False, True):
            name = f"{'attached' if attached else 'own'}_{'postgresql' if on_server else 'sqlite'}"
            with tempfile.TemporaryDirectory() as parent:
                folder = Path(parent) / name
                folder.mkdir()
                upgrade = Upgrade(options.released.resolve(), folder, attached, on_server)
                upgrade.use_release()
                upgrade.go_on(options.today.resolve())
            print(f"{name}: all data is there, and only DS12 needed an init")


if __name__ == "__main__":
    main()
