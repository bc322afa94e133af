"""Places to deliver to, each with a way to read back what it has."""

import csv
import json
import shutil


class Folder:
    """It applies the feed as docs/recipes.md says to."""

    def __init__(self, folder):
        self.feed = folder / "feed"
        self.out = str(self.feed)

    def requests(self, source):
        last = None
        for folder in sorted(self.feed.glob("[0-9]*")):
            manifest = json.loads((folder / "manifest.json").read_text())
            if entry := manifest["sources"].get(source):
                assert manifest["mode"] != "delta" or entry["previous"] == last, "a gap"
                last = manifest["request"]
                yield manifest["mode"], folder / entry["file"]

    def modes(self, source):
        return [mode for mode, _ in self.requests(source)]

    def rows(self, source, columns="*"):
        kept = []
        for mode, file in self.requests(source):
            with file.open(newline="") as lines:
                new = list(csv.DictReader(lines))
            replaced = {row["root_key"] for row in new}
            kept = [row for row in kept if mode == "delta" and row["root_key"] not in replaced]
            kept += [row for row in new if row["record_mode"] == "U"]
        kept.sort(key=lambda row: (int(row["root_key"]), int(row["node_key"])))
        if columns == "*":
            return [list(row.values()) for row in kept]
        return [[row[name] for name in columns.split(", ")] for row in kept]

    def lose(self, *sources):
        shutil.rmtree(self.feed, ignore_errors=True)


class Database:
    def __init__(self, engine):
        self.engine = engine
        self.out = engine.url
        engine.let_write()

    def select(self, query):
        """A table that is missing has no rows."""
        try:
            lines = self.engine.sql(query + ";").splitlines()
        except AssertionError as error:
            if not any(words in str(error) for words in ("t exist", "no such table")):
                raise
            return []
        return [line.replace("\t", "|").split("|") for line in lines]

    def modes(self, source):
        lines = f"ehsx_request WHERE source = '{source}' AND mode <> 'claim'"
        return [mode for mode, in self.select(f"SELECT mode FROM {lines} ORDER BY sequence")]

    def rows(self, source, columns="*"):
        return self.select(f"SELECT {columns} FROM {source.lower()} ORDER BY root_key, node_key")

    def lose(self, *sources):
        tables = [*sources, "ehsx_request", "ehsx_lock"]
        self.engine.sql("".join(f"DROP TABLE IF EXISTS {name.lower()};" for name in tables))
