"""A new workspace for each test, and the program run in it."""

import json
import os
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

PROGRAM = os.environ["EHSX_PROGRAM"]
SOURCE = Path(__file__).parents[2]


def real_data(name):
    if "EHSX_REAL_DATA" not in os.environ:
        raise unittest.SkipTest("EHSX_REAL_DATA is not set")
    return Path(os.environ["EHSX_REAL_DATA"]) / name


class WorkspaceTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ehsx-test-")))
        self.ehsx("init")

    def ehsx(self, *arguments, status=0, env={}):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            env={**os.environ, **env},
        )
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def ask(self, *arguments, status=0):
        return json.loads(self.ehsx("--json", *arguments, status=status).stdout)

    def refusal(self, *arguments, status=1):
        return self.ehsx(*arguments, status=status).stderr

    def counts(self, *arguments, status=0):
        """Imports, and gives the incidents that are new, edited and gone."""
        self.report = self.ask("import", *arguments, status=status)
        return self.report["new"], self.report["edited"], self.report["gone"]

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def draft(self, *arguments, name="p.toml"):
        text = self.ehsx("profile", *arguments).stdout
        self.write(name, text)
        return text

    def rows(self, sql):
        with closing(sqlite3.connect(self.folder / "incidents.db", isolation_level=None)) as store:
            return store.execute(sql).fetchall()

    def column(self, sql):
        return [row[0] for row in self.rows(sql)]
