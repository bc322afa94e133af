"""One conformance suite, for every place that a feed can go to."""

import itertools
import os
import re
import unittest

import engines
import openpyxl
import receivers
from mariadb_server import mariadb_server
from program import WorkspaceTest

AWKWARD_TEXT = "a,\"b\" 'c' ? {d} \\. ü 😀"


class Conformance:
    def setUp(self):
        super().setUp()
        self.there = self.new_receiver("there")

    def send(self, mode, *more, **options):
        feed = "--mode", mode, "--subscriber", "bi", "--out", self.there.out
        return self.ehsx("extract", *(more or ["DS01", "DS02"]), *feed, **options)

    def in_store(self):
        queries = [
            f"SELECT root_key, {name} FROM {table} ORDER BY 1" for table, name in self.EDITED
        ]
        return [[[str(cell) for cell in row] for row in self.rows(query)] for query in queries]

    def received(self):
        sources = zip(("DS01", "DS02"), self.EDITED)
        return [self.there.rows(source, f"root_key, {name}") for source, (_, name) in sources]

    EDITED = ("incident", "title"), ("person", "job_title")

    def begin_with_two_incidents(self):
        self.rows("INSERT INTO incident (incident_id, title) VALUES ('A', 'a'), ('B', 'b')")
        self.rows("INSERT INTO person (root_key, node_key, job_title) VALUES (1, 1, 'p')")

    def edit_both_sources(self):
        for table, name in self.EDITED:
            self.rows(f"UPDATE {table} SET {name} = hex(randomblob(4)) WHERE root_key = 1")

    def kills(self, mode, prepare):
        """Yields after a run was killed: before each commit, sync, rename and writing statement."""
        mark = self.folder / "mark"
        for step in itertools.count(1):
            prepare()
            mark.unlink(missing_ok=True)
            environment = {
                "LD_PRELOAD": os.environ["EHSX_FAULTS"],
                "ASAN_OPTIONS": "verify_asan_link_order=0",
                "EHSX_FAULT": f"step:{step}",
                "EHSX_FAULT_MARK": str(mark),
            }
            done = self.send(mode, status=None, env=environment)
            self.assertEqual(done.returncode, -9 if mark.exists() else 0, done.stderr)
            if not mark.exists():
                return self.assertGreater(step, 10)
            yield f"killed at step {step}"

    def test_a_delta_arrives_whole_and_once_wherever_it_is_killed(self):
        self.begin_with_two_incidents()
        self.send("init")
        states = [self.in_store()]

        def edit():
            self.edit_both_sources()
            states.append(self.in_store())

        for kill in self.kills("delta", edit):
            self.assertIn(self.received(), states[-2:], kill)
            self.send("delta")
        self.assertEqual(self.received(), states[-1])
        self.assertEqual(self.there.modes("DS02"), ["init"] + ["delta"] * (len(states) - 1))

    def test_a_first_init_is_finished_wherever_it_is_killed(self):
        self.begin_with_two_incidents()
        for kill in self.kills("init", lambda: self.there.lose("DS01", "DS02")):
            self.assertIn(self.received(), ([[], []], self.in_store()), kill)
            self.assertIn("2 rows", self.send("init").stderr, kill)
        self.assertEqual(self.received(), self.in_store())

    def test_an_init_and_its_deltas_equal_a_full_run(self):
        self.ehsx("generate", "--incidents", 300)
        self.send("init", "all")
        for seed in 1, 2, 3:
            self.ehsx("generate", "--changes", 200, "--seed", seed)
            self.send("delta", "all", "--max-size", 40)
        fresh = self.new_receiver("fresh")
        for source, sent in self.ask("extract", "all", "--out", fresh.out)["sources"].items():
            self.assertGreater(sent["rows"], 0)
            self.assertEqual(self.there.rows(source), fresh.rows(source), source)

    def test_it_gets_what_it_lacks_and_refuses_a_gap(self):
        self.begin_with_two_incidents()
        self.send("init")
        for root_key in 1, 2:
            self.rows(f"UPDATE incident SET title = 'astray' WHERE root_key = {root_key}")
            self.ehsx("extract", "DS01", "--mode", "delta", "--subscriber", "bi")
        refusal = self.refusal("queue", "fetch", 3, "--out", self.there.out)
        self.assertIn("has DS01 up to request 1, which request 3 does not follow", refusal)
        self.assertIn("--mode delta", self.ehsx("status", status=3).stdout)
        self.send("delta")
        self.assertEqual(self.received(), self.in_store())
        self.ehsx("status")
        self.there.lose("DS01")
        self.assertIn("has had no init of DS01", self.send("delta", status=1).stderr)

    def test_a_delta_brings_nothing_of_a_source_without_rows(self):
        self.begin_with_two_incidents()
        self.send("init")
        self.rows("UPDATE incident SET title = 'new'")
        self.send("delta")
        self.assertIn("already", self.send("repeat").stderr)
        self.edit_both_sources()
        self.send("delta")
        self.assertEqual(self.there.modes("DS02"), ["init", "delta"])
        self.assertEqual(self.received(), self.in_store())

    def test_rows_can_carry_their_request(self):
        self.begin_with_two_incidents()
        self.send("init", "DS01", "--with-request")
        self.edit_both_sources()
        self.send("delta", "DS01")
        rows = self.there.rows("DS01", "ehsx_request, ehsx_extracted_at")
        self.assertEqual([number for number, _ in rows], ["2", "1"])
        self.assertRegex(rows[0][1], r"20\d\d")
        self.ehsx("extract", "DS01", "--mode", "init", "--subscriber", "bi")
        self.assertIn("init needed", self.send("delta", "DS01", status=1).stderr)

    def test_another_workspace_is_refused(self):
        self.send("init")
        self.ehsx("-C", "second", "init")
        init = "extract", "DS01", "--mode", "init", "--subscriber", "bi", "--out", self.there.out
        self.assertIn("belongs to subscriber 'bi' of", self.refusal("-C", "second", *init))


class Folder(Conformance, WorkspaceTest):
    def new_receiver(self, name):
        return receivers.Folder(self.folder / name)

    def test_a_deleted_row_has_its_request_too(self):
        self.begin_with_two_incidents()
        feed = "extract", "DS01", "--fields", "title", "--format", "jsonl", "--mode"
        self.ehsx(*feed, "init", "--with-request")
        self.rows("DELETE FROM incident WHERE root_key = 2")
        self.assertRegex(self.ehsx(*feed, "delta").stdout, '"D".*"ehsx_request":2,')
        self.send("init")
        refusal = self.send("delta", "DS01", "--with-request", status=2).stderr
        self.assertIn("a delta keeps the --with-request of its init", refusal)

    def test_a_workbook_has_a_sheet_for_each_source_and_is_replaced_whole(self):
        def sheets():
            book = openpyxl.load_workbook(self.folder / "cases.xlsx")
            return {sheet.title: [row[3] for row in sheet.values][1:] for sheet in book}

        self.begin_with_two_incidents()
        self.ehsx("extract", "DS01", "DS02", "DS03", "--out", "cases.xlsx")
        self.assertEqual(sheets(), {"DS01": ["A", "B"], "DS02": ["A"], "DS03": []})
        self.rows("UPDATE incident SET title = printf('%.*c', 40000, 'x')")
        self.assertIn("32,767", self.refusal("extract", "DS02", "DS01", "--out", "cases.xlsx"))
        self.assertEqual(len(sheets()), 3)
        self.ehsx("extract", "DS02", "--out", "cases.xlsx")
        self.assertEqual(sheets(), {"DS02": ["A"]})
        refusal = self.refusal("extract", "DS02", "--mode", "init", "--out", "cases.xlsx", status=2)
        self.assertIn("only a full run", refusal)


class DatabaseConformance(Conformance):
    def new_receiver(self, name):
        (self.folder / name).mkdir()
        return receivers.Database(self.engine(self.folder / name))

    def test_values_arrive_exactly(self):
        self.rows(
            f"""INSERT INTO incident (incident_id, occurred_on, occurred_at, significant, latitude,
              title, description, injured_count)
            VALUES ('A', '2024-02-29', '2024-03-31T01:30:00.000007Z', 1, 0.1, '',
              '{AWKWARD_TEXT.replace("'", "''")}' || printf('%.*c', 100000, 'x'), 9007199254740993),
              ('B', NULL, NULL, 0, NULL, NULL, NULL, NULL)"""
        )
        amount = "123456789012345678901234567890.0123"
        self.rows(f"INSERT INTO cost (root_key, node_key, amount) VALUES (1, 1, '{amount}')")
        self.send("init", "DS01", "DS11")
        instant = self.there.engine.instant("2024-03-31 01:30:00.000007").replace(
            "+00:00", self.ZONE
        )
        found = self.there.select(
            f"""SELECT incident_id, injured_count FROM ds01
            WHERE occurred_on = '2024-02-29' AND occurred_at = {instant} AND significant
              AND latitude = 0.1 AND title = '' AND place IS NULL
            UNION ALL SELECT incident_id, 0 FROM ds01 WHERE NOT significant AND title IS NULL"""
        )
        self.assertEqual(found, [["A", "9007199254740993"], ["B", "0"]])
        text = self.there.rows("DS01", "description")[0][0].replace("\\\\", "\\")
        self.assertEqual(text, AWKWARD_TEXT + "x" * 100000)
        self.assertEqual(self.there.rows("DS11", "amount"), [[amount]])

    ZONE = "+00:00"

    def test_fields_come_and_go_and_views_stay(self):
        def declare(kind):
            self.write(
                "ehsx.toml", f"[node.incident]\nfields = [{{name = 'shift', type = '{kind}'}}]"
            )
            self.ehsx("apply")

        self.begin_with_two_incidents()
        self.send("init")
        self.there.engine.sql("CREATE VIEW theirs AS SELECT incident_id, title FROM ds01;")
        declare("boolean")
        self.send("init")
        self.assertEqual(len(self.there.select("SELECT 1 FROM ds01 WHERE shift IS NULL")), 2)
        self.write("ehsx.toml", "")
        self.ehsx("apply")
        self.send("init", "DS01", "--fields", "status")
        self.assertEqual(
            self.there.select("SELECT count(*), count(title) FROM theirs"), [["2", "0"]]
        )
        declare("text")
        self.rows("UPDATE incident SET shift = 'night'")
        self.send("init")
        self.assertEqual(self.there.rows("DS01", "shift"), [["night"], ["night"]])
        self.assertEqual(self.there.select("SELECT title FROM theirs ORDER BY 1"), [["a"], ["b"]])

    def test_the_tables_of_others_are_left_alone(self):
        self.there.engine.sql("CREATE TABLE ds02 AS SELECT 'mine' AS word;")
        self.assertIn("was not made by ehsx", self.send("init", status=1).stderr)
        self.assertEqual(self.there.select("SELECT word FROM ds02"), [["mine"]])
        self.there.engine.sql("CREATE TABLE ds01 AS SELECT 'still free' AS word;")

    def test_a_row_that_is_refused_takes_back_the_whole_request(self):
        self.begin_with_two_incidents()
        self.send("init")
        before = self.received()
        self.there.engine.sql("CREATE UNIQUE INDEX theirs ON ds02 (role);")
        self.edit_both_sources()
        self.rows("INSERT INTO person (root_key, node_key, role) VALUES (2, 1, 'x'), (2, 2, 'x')")
        self.assertRegex(self.send("delta", status=1).stderr, "(?i)duplicate|unique")
        self.assertEqual(self.received(), before)

    def test_master_data_goes_by_full_runs_and_no_password_is_kept(self):
        self.ehsx("generate", "--incidents", 9)
        for _ in range(2):
            self.ehsx("extract", "MD*", "--out", self.there.out)
        stored = self.column("SELECT count(*) FROM location")
        self.assertEqual(self.there.select("SELECT count(*) FROM md01"), [[str(*stored)]])
        said = self.send("init").stderr + self.ehsx("queue", "subscriptions").stdout
        kept = b"".join(file.read_bytes() for file in self.folder.glob("queue.db*"))
        self.assertIsNone(re.search(self.there.engine.password.encode(), said.encode() + kept))


class SqliteByOdbc(DatabaseConformance, WorkspaceTest):
    engine = engines.SqliteByOdbc
    ZONE = ""


@unittest.skipUnless("EHSX_TEST_SERVER" in os.environ, "PostgreSQL is started by './run test'")
class Postgres(DatabaseConformance, WorkspaceTest):
    engine = engines.Postgres


class PostgresByOdbc(Postgres):
    engine = engines.PostgresByOdbc


class Mariadb(DatabaseConformance, WorkspaceTest):
    engine = engines.Mariadb

    @classmethod
    def setUpClass(cls):
        """With defaults under which a table would have no transactions, and would cut values."""
        unsafe = "--default-storage-engine=MyISAM", "--sql-mode="
        engines.Mariadb.server = cls.enterClassContext(mariadb_server(*unsafe))

    def test_a_code_that_is_too_long_is_named_and_fits_a_wider_column(self):
        self.begin_with_two_incidents()
        self.send("init")
        self.rows("UPDATE incident SET status = printf('%.*c', 300, 'x') WHERE root_key = 2")
        self.assertIn("status at root_key 2 has over 255", self.send("delta", status=1).stderr)
        self.there.engine.sql("ALTER TABLE ds01 MODIFY status text;")
        self.send("delta")
        self.assertEqual(self.there.rows("DS01", "length(status)")[1], ["300"])


if __name__ == "__main__":
    unittest.main()
