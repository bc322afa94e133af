"""--follow. It restarts PostgreSQL, so it must run under a pg_virtualenv of its own."""

import os
import subprocess
import time
import unittest

import engines
import receivers
from program import PROGRAM, WorkspaceTest

PROFILE = """
query.cases = "SELECT * FROM cases"
incident = { incident_id = "id", title = "title" }
"""


class Following(WorkspaceTest):
    def follow(self, *arguments):
        log = self.enterContext((self.folder / f"{arguments[0]}.log").open("w"))
        command = [PROGRAM, *arguments, "--follow"]
        run = self.enterContext(subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log))
        self.addCleanup(run.kill)
        return run

    def said(self, command):
        return (self.folder / f"{command}.log").read_text()

    def wait_until(self, condition):
        """For less than the minute after which a follower runs anyway."""
        end = time.monotonic() + 50
        while not condition():
            self.assertLess(time.monotonic(), end, [log.read_text() for log in self.logs()])
            time.sleep(0.05)

    def logs(self):
        return self.folder.glob("*.log")

    def stop(self, *runs):
        for run in runs:
            run.terminate()
            self.assertEqual(run.wait(20), 0)

    def test_a_change_goes_from_a_database_to_the_feed_and_the_warehouse(self):
        theirs, feed = engines.Sqlite(self.folder), receivers.Folder(self.folder)
        theirs.sql("CREATE TABLE cases (id, title); INSERT INTO cases VALUES ('A', 'first');")
        self.ehsx("extract", "all", "--mode", "init", "--out", feed.out)
        runs = [
            self.follow("import", theirs.url, "--profile", self.write("p.toml", PROFILE)),
            self.follow("extract", "all", "--mode", "delta", "--out", feed.out),
            self.follow("load"),
        ]
        for title in "first", "second":
            theirs.sql(f"UPDATE cases SET title = '{title}';")
            self.wait_until(lambda: feed.rows("DS01", "title") == [[title]])
        self.wait_until(lambda: self.ehsx("status", "--max-lag=0s", status=None).returncode == 0)
        self.stop(*runs)
        self.ehsx("verify")
        self.assertEqual(feed.modes("DS01"), ["init", "delta", "delta"])
        self.assertNotIn("no changes", self.said("extract") + self.said("load"))

    def test_it_outlives_a_restart_of_the_server_that_has_source_store_and_receiver(self):
        def server(action):
            version = os.environ["PGVERSION"]
            subprocess.run(["pg_ctlcluster", "-m", "immediate", version, "regress", action])

        theirs, there = engines.Postgres(None), receivers.Database(engines.PostgresByOdbc(None))
        theirs.sql("CREATE TABLE cases AS SELECT 'A' AS id, 'before' AS title;")
        self.folder = self.folder / "on-the-server"
        self.folder.mkdir()
        self.ehsx("init", "--store", "postgresql://")
        self.ehsx("extract", "DS01", "--mode", "init", "--out", there.out)
        runs = [
            self.follow("import", theirs.url, "--profile", self.write("p.toml", PROFILE)),
            self.follow("extract", "DS01", "--mode", "delta", "--out", there.out),
        ]
        self.wait_until(lambda: there.rows("DS01", "title") == [["before"]])
        server("stop")
        self.wait_until(lambda: "trying again" in self.said("extract"))
        server("start")
        theirs.sql("UPDATE cases SET title = 'after';")
        self.wait_until(lambda: there.rows("DS01", "title") == [["after"]])
        self.stop(*runs)

    def test_it_ends_where_trying_again_cannot_help(self):
        delta = "extract", "DS01", "--follow", "--mode", "delta"
        self.assertIn("init needed", self.refusal(*delta, "--out", "feed"))
        self.assertIn("--out", self.refusal(*delta, status=2))
        self.assertIn("a database", self.refusal("import", "a.csv", "--follow", status=2))

    def test_a_bad_row_is_told_of_although_nothing_changes(self):
        theirs = engines.Sqlite(self.folder)
        theirs.sql("CREATE TABLE cases (id, title); INSERT INTO cases VALUES (NULL, 'no ID');")
        self.write("p.toml", PROFILE)
        run = self.follow("import", theirs.url, "--profile", "p.toml", "--rejects", "bad.csv")
        self.wait_until(lambda: "bad.csv" in self.said("import"))
        self.stop(run)

    def test_imports_that_find_nothing_do_not_pile_up(self):
        theirs = engines.Sqlite(self.folder)
        theirs.sql("CREATE TABLE cases (id, title); INSERT INTO cases VALUES ('A', 'first');")
        for _ in range(4):
            self.counts(theirs.url, "--profile", self.write("p.toml", PROFILE))
        self.assertEqual(self.column("SELECT number FROM import_run"), [1, 4])
        self.assertEqual(self.ask("changes", "--import", 2), [])


if __name__ == "__main__":
    unittest.main()
