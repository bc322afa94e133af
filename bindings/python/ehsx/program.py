"""Runs the program, for all that gives no rows."""

import json
import os
import subprocess
import warnings
from pathlib import Path
from typing import Any

from .errors import Error, error_from

PROGRAM = Path(__file__).with_name("ehsx")
SOME_HELD = 3


def as_options(options: dict[str, object]) -> list[str]:
    """dry_run=True is --dry-run, and a list gives its option once for each item."""
    words = []
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                words.append(
                    "--"
                    + name.rstrip("_").replace("_", "-")
                    + ("" if value is True else f"={value}")
                )
    return words


def run_program(
    folder: Path, command: str, arguments: list[str], options: dict[str, object]
) -> Any:
    words = [*command.split(), *as_options(options), *(["--", *arguments] if arguments else [])]
    whole = [os.fspath(PROGRAM), "-C", os.fspath(folder), "--json", *words]
    with subprocess.Popen(whole, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        try:
            out, err = run.communicate()
        except BaseException:
            run.terminate()
            run.communicate()
            raise
    said = err.decode(errors="replace").splitlines()
    if run.returncode not in (0, SOME_HELD):
        if said and said[-1].startswith('{"error"'):
            raise error_from(json.loads(said[-1]))
        raise Error(f"ehsx {command} ended with status {run.returncode}: {' '.join(said)}", "io")
    if run.returncode == SOME_HELD and command != "status":
        said.append(f"ehsx {command} has held or left out something; see its result")
    for line in said:
        warnings.warn(line, stacklevel=4)
    return json.loads(out) if out else None
