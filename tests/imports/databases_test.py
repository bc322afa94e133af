"""One conformance suite, for every way into a database, as a user with SELECT alone."""

import csv
import io
import os
import random
import subprocess
import threading
import time
import unittest

import engines
from mariadb_server import mariadb_server
from program import PROGRAM, SOURCE, WorkspaceTest

# A client in every key, binary keys, four levels, a title in a table of its own, lookups, a link
# table, 'X' for true, instants as numbers, rows that only count as deleted, and no foreign key.
ODD_SCHEMA = """
CREATE TABLE site (mandt char(3), id integer, code varchar(9), name varchar(40),
  PRIMARY KEY (mandt, id)) {OPTIONS};
CREATE TABLE status (mandt char(3), code char(1), text varchar(40),
  PRIMARY KEY (mandt, code)) {OPTIONS};
CREATE TABLE incident (mandt char(3), id {KEY}, case_no varchar(20), occurred_at decimal(15),
  site_id integer, status_code char(1), significant char(1), deleted char(1),
  changed_at decimal(15), PRIMARY KEY (mandt, id)) {OPTIONS};
CREATE TABLE incident_text (mandt char(3), incident_id {KEY}, title varchar(80),
  PRIMARY KEY (mandt, incident_id)) {OPTIONS};
CREATE TABLE person (mandt char(3), id {KEY}, incident_id {KEY}, name varchar(40),
  recordable char(1), PRIMARY KEY (mandt, id)) {OPTIONS};
CREATE TABLE injury (mandt char(3), id integer, person_id {KEY}, body_part varchar(20),
  PRIMARY KEY (mandt, id)) {OPTIONS};
CREATE TABLE dressing (mandt char(3), id integer, injury_id integer, price decimal(12, 2),
  PRIMARY KEY (mandt, id)) {OPTIONS};
CREATE TABLE hazard (mandt char(3), id integer, name varchar(40),
  PRIMARY KEY (mandt, id)) {OPTIONS};
CREATE TABLE incident_hazard (mandt char(3), incident_id {KEY}, hazard_id integer,
  PRIMARY KEY (mandt, incident_id, hazard_id)) {OPTIONS};
CREATE TABLE printer (id integer PRIMARY KEY) {OPTIONS};
INSERT INTO site VALUES ('100', 1, 'ULM', 'Ulm works'), ('200', 1, 'AKR', 'Akron works');
INSERT INTO status VALUES ('100', 'C', 'Closed'), ('200', 'C', 'Cancelled');
INSERT INTO hazard VALUES ('100', 1, 'Noise');
"""

PLAIN_PROFILE = """
changed_at = "changed"
[query]
incident = "SELECT * FROM event"
person = "SELECT * FROM hurt;"
[incident]
incident_id = "no"
title = "title"
[[person]]
incident_id = "event_no"
name = "name"
"""


class Conformance:
    def setUp(self):
        super().setUp()
        self.theirs = self.engine(self.folder)

    def take(self, *options, status=0):
        return self.counts(self.theirs.url, "--profile", "p.toml", *options, status=status)

    def refused(self, *options):
        return self.refusal("import", self.theirs.url, "--profile", "p.toml", *options)

    def plain(self, count=3, changed_at=False):
        """Incident N was last changed on day N of January."""
        self.theirs.create(
            """CREATE TABLE event (no integer PRIMARY KEY, title varchar(40), changed {LOCAL})
              {OPTIONS};
            CREATE TABLE hurt (event_no integer, name varchar(40)) {OPTIONS};"""
        )
        self.theirs.sql(
            "".join(
                f"""INSERT INTO event VALUES ({n}, 'fall {n}', '2024-01-{n:02} 10:00:00');
                INSERT INTO hurt VALUES ({n}, 'worker {n}');"""
                for n in range(1, count + 1)
            )
        )
        optional = "" if changed_at else "ignore"
        self.write("p.toml", PLAIN_PROFILE.replace("changed_at", optional or "changed_at"))
        self.assertEqual(self.take(), (count, 0, 0))

    def test_cells_arrive_exactly(self):
        sizes = 0, 1, 511, 1023, 1024, 1025, 2047, 2048, 2049, 4096, 70_000
        texts = ["x" * size + "é" for size in sizes]
        texts += [" Größe\t日本語 😀 'a' \\N \\ \n", "😀" * 1500, "a" + "😀" * 1500]
        self.theirs.create(
            """CREATE TABLE t (id {KEY}, n integer, story {LONG}, amount decimal(15, 4),
              big bigint, ratio double precision, day date, happened {INSTANT}, seen {LOCAL},
              code char(6)) {OPTIONS};"""
        )
        rows = [
            f"""({self.theirs.binary(f"00ff{n:028x}")}, {n}, '{text.replace("'", "''")}',
              -12345678901.2345, 9007199254740993, 0.30000000000000004, '1999-12-31',
              {self.theirs.instant("2024-03-31 23:15:00.123456")}, '2024-07-01 12:00:00', 'ab')"""
            for n, text in enumerate(texts)
        ]
        rows.append(f"({self.theirs.binary('01' * 16)}, 99, ''{', NULL' * 7})")
        self.theirs.sql(f"INSERT INTO t VALUES {', '.join(rows)};")
        self.write(
            "p.toml",
            """time_zone = "Europe/Berlin"
            query.incident = "SELECT * FROM t ORDER BY n"
            node.incident.fields = [
              { name = "amount", type = "decimal" }, { name = "big", type = "integer" },
              { name = "seen", type = "timestamp" }]
            [incident]
            incident_id = "id"
            injured_count = "n"
            description = "story"
            amount = "amount"
            big = "big"
            latitude = "ratio"
            reported_on = "day"
            occurred_on = "happened"
            occurred_at = "happened"
            seen = "seen"
            place = "code"
            """,
        )
        self.assertEqual(self.take(), (len(rows), 0, 0))
        self.assertEqual(self.column("SELECT description FROM incident"), [*texts, None])
        first, *_, last = self.rows(
            """SELECT incident_id, amount, big, latitude, reported_on, occurred_on, occurred_at,
              seen, place FROM incident ORDER BY root_key"""
        )
        ratio = 0.3 if self.engine is engines.SqliteByOdbc else 0.30000000000000004
        self.assertEqual(
            first,
            ("00ff" + "0" * 28, "-12345678901.2345", 9007199254740993, ratio, "1999-12-31")
            + ("2024-04-01", "2024-03-31T23:15:00.123456Z", "2024-07-01T10:00:00Z", "ab"),
        )
        self.assertEqual(last, ("01" * 16,) + (None,) * 8)
        self.assertEqual(self.take("--full"), (0, 0, 0))

    def test_it_writes_only_what_differs_and_keeps_corrections(self):
        self.plain()
        self.assertEqual((self.take(), self.report["unchanged"]), ((0, 0, 0), 3))
        self.theirs.sql(
            """UPDATE hurt SET name = 'other' WHERE event_no = 1;
            DELETE FROM event WHERE no = 2; DELETE FROM hurt WHERE event_no = 2;
            INSERT INTO event VALUES (4, 'cut', NULL);"""
        )
        self.assertEqual(self.take("--dry-run"), (1, 1, 1))
        self.assertEqual((self.take(), self.report["incidents"]), ((1, 1, 1), 3))
        self.rows("UPDATE incident SET title = 'mended' WHERE incident_id = '3'")
        for _ in range(2):
            self.assertEqual((self.take(status=3), self.report["conflict_count"]), ((0, 0, 0), 1))
        self.assertEqual(self.take("--overwrite"), (0, 1, 0))
        self.theirs.sql("DELETE FROM event; DELETE FROM hurt;")
        self.assertIn("--allow-mass-delete", self.refused())

    def test_a_changed_at_column_spares_the_rest_until_a_full_comparison(self):
        self.plain(6, changed_at=True)
        self.theirs.sql(
            """UPDATE event SET title = 'late', changed = '2024-01-06 09:00:00' WHERE no = 1;
            UPDATE event SET title = 'unannounced' WHERE no = 2;
            DELETE FROM event WHERE no = 3; DELETE FROM hurt WHERE event_no = 3;
            INSERT INTO event VALUES (7, 'from the future', '2202-01-01 00:00:00');"""
        )
        self.assertEqual((self.take(), self.report["read_changes_only"]), ((1, 1, 1), True))
        self.theirs.sql(
            """UPDATE event SET changed = '2024-01-07 00:00:00' WHERE no = 4;
            DELETE FROM hurt WHERE event_no = 4;"""
        )
        self.assertEqual((self.take(), self.report["incidents"]), ((0, 1, 0), 6))
        self.write("p.toml", "full_every = '1s'" + PLAIN_PROFILE)
        time.sleep(1.1)
        self.assertEqual((self.take(), self.report["missed"]), ((0, 1, 0), 1))
        self.assertIn("changed_at had missed, such as '2'", self.report["warnings"][0])

    def test_a_change_of_columns_is_named_and_costs_no_init(self):
        self.plain()
        self.ehsx("extract", "DS01", "--mode", "init")
        self.theirs.sql("ALTER TABLE event ADD shift varchar(9);")
        self.assertEqual(self.take(), (0, 0, 0))
        self.assertIn(
            "query incident: nothing uses these columns: 'shift'", self.report["warnings"]
        )
        self.theirs.sql("ALTER TABLE event RENAME COLUMN title TO headline;")
        self.assertRegex(self.refused(), "query incident: the header lacks 'title'.*'headline'")
        self.write("p.toml", "aliases.title = ['headline']" + PLAIN_PROFILE)
        self.assertEqual(self.take(), (0, 0, 0))
        self.theirs.sql("ALTER TABLE event DROP COLUMN headline;")
        self.assertIn("if it is gone, list it in optional", self.refused())
        self.write("p.toml", "optional = ['title']" + PLAIN_PROFILE)
        self.assertEqual(self.take(), (0, 0, 0))
        self.assertEqual(self.ehsx("extract", "DS01", "--mode", "delta").stdout.count("\nU,"), 0)

    def test_the_password_is_neither_stored_nor_shown(self):
        self.plain()
        said = self.ehsx("--verbose", "import", self.theirs.url, "--profile", "p.toml").stderr
        said += "".join(self.ehsx("profile", self.theirs.url, "--root", "event").stdout)
        self.write("p.toml", PLAIN_PROFILE.replace("FROM hurt", "FROM nowhere"))
        said += self.refused()
        self.assertRegex(said, "query person: .*nowhere")
        self.assertNotIn(self.theirs.password, said)
        for file in filter(os.path.isfile, self.folder.rglob("*")):
            self.assertNotIn(self.theirs.password.encode(), file.read_bytes(), file)

    def test_a_lost_connection_changes_nothing(self):
        if not hasattr(self.theirs, "sleep"):
            self.skipTest("a file has no connection")
        self.plain()
        self.theirs.sql("UPDATE event SET title = 'new';")
        slow = f"SELECT hurt.*, {self.theirs.sleep} AS pause FROM hurt"
        self.write("p.toml", PLAIN_PROFILE.replace("SELECT * FROM hurt", slow))
        command = [PROGRAM, "import", self.theirs.url, "--profile", "p.toml"]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            while run.poll() is None and not self.theirs.cut_slow_reader():
                time.sleep(0.05)
            self.assertIn("nothing was imported: query person", run.stderr.read())
        self.assertEqual(run.returncode, 1)
        self.assertEqual(self.column("SELECT count(*) FROM incident WHERE title = 'new'"), [0])

    def version_sql(self, number, version, client="100"):
        """One transaction that gives every row of an incident this version, or deletes it."""
        key = self.theirs.binary(f"{number:032x}")
        rows = {
            "incident": f"id = {key}",
            "incident_text": f"incident_id = {key}",
            "person": f"id = {key}",
            "injury": f"id = {number}",
            "dressing": f"id = {number}",
        }
        sql = self.theirs.begin
        for table, condition in rows.items():
            sql += f"DELETE FROM {table} WHERE mandt = '{client}' AND {condition};"
        if version is not None:
            stamp = time.strftime("%Y%m%d%H%M%S", time.gmtime(1_700_000_000 + 3600 * version))
            sql += f"""
            INSERT INTO incident VALUES ('{client}', {key}, 'C{number}', 202403{number + 10}231500,
              1, 'C', '{"X " [number % 2]}', ' ', {stamp});
            INSERT INTO incident_text VALUES ('{client}', {key}, 'v{version}');
            INSERT INTO person VALUES ('{client}', {key}, {key}, 'v{version}', 'X');
            INSERT INTO injury VALUES ('{client}', {number}, {key}, 'Wrist');
            INSERT INTO dressing VALUES ('{client}', {number}, {number}, {version});"""
        return sql + self.theirs.commit + "\n"

    def odd(self):
        self.theirs.create(ODD_SCHEMA)
        self.theirs.sql(
            "".join(self.version_sql(n, 0) for n in range(12))
            + self.version_sql(1, 0, "200")
            + f"""INSERT INTO incident_hazard VALUES ('100', {self.theirs.binary("0" * 32)}, 1);
            UPDATE incident SET deleted = 'X' WHERE case_no = 'C11';"""
        )
        draft = self.draft(self.theirs.url, "--root", "incident")
        self.write("p.toml", draft.replace('"Asia/Tokyo"', '"UTC"'))
        return draft

    def test_the_draft_of_an_odd_schema_works_as_it_stands(self):
        self.assertIn("no key leads from them to the incident: printer.", self.odd())
        self.assertEqual(self.take("--dry-run"), (12, 0, 0))
        self.assertFalse((self.folder / "ehsx.toml").exists())
        self.assertEqual((self.take(), self.report["warnings"]), ((12, 0, 0), []))
        self.assertEqual(
            self.rows(
                """SELECT incident_id, occurred_on, occurred_at, location_id, status, significant,
                  title FROM incident WHERE incident_id IN ('100-C0', '200-C1') ORDER BY 1"""
            ),
            [
                ("100-C0", "2024-03-10", "2024-03-10T23:15:00Z", "ULM", "closed", 1, "v0"),
                ("200-C1", "2024-03-11", "2024-03-11T23:15:00Z", "AKR", "void", 0, "v0"),
            ],
        )
        self.assertEqual(
            self.rows(
                """SELECT count(*), recordable, body_part, price + 0 FROM person p
                JOIN injury j ON j.root_key = p.root_key AND j.parent_key = p.node_key
                JOIN dressing d ON d.root_key = p.root_key AND d.parent_key = p.node_key"""
            ),
            [(12, 1, "wrist", 0)],
        )
        self.assertEqual(self.column("SELECT name FROM incident_hazard"), ["Noise"])
        self.assertEqual(self.column("SELECT name FROM location"), ["Akron works", "Ulm works"])
        self.ehsx("load")

    def extracted(self, source, *options):
        text = self.ehsx("extract", source, "--subscriber", "dwh", *options).stdout
        return [((row[1], row[2]), row) for row in list(csv.reader(io.StringIO(text)))[1:]]

    def test_the_delta_law_holds_beside_a_writer(self):
        self.odd()
        self.take()
        copies = {
            name: dict(self.extracted(name, "--mode", "init")) for name in ("DS01", "dressing")
        }
        latest = dict.fromkeys(range(11), 0)
        stop = threading.Event()

        def write():
            dice, version = random.Random(1), 0
            while not stop.is_set():
                script = ""
                for _ in range(20):
                    number, version = dice.randrange(6), version + 1
                    latest[number] = None if dice.random() < 0.15 else version
                    script += self.version_sql(number, latest[number])
                self.theirs.sql(script)

        def step():
            self.take("--allow-mass-delete")
            halves = """SELECT incident_id FROM incident LEFT JOIN person USING (root_key)
              LEFT JOIN dressing USING (root_key)
              WHERE title IS NOT name OR title IS NOT 'v' || CAST(price AS INTEGER)"""
            self.assertEqual(self.rows(halves), [])
            for name, copy in copies.items():
                for key, row in self.extracted(name, "--mode", "delta"):
                    copy.pop(key, None) if row[0] == "D" else copy.update({key: row})

        for profile in range(2):
            stop.clear()
            writer = threading.Thread(target=write)
            writer.start()
            try:
                for _ in range(3):
                    step()
            finally:
                stop.set()
                writer.join()
            step()
            self.assertEqual(
                dict(
                    self.rows("SELECT incident_id, title FROM incident WHERE location_id = 'ULM'")
                ),
                {f"100-C{n}": f"v{v}" for n, v in latest.items() if v is not None},
            )
            for name, copy in copies.items():
                text = self.ehsx("extract", name).stdout
                self.assertEqual(
                    sorted(copy.values()), sorted(list(csv.reader(io.StringIO(text)))[1:])
                )
            text = (self.folder / "p.toml").read_text()
            self.write("p.toml", text.replace("# changed_at", "overlap = '900d'\nchanged_at"))
        self.assertEqual((self.take(), self.report["read_changes_only"]), ((0, 0, 0), True))


class Sqlite(Conformance, WorkspaceTest):
    engine = engines.Sqlite

    def test_a_query_cannot_write(self):
        self.plain()
        for query in "DELETE FROM hurt", "WITH x AS (SELECT 1) DELETE FROM hurt RETURNING *":
            self.write("p.toml", PLAIN_PROFILE.replace("SELECT * FROM hurt", query))
            self.assertIn("must be a SELECT", self.refused())

    def test_a_bad_row_is_named_or_set_aside_each_time(self):
        self.plain()
        self.theirs.sql("UPDATE event SET title = CAST(X'ff' AS text) WHERE no = 2;")
        self.assertIn("query incident row 2: 'title' is not UTF-8", self.refused())
        for _ in range(2):
            self.take("--rejects", "bad.csv", status=3)
            self.assertEqual(self.report["rejected_rows"], 1)

    def test_columns_that_swap_their_names_are_noticed(self):
        self.plain()
        self.theirs.sql("ALTER TABLE event ADD new DEFAULT 'other';")
        self.take()
        self.theirs.sql(
            "ALTER TABLE event RENAME title TO old; ALTER TABLE event RENAME new TO title;"
        )
        self.assertEqual(self.take(), (0, 3, 0))

    def test_changed_at_gives_way_where_it_would_lose_rows(self):
        self.plain(changed_at=True)
        self.theirs.sql("UPDATE event SET no = 9 WHERE no = 1;")
        self.theirs.sql("UPDATE hurt SET event_no = 9 WHERE event_no = 1;")
        self.assertEqual((self.take(), self.report["renumbered"]), ((0, 1, 0), 1))
        padded = "SELECT event_no || ' ' AS event_no, name FROM hurt"
        self.write("p.toml", PLAIN_PROFILE.replace("SELECT * FROM hurt", padded))
        for _ in range(2):
            self.assertEqual(self.take(), (0, 0, 0))
            self.assertIn("changed_at cannot be used", self.report["warnings"][0])

    def test_a_draft_follows_the_right_key_and_asks_about_lost_rows(self):
        self.theirs.sql(
            """CREATE TABLE Incidents (ID INTEGER PRIMARY KEY, IsDeleted NUMERIC(1) DEFAULT 0);
            CREATE TABLE Witness (ID INTEGER PRIMARY KEY, IncidentID NOT NULL REFERENCES Incidents,
              RelatedIncidentID REFERENCES Incidents);
            INSERT INTO Incidents (ID) VALUES (1), (2); INSERT INTO Witness VALUES (1, 1, 2);
            INSERT INTO Witness VALUES (2, 7, NULL);"""
        )
        self.assertIn(
            "has 2 rows, and its query gives 1", self.draft(self.theirs.url, "--root", "incidents")
        )
        self.assertEqual(self.take(), (2, 0, 0))
        self.assertEqual(self.column("SELECT root_key FROM witness"), [1])

    def test_a_restored_store_is_compared_whole(self):
        self.plain()
        self.rows("VACUUM INTO '{}'".format(self.folder / "backup.db"))
        self.theirs.sql("UPDATE event SET title = 'new' WHERE no = 1;")
        self.assertEqual(self.take(), (0, 1, 0))
        (self.folder / "backup.db").replace(self.folder / "incidents.db")
        self.assertEqual(self.take(), (0, 1, 0))
        next(self.folder.glob("imports/*.last")).write_text("damaged, but long enough")
        self.assertEqual(self.take(), (0, 0, 0))

    def test_the_manuals_profile_works(self):
        self.theirs.sql(
            """CREATE TABLE event (id, case_no, happened, site_id, modified_at);
            CREATE TABLE site (id, code); CREATE TABLE involved (id, event_id, full_name, outcome);
            INSERT INTO site VALUES (1, 'ULM'); INSERT INTO involved VALUES (5, 1, 'Al', 'LTI');
            INSERT INTO event VALUES (1, 'A', '2024-03-01', 1, '2024-03-02 10:00:00');"""
        )
        page = (SOURCE / "docs/databases.md").read_text()
        self.write("p.toml", page.split("```toml\n")[1].split("```")[0])
        self.assertEqual((self.take(), self.report["warnings"]), ((1, 0, 0), []))
        self.assertEqual(self.rows("SELECT node_key, outcome FROM person"), [(5, "days_away")])


class SqliteByOdbc(Conformance, WorkspaceTest):
    """Its cells are asked for one by one, as SQL Server's are where one may be long."""

    engine = engines.SqliteByOdbc

    def test_a_faulty_connection_string_is_not_repeated(self):
        self.write("p.toml", PLAIN_PROFILE)
        for url, status in ("odbc:DSN=x;PWD=sec;ret", 2), ("odbc:DRIVER=none;PWD={sec;ret}", 1):
            self.assertNotIn(
                "sec", self.refusal("import", url, "--profile", "p.toml", status=status)
            )


@unittest.skipUnless("EHSX_TEST_SERVER" in os.environ, "PostgreSQL is started by './run test'")
class Postgres(Conformance, WorkspaceTest):
    engine = engines.Postgres


class PostgresByOdbc(Postgres):
    engine = engines.PostgresByOdbc


class Mariadb(Conformance, WorkspaceTest):
    engine = engines.Mariadb

    @classmethod
    def setUpClass(cls):
        engines.Mariadb.server = cls.enterClassContext(mariadb_server())


class MyIsam(Mariadb):
    engine = engines.MyIsam

    def test_it_says_that_there_is_no_snapshot(self):
        self.plain()
        self.assertIn("gives no snapshot", self.report["notes"][0])


if __name__ == "__main__":
    unittest.main()
