"""A workspace with made-up incidents, and `ehsx serve` on it."""

import http.client
import json
import os
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

HTML = '<img src=x onerror="document.title=1"><b>bold</b>'
SETTINGS = """
[role.plant]
sources = ["DS01", "DS02"]
locations = ["OHIO"]
[role.analyst]
sources = ["DS01", "DS03", "DS12"]
[role.watcher]
monitor = true
[role.nurse]
operate = true
personal = ["person.name"]
[role.operator]
operate = true
"""
SAMPLE = Path(__file__).resolve().parents[2] / "data/sample"


class MonitorTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "ehsx.toml").write_text(SETTINGS)
        self.ehsx("init")
        self.ehsx("import", *SAMPLE.iterdir())
        self.ehsx("load")
        names = ("plant", "analyst", "watcher", "nurse", "operator")
        roles = [word for role in names for word in ("--role", role)]
        self.server = subprocess.Popen(
            self.command("--json", "serve", "--port", "0", *roles),
            stdout=subprocess.PIPE,
            env={**os.environ, "EHSX_TOKEN": "secret+token%41"},
        )
        self.addCleanup(self.stop)
        started = json.loads(self.server.stdout.readline())
        self.url = started["url"]
        self.links = {each["role"]: each for each in started["links"]}

    def stop(self):
        self.server.terminate()
        self.server.communicate(timeout=30)
        self.assertEqual(self.server.returncode, 0)

    def request(self, path, role=None, method="GET", **headers):
        """The status, headers and body for a path, or for a whole URL of this server."""
        headers = {"Authorization": "Bearer " + self.links[role]["token"], **headers}
        with closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=20)) as server:
            server.request(method, "/" + path.removeprefix(self.url), headers=headers)
            response = server.getresponse()
            return response.status, response.headers, response.read()

    def command(self, *arguments):
        return [os.environ["EHSX_PROGRAM"], "-C", str(self.folder), *map(str, arguments)]

    def ehsx(self, *arguments, status=0):
        done = subprocess.run(self.command(*arguments), capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def sql(self, statement, *values, file="incidents.db"):
        with closing(sqlite3.connect(self.folder / file, isolation_level=None)) as database:
            return database.execute(statement, values).fetchall()

    def edit(self, incident_id, field, value):
        self.sql(f"UPDATE incident SET {field} = ? WHERE incident_id = ?", value, incident_id)
