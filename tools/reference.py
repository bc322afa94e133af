"""Writes docs/model.md and docs/commands.md from what the program says of itself."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
MODEL_HEAD = """# The model and its DataSources

`./run docs` writes this page from [data/model.toml](../data/model.toml). [The store](store.md) has
the keys, and [data/codes.toml](../data/codes.toml) the codes. Each row of DS01 to DS13 begins with
`record_mode`, `root_key`, `node_key` and `incident_id`, and a child's also has its incident's
`occurred_on` and `location_id`. A *personal* field is delivered only when it is named.
"""
COMMANDS_HEAD = """# Commands

`ehsx [-C DIR] [--json] [--verbose] COMMAND`. `ehsx COMMAND --help` lists the options, and
[operations](operations.md) the exit statuses. `./run docs` writes this page from the program.

"""
LEADING_FIELDS = ("record_mode", "root_key", "node_key", "incident_id")


def table(*rows: tuple[str, ...]) -> str:
    header, *body = ("| " + " | ".join(row) + " |\n" for row in rows)
    return header + "| --- " * len(rows[0]) + "|\n" + "".join(body)


class Reference:
    def __init__(self, program: str) -> None:
        self.program = program

    def ask(self, *arguments: str) -> str:
        # In a folder that is no workspace, so that it lists just the standard DataSources.
        return subprocess.check_output([self.program, *arguments], text=True, cwd=DOCS)

    def model(self) -> str:
        text = MODEL_HEAD
        for source in json.loads(self.ask("--json", "sources")):
            node = source["node"]
            carried = ("occurred_on", "location_id") if node not in (None, "incident") else ()
            rows = [("field", "type", "notes")]
            for field in source["fields"]:
                if field["name"] not in LEADING_FIELDS + carried:
                    codes = field.get("codes") and f"codes: `{field['codes']}`"
                    notes = [field["personal"] and "*personal*", codes, field["about"]]
                    told = "; ".join(filter(None, notes))
                    rows.append((f"`{field['name']}`", field["type"], told))
            tables = ", ".join(f"`{name}`" for name in source["base_tables"])
            text += f"\n## {source['name']}: {source['title']}\n\nFrom {tables}.\n\n{table(*rows)}"
        return text

    def command_rows(self, *group: str) -> list[tuple[str, ...]]:
        help_text = self.ask(*group, "--help")
        if "\nCommands:\n" not in help_text:
            example = help_text.split("Examples:\n")[1].splitlines()[0].strip()
            return [(f"`{' '.join(group)}`", help_text.splitlines()[0], f"`{example}`")]
        listed = help_text.split("\nCommands:\n")[1].split("\n\n")[0]
        names = re.findall(r"^  (\w\S*)", listed, re.MULTILINE)
        return [row for name in names for row in self.command_rows(*group, name)]

    def commands(self) -> str:
        return COMMANDS_HEAD + table(("command", "does", "example"), *self.command_rows())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--check", action="store_true", help="only say whether they are up to date")
    options = parser.parse_args()
    reference = Reference(str(options.program.resolve()))
    for name, text in (("model.md", reference.model()), ("commands.md", reference.commands())):
        if not options.check:
            (DOCS / name).write_text(text)
        elif (DOCS / name).read_text() != text:
            sys.exit(f"docs/{name} is out of date; run ./run docs")


if __name__ == "__main__":
    main()
