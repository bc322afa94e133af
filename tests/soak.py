"""Writers, subscribers and loads all at once, while runs are killed and the disk fills up.

At the end the warehouse must verify, and each feed must equal a full run.
"""

import argparse
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCES = ["DS01", "DS03", "DS11", "DS12"]
SELECTIONS = {"all": [], "twin": [], "open": ["status=open"], "hands": ["injury.body_part=hand"]}
EDITS = [
    "UPDATE incident SET status = 'open' WHERE root_key % 97 = {n}",
    "UPDATE injury SET body_part = 'hand' WHERE root_key % 97 = {n}",
    "DELETE FROM person WHERE root_key % 397 = {n} AND node_key = 1",
    "DELETE FROM incident WHERE root_key % 997 = {n}",
    "UPDATE cost SET node_key = node_key + 100 WHERE root_key % 97 = {n}",
    "UPDATE incident SET location_id = 'nowhere' WHERE root_key % 997 = {n}",
]


class Soak:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.counts = Counter()
        self.failed = threading.Event()
        self.marks = itertools.count()

    def ehsx(self, *arguments):
        return [self.options.program, "-C", str(self.folder), "--json", *map(str, arguments)]

    def sql(self, statement):
        if self.options.store:
            return ["psql", "-q", self.options.store, "-c", statement]
        return ["sqlite3", "-cmd", ".timeout 60000", str(self.folder / "incidents.db"), statement]

    def extract(self, name, mode, out="feed"):
        selection = [f"--select={line}" for line in SELECTIONS[name]]
        more = ["--subscriber", name] if mode != "full" else []
        more += ["--format", "jsonl", "--max-size", 50, "--out", self.folder / out / name]
        return self.ehsx("extract", *SOURCES, "--mode", mode, *selection, *more)

    def with_fault(self, command, chance):
        """Kills it at a write or at any moment, fills the disk, or lets it be."""
        fault = chance.choices(["kill", "moment", "full", "none"], [5, 2, 2, 3])[0]
        mark = self.folder / f"mark-{next(self.marks)}"
        environment = dict(os.environ, ASAN_OPTIONS="verify_asan_link_order=0")
        if fault in ("kill", "full"):
            step = int(2 ** chance.uniform(0, 9))
            environment.update(
                LD_PRELOAD=self.options.faults, EHSX_FAULT=f"{fault}:{step}", EHSX_FAULT_MARK=mark
            )
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as run:
            try:
                told = run.communicate(timeout=chance.uniform(0, 0.2) if fault == "moment" else 300)
            except subprocess.TimeoutExpired:
                assert fault == "moment", f"{command} hangs"
                run.kill()
                told = run.communicate()
        was_full = fault == "full" and mark.exists()
        mark.unlink(missing_ok=True)
        outcome = "kills" if run.returncode == -signal.SIGKILL else "full" if was_full else "whole"
        self.counts[outcome] += 1
        allowed = run.returncode == 1 and (was_full or '"busy"' in told[1])
        assert outcome == "kills" or run.returncode in (0, 3) or allowed, (command, told[1])

    def keep_doing(self, name, step):
        chance = random.Random(f"{self.options.seed} {name}")
        try:
            while self.counts["kills"] < self.options.kills and not self.failed.is_set():
                step(chance)
        except BaseException:
            self.failed.set()
            raise

    def write_by_sql(self, chance):
        edit = chance.choice(EDITS).format(n=chance.randrange(97))
        run = subprocess.run(self.sql(edit), capture_output=True, text=True)
        assert run.returncode == 0 or "deadlock" in run.stderr or "nique" in run.stderr.lower(), run
        self.failed.wait(0.2)

    def write_by_ehsx(self, chance):
        seed = chance.randrange(1, 9999)
        self.with_fault(self.ehsx("generate", "--changes", 20, "--seed", seed), chance)

    def deliver(self, chance):
        self.with_fault(self.extract(chance.choice(list(SELECTIONS)), "delta"), chance)

    def keep_house(self, chance):
        chores = ["load"] * 6 + ["errors retry", "queue purge --before 2999-01-01"]
        self.with_fault(self.ehsx(*chance.choice(chores).split()), chance)

    def rows_in(self, feed):
        rows = {}
        for request in sorted(path for path in feed.iterdir() if not path.name.startswith(".")):
            for source, entry in json.loads((request / "manifest.json").read_text())[
                "sources"
            ].items():
                for line in (request / entry["file"]).read_text().splitlines():
                    row = json.loads(line)
                    key = source, row["root_key"], row["node_key"]
                    rows.pop(key, None)
                    if row["record_mode"] == "U":
                        rows[key] = row
        return rows

    def run(self):
        def must(command):
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, done

        must(self.ehsx("init", *(["--store", self.options.store] if self.options.store else [])))
        must(self.ehsx("generate", "--incidents", 1000, "--seed", self.options.seed))
        (self.folder / "ehsx.toml").write_text('queue.recovery = "1s"')
        for name in SELECTIONS:
            must(self.extract(name, "init"))
        must(self.ehsx("load"))

        steps = [self.write_by_sql, self.write_by_ehsx, self.deliver, self.deliver, self.keep_house]
        with ThreadPoolExecutor(len(steps)) as threads:
            list(threads.map(self.keep_doing, itertools.count(), steps))

        must(self.sql("UPDATE incident SET location_id = NULL WHERE location_id = 'nowhere'"))
        must(self.ehsx("load"))
        must(self.ehsx("verify"))
        for name in SELECTIONS:
            must(self.extract(name, "delta"))
            must(self.extract(name, "full", "full"))
            feed, full = (self.rows_in(self.folder / out / name) for out in ("feed", "full"))
            assert full and feed == full, f"the feed of {name} differs from a full run"
        must(self.ehsx("status"))
        print(
            "{kills} kills, {full} full disks and {whole} whole runs:".format_map(self.counts),
            "the warehouse verifies, and every feed equals a full run",
        )


def main():
    build = Path(__file__).resolve().parent.parent / "build/release"
    parser = argparse.ArgumentParser(prog="./run soak", description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1, help="timing still differs from run to run")
    parser.add_argument("--postgres", dest="store", action="store_const", const="postgresql://")
    parser.add_argument("--program", default=str(build / "ehsx"))
    parser.add_argument("--faults", default=str(build / "tests/libehsx_faults.so"))
    options = parser.parse_args()
    if options.store and "EHSX_TEST_SERVER" not in os.environ:
        sys.exit("--postgres needs the throwaway server that ./run soak starts")
    with tempfile.TemporaryDirectory() as folder:
        Soak(options, Path(folder)).run()


if __name__ == "__main__":
    main()
