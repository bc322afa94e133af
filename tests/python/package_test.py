"""The Python package. It runs in an environment that has Polars, DuckDB and deltalake."""

import contextlib
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import unittest

import duckdb
import ehsx
import polars
from deltalake import DeltaTable
from package import PackageTest, run_snippet


ENDLESS = '''
[source.ENDLESS]
row_node = "incident"
types = { total = "integer" }
sql = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
SELECT root_key, (SELECT count(*) FROM n) AS total FROM incident"""
'''


class Package(PackageTest):
    def test_the_manual(self):
        with contextlib.chdir(self.folder):
            for heading in "Keeping tables", "Your own", "Reading without", "Commands":
                run_snippet(heading)
        self.assertEqual(len(polars.read_parquet(self.folder / "DS01-3.parquet")), 300)

    def test_sources_of_one_snapshot_agree(self):
        with self.plant.snapshot() as snapshot:
            incidents = polars.DataFrame(snapshot.extract("DS01"))
            self.sql("DELETE FROM incident")
            persons = snapshot.extract("DS02")
            self.assertGreater(len(polars.DataFrame(persons).join(incidents, on="root_key")), 100)
            parts = [ehsx.Extract(snapshot, "DS02", root_keys=keys) for keys in persons.split(7)]
            self.assertEqual(len(parts), 7)
            whole = polars.concat([polars.DataFrame(part) for part in parts])
            self.assertTrue(whole.equals(polars.DataFrame(persons)))
            self.assertRaisesRegex(ehsx.Error, "PostgreSQL", snapshot.share)
        self.assertRaisesRegex(ehsx.Error, "closed", polars.DataFrame, persons)

    def test_a_request_is_confirmed_only_by_a_block_that_ends_well(self):
        with self.assertRaises(ZeroDivisionError), self.plant.request("DS01", mode="init") as first:
            len(polars.DataFrame(first.sources["DS01"])) / 0
        self.sql("UPDATE incident SET title = 'new' WHERE root_key = 1")
        with self.assertRaisesRegex(ehsx.Error, "not read"), self.plant.request("DS01"):
            pass
        with self.plant.request("DS01") as again:
            self.assertEqual((again.number, again.mode, again.is_new), (1, "init", False))
            polars.DataFrame(again.sources["DS01"])
        with self.plant.request("DS01") as delta:
            self.assertEqual(polars.DataFrame(delta.sources["DS01"])["title"].to_list(), ["new"])
        with self.plant.request("DS01") as nothing:
            self.assertEqual((nothing.number, nothing.sources), (None, {}))

    def test_errors_have_their_code_and_remedy(self):
        with self.assertRaisesRegex(ehsx.Error, "mode='init'") as raised:
            self.plant.request("DS01")
        error = raised.exception
        self.assertEqual((error.code, error.remedies[0].options["mode"]), ("init_needed", "init"))
        with self.assertRaises(ehsx.Error) as raised:
            self.plant.run("queue log", 7)
        self.assertEqual(raised.exception.remedies[0].command, "queue requests")
        self.sql("UPDATE incident SET status = 'no such code' WHERE root_key = 1")
        with self.assertWarnsRegex(UserWarning, "held"):
            self.assertEqual(self.plant.load()["newly_held"], 1)

    def test_it_and_pythons_sqlite_see_each_others_locks(self):
        file = self.plant.folder / "incidents.db"
        with ehsx.Extract(self.plant.folder, "DS01") as before:
            self.sql("DELETE FROM incident WHERE root_key > 1")
            with contextlib.closing(sqlite3.connect(file, timeout=0)) as own:
                self.assertEqual(own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0], 1)
            self.assertEqual(len(polars.DataFrame(before)), 300)
        with contextlib.closing(sqlite3.connect(file)) as own:
            own.execute("BEGIN IMMEDIATE")
            ehsx.Extract(self.plant.folder, "DS01").close()
            other = subprocess.run(["sqlite3", file, "BEGIN IMMEDIATE"], capture_output=True)
            self.assertIn(b"locked", other.stderr)

    def test_another_thread_runs_and_ctrl_c_ends_a_call(self):
        (self.plant.folder / "ehsx.toml").write_text(ENDLESS)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a test runner may ignore it
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        with self.assertRaises(KeyboardInterrupt):
            self.plant.request("ENDLESS", mode="init")
        self.assertEqual(len(polars.DataFrame(ehsx.Extract(self.plant.folder, "DS01"))), 300)

    def test_a_forked_process_works_or_says_why_not(self):
        script = """if True:
            import ehsx, os, sys
            def in_child():
                if os.fork() == 0:
                    try:
                        print(len(ehsx.Extract(".", "DS01").split(2)))
                    except ehsx.Error as error:
                        print(error)
                    sys.exit()
                os.wait()
            with ehsx.Extract(".", "DS01"):
                in_child()
            in_child()"""
        said = subprocess.check_output(
            [sys.executable, "-Wignore", "-c", script], cwd=self.plant.folder, timeout=60
        )
        self.assertRegex(said, rb"was forked .*\n2\n")


class Conformance:
    """`call` is the Python that delivers to `place`."""

    def deliver(self, **options):
        return eval(self.call, {"plant": self.plant, "place": self.place, "options": options})

    def killed(self, method, when, **options):
        """In a process that is killed as it calls that method with keywords that fit `when`."""
        script = f"""if True:
            import os, ehsx, ehsx.native
            def killing(*arguments, real={method}, **keywords):
                if {when!r}.items() <= keywords.items():
                    os.kill(os.getpid(), 9)
                return real(*arguments, **keywords)
            {method} = killing
            plant, place, options = ehsx.Workspace("."), {self.place!r}, {options!r}
            {self.call}"""
        done = subprocess.run([sys.executable, "-c", script], cwd=self.plant.folder)
        self.assertEqual(done.returncode, -9)

    def assert_equal_to_a_full_run(self, sources):
        for source in sources:
            with ehsx.Extract(self.plant.folder, source) as rows:
                fresh = polars.DataFrame(rows).drop("record_mode")
            self.assertTrue(self.table(source).sort("root_key", "node_key").equals(fresh), source)

    def test_an_init_and_its_deltas_equal_a_full_run(self):
        sources = self.deliver()
        self.assertEqual(len(sources), 13)
        for seed in 1, 2:
            self.plant.run("generate", changes=200, seed=seed)
            self.assertLess(self.deliver()["DS01"], 300)
        self.assertEqual(self.deliver(), {})
        self.assert_equal_to_a_full_run(sources)

    def test_each_request_arrives_once_after_a_kill(self):
        sources = ["DS01", "DS02"]
        between_tables = "ehsx.native.Handle.stream", {"source": "DS02"}
        before_confirming = "ehsx.Request.__exit__", {}
        for seed, kill in enumerate([between_tables, between_tables, before_confirming], 1):
            self.killed(*kill, sources=sources)
            self.deliver(sources=sources)
            self.assert_equal_to_a_full_run(sources)
            self.plant.run("generate", changes=50, seed=seed)
        self.check_commits(sources, 3)

    def test_it_gets_what_it_lacks_and_a_new_field_and_refuses_a_gap(self):
        options = {"sources": "DS01", "subscriber": "bi"}
        self.deliver(**options)
        self.sql("UPDATE incident SET title = 'astray' WHERE root_key = 1")
        with self.plant.request(**options) as request:
            polars.DataFrame(request.sources["DS01"])
        self.assertEqual(self.deliver(**options), {"DS01": 1})
        self.assertRaisesRegex(ehsx.Error, "belongs to subscriber 'bi'", self.deliver, mode="init")
        (self.plant.folder / "ehsx.toml").write_text("node.incident.fields = [{name = 'shift'}]")
        self.plant.run("apply")
        self.plant.run("queue reset", "bi")
        self.assertRaisesRegex(ehsx.Error, "mode='init'", self.deliver, **options)
        self.deliver(mode="init", **options)
        self.assertIn("shift", self.table("DS01").columns)
        self.assert_equal_to_a_full_run(["DS01"])

    def test_a_delta_that_changes_no_row_counts_as_applied(self):
        self.deliver(sources="DS01")
        self.sql("INSERT INTO incident (incident_id) VALUES ('BRIEF')")
        self.sql("DELETE FROM incident WHERE incident_id = 'BRIEF'")
        self.assertEqual(self.deliver(sources="DS01"), {"DS01": 1})
        self.assertEqual(self.deliver(sources="DS01"), {})


class DuckDb(Conformance, PackageTest):
    call = "plant.to_duckdb(place, **options)"

    def setUp(self):
        super().setUp()
        self.place = str(self.folder / "warehouse.duckdb")

    def table(self, source):
        with duckdb.connect(self.place) as database:
            database.execute("SET TimeZone = 'UTC'")
            return database.table(source).pl()

    def check_commits(self, sources, count):
        """The first init left nothing, so another took its place."""
        self.assertEqual(self.table("ehsx_request")["number"].to_list(), [count + 1] * len(sources))

    def test_an_unconfirmed_request_that_does_not_fit_the_call_is_refused(self):
        self.deliver(sources=["DS01", "DS02"])
        self.plant.run("queue open", "DS01", "DS02", mode="init-empty", subscriber="duckdb")
        self.assertRaisesRegex(ehsx.Error, "also has DS02", self.deliver, sources="DS01")
        self.assertRaisesRegex(ehsx.Error, "without rows", self.deliver, sources=["DS01", "DS02"])
        self.assert_equal_to_a_full_run(["DS01"])

    def test_a_table_of_others_is_left_alone(self):
        with duckdb.connect() as own:
            own.execute("CREATE TABLE ds02 AS SELECT 'mine'")
            self.assertRaisesRegex(ehsx.Error, "not made by ehsx", self.plant.to_duckdb, own)
            self.assertEqual(own.execute("FROM ds02").fetchall(), [("mine",)])


class DeltaLake(Conformance, PackageTest):
    call = "plant.to_deltalake(place, **options)"

    def setUp(self):
        super().setUp()
        self.place = str(self.folder / "lake")

    def delta_table(self, source):
        return DeltaTable(f"{self.place}/{source.lower()}")

    def table(self, source):
        return polars.DataFrame(self.delta_table(source).to_pyarrow_table())

    def check_commits(self, sources, count):
        self.assertEqual([len(self.delta_table(each).history()) for each in sources], [count] * 2)

    def test_no_delta_follows_a_restore(self):
        for seed in 1, 2:
            self.plant.run("generate", changes=50, seed=seed)
            self.deliver(sources="DS01")
        self.delta_table("DS01").restore(0)
        self.assertRaisesRegex(ehsx.Error, "init needed", self.deliver, sources="DS01")


if __name__ == "__main__":
    unittest.main()
