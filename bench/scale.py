"""Every command once, on a store of any size."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import stores
from monitor import views
from stores import EHSX

FEED = "--subscriber dwh --out feed"
COMMANDS = (
    "sources",
    "check DS03 --debug",
    "check DS01 --explain GEN-00000500",
    f"extract DS01 DS03 DS12 --mode init {FEED}",
    "extract DS01 DS03 --out full",
    "import full/0000000002/DS01.csv",
    "load",
    "generate --changes 1000 --seed 9",
    "changes --last 10",
    "changes --incident GEN-00000500",  # it makes the index
    "changes --incident GEN-00000900",
    "status",
    f"extract DS01 DS03 DS12 --mode delta {FEED}",
    "load --on-error abort",
    "queue list",
    "queue requests",
    "errors list",
    "errors retry",
    "verify",
    "report rates",
    "report cases --group body_part",
    "report osha300 --year 2020 --location US",
    "warehouse rollback",
    "apply",
    "queue purge --before 2999-01-01",
)


class Cost(NamedTuple):
    seconds: float
    own_seconds: float  # of the processor, outside the kernel; the disk does not change them
    peak_mib: float


def once(store: Path, command: str) -> Cost:
    start = time.perf_counter()
    run = subprocess.Popen([EHSX, *shlex.split(command)], cwd=store, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    run.returncode = os.waitstatus_to_exitcode(status)
    if run.returncode not in (0, 3):
        raise subprocess.CalledProcessError(run.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_utime, usage.ru_maxrss / 1024)


def first_views(store: Path) -> Cost:
    start = time.perf_counter()
    with views(store):
        (server,) = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
        peak = Path(f"/proc/{server}/status").read_text().split("VmHWM:")[1].split()[0]
        ticks = int(Path(f"/proc/{server}/stat").read_text().split()[13])
        return Cost(time.perf_counter() - start, ticks / os.sysconf("SC_CLK_TCK"), int(peak) / 1024)


def every_command(original: Path, copies: int) -> dict[str, Cost]:
    """The store is used up."""
    store = stores.copied(original, copies)
    found = {}
    for command in COMMANDS:
        if command == "apply":
            found["serve, up to its first views"] = first_views(store)
            (store / "ehsx.toml").write_text('node.incident.fields = [{ name = "shift" }]')
        found[command] = once(store, command)
        print(f"{command}: {found[command].seconds:.2f} s", file=sys.stderr)
    shutil.rmtree(store)
    return found
