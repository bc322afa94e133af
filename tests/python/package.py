"""A workspace of made-up incidents for each test of the Python package."""

import sqlite3
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

import ehsx

MANUAL = Path(__file__).parents[2] / "docs/python.md"


def run_snippet(heading):
    """Gives the names that it defines."""
    code = MANUAL.read_text().split(f"## {heading}")[1].split("```python\n")[1].split("```")[0]
    names = {"__name__": "snippet", "__file__": str(MANUAL)}
    exec(code, names)
    return names


class PackageTest(unittest.TestCase):
    store = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ehsx-test-")))
        self.plant = ehsx.Workspace(self.folder / "plant")
        self.plant.run("init", store=self.store)
        self.plant.run("generate", incidents=300)

    def sql(self, statement):
        with closing(sqlite3.connect(self.plant.folder / "incidents.db")) as store, store:
            store.execute(statement)
