"""Times ehsx beside its peers, and prints one table."""

import argparse
import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import chart
import stores
from contenders import (
    CORES,
    OUT,
    Contender,
    Read,
    google_benchmarks,
    in_python,
    peak_memory,
    timed,
    write_alone,
)
from deliveries import follower, odbc_receivers
from lakes import Lake, lake_job, spark_reads
from loads import Loads, with_own_table
from monitor import odata_init, views
from postgres import WRITES, Server
from scale import every_command
from sources import sources, workbook
from stores import EHSX, WORK, connect, run_ehsx

SOURCES = ("DS01", "DS03")
# As ehsx, the sqlite3 shell and people name them.
TEXT_FORMATS = (("csv", "csv", "CSV"), ("jsonl", "json", "JSON Lines"))


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def time_text(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds > 0.1 else 1 if seconds > 0.001 else 3}f} ms"


def verdict(met: bool, target: str) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


class Comparison:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.races: chart.Races = {}
        self.store = stores.generated(options.incidents, options.seed)

    def medians(self, contenders: list[Contender], same_rows: bool = True) -> list[float]:
        """In turns, so that whatever else the machine does hits all alike."""
        rounds = [[run() for run in contenders] for _ in range(self.options.rounds)]
        counts = {rows for results in rounds for _, rows in results}
        if same_rows and len(counts) != 1:
            raise SystemExit(f"the contenders delivered different numbers of rows: {counts}")
        return [statistics.median(s for s, _ in results) for results in zip(*rounds)]

    def race(
        self,
        work: str,
        ours: Contender,
        peers: dict[str, Contender],
        target: float,
        floor: str = "",
    ) -> None:
        seconds, *theirs = self.medians([ours, *peers.values()])
        ratio = min(theirs) / seconds
        self.races[work] = seconds, min(zip(theirs, peers))
        listed = "; ".join(f"{name} {time_text(each)}" for name, each in zip(peers, theirs))
        goal = verdict(ratio >= target, f"{target:g}x") if target else ""
        row(work, time_text(seconds), listed, floor, f"{ratio:.2f}x as fast", goal)

    def bound(self, work: str, seconds: float, name: str, base: float, most: float) -> None:
        goal = verdict(seconds <= base * most, f"at most {most:g}x") if most else ""
        ratio = f"{seconds / base:.2f}x the time"
        row(work, time_text(seconds), f"{name} {time_text(base)}", "", ratio, goal)

    def read(self) -> None:
        floors = google_benchmarks(self.store, "walk_only/")
        for source in SOURCES:
            read = Read(self.store, source)
            floor = "walk " + time_text(floors[f"walk_only/{source}"]["real_time"] / 1000)
            peers = {"ADBC": read.python("adbc", "memory")}
            peers["ConnectorX"] = read.python("connectorx", "memory")
            self.race(f"{source} into memory", read.python("ehsx", "memory"), peers, 5, floor)
            self.stream(f"{source} to an Arrow stream", read, 5, floor)

    def stream(self, work: str, read: Read, target: float, floor: str = "") -> None:
        """ConnectorX gives no stream."""
        peers = {"ADBC": read.python("adbc", "stream")}
        self.race(work, read.python("ehsx", "stream"), peers, target, floor)

    def writer(self) -> None:
        busy = shutil.copytree(self.store, WORK / "busy", dirs_exist_ok=True)
        with stores.busy_writer(busy):
            for source in SOURCES:
                self.stream(f"{source} beside a writer", Read(busy, source), 4)
        shutil.rmtree(busy)

    def untuned(self) -> None:
        for name, store in stores.untuned(self.store, self.options.incidents).items():
            self.stream(f"DS01 of {name}", Read(store, "DS01"), 5)

    def formats(self) -> None:
        for source in SOURCES:
            read = Read(self.store, source)
            for ours, theirs, name in TEXT_FORMATS:
                shell = {"sqlite3": read.sqlite_shell(theirs)}
                read.ehsx(ours)()
                floor = "write " + time_text(statistics.median(write_alone() for _ in range(3)))
                self.race(f"{source} to {name}", read.ehsx(ours), shell, 8, floor)
            peers = {"ADBC + pyarrow": read.python("adbc", "parquet")}
            self.race(f"{source} to Parquet", read.ehsx("parquet"), peers, 2.5)

    def parts(self) -> None:
        with connect(self.store) as database:
            (location,) = database.execute(
                "SELECT location_id FROM incident WHERE location_id NOT NULL GROUP BY 1"
                f" ORDER BY abs(count(*) - {self.options.incidents} / 100) LIMIT 1"
            ).fetchone()
        for source in SOURCES:
            for name, read in (
                ("selection", Read(self.store, source, location=location)),
                ("delta", Read(self.store, source, delta="one_percent")),
            ):
                peers = {
                    "ADBC, one query": read.python("adbc", "stream", parts=1),
                    "a query a thread": read.python("adbc", "stream"),
                }
                self.race(f"{source}, a {name} of 1%", read.python("ehsx", "stream"), peers, 2)

    def deltas(self) -> None:
        small = stores.generated(self.options.incidents // 20, self.options.seed)
        for source in SOURCES:
            reads = [Read(self.store, source, delta=name) for name in ("thousand", "every", None)]
            reads.append(Read(small, source, delta="thousand"))
            few, every, init, few_in_small = self.medians(
                [read.python("ehsx", "stream") for read in reads], same_rows=False
            )
            work = f"{source}, a delta of"
            self.bound(f"{work} 1,000 changes", few, "in a twentieth the store", few_in_small, 1.5)
            self.bound(f"{work} every incident", every, "an init", init, 2)

    def small(self) -> None:
        read = Read(stores.generated(1000, self.options.seed), "DS01")
        self.race(
            "DS01 to CSV, 1,000 incidents",
            read.ehsx("csv"),
            {"sqlite3": read.sqlite_shell("csv")},
            1,
        )
        (seconds,) = self.medians([read.ehsx("parquet")])
        row("DS01 to Parquet, 1,000 incidents", time_text(seconds), "", "", "", "")

    def library(self) -> None:
        runs = google_benchmarks(self.store, "mass_read|per_inc|_keys/")
        for name, run in sorted(runs.items()):
            result, goal = f"{run['rows']:,.0f} rows", ""
            if "per_cell" in run:
                ratio = run["per_cell"] / runs["mass_read/DS01"]["per_cell"]
                result += f", {run['per_cell'] * 1e9:.1f} ns a cell: {ratio:.2f}x DS01's"
                goal = verdict(ratio <= 2, "at most 2x")
            row(f"C++: {name}", time_text(run["real_time"] / 1000), "", "", result, goal)

    def capture(self) -> None:
        runs = google_benchmarks(self.store, "triggers")
        for name, most in (
            ("one_edit", 2),
            ("bulk_incidents", 4),
            ("bulk_injuries", 4),
            ("bulk_update", 0),
            ("bulk_delete", 0),
        ):
            bare, captured = (runs[f"{name}/triggers:{on}"]["real_time"] / 1000 for on in (0, 1))
            self.bound(f"capture: {name.replace('_', ' ')}", captured, "no triggers", bare, most)

    def imports(self) -> None:
        file, target = WORK / "incident.csv", WORK / "imported"
        timed([EHSX, "-C", str(self.store), "extract", "DS01"], out=file)

        def importing(command: list[str], prepare: Callable[[], None] | None) -> Contender:
            def run() -> tuple[float, int]:
                if prepare:
                    shutil.rmtree(target, ignore_errors=True)
                    prepare()
                seconds, _ = timed(command)
                with connect(target) as database:
                    return seconds, database.execute("SELECT count(*) FROM incident").fetchone()[0]

            return run

        ours = [EHSX, "-C", str(target), "import", str(file)]
        database = str(target / "incidents.db")
        first = importing(ours, lambda: run_ehsx(target, "init"))
        bare = importing(["sqlite3", database, f".import --csv '{file}' incident"], target.mkdir)
        utils = importing(
            ["sqlite-utils", "insert", database, "incident", str(file), "--csv"], target.mkdir
        )
        new, again, shell = self.medians([first, importing(ours, None), bare])
        python, rows = utils()  # once, since it takes so long
        if rows != bare()[1]:
            raise SystemExit("sqlite-utils imported another number of rows")
        self.bound("a first import", new, "sqlite3 .import", shell, 1.25)
        row(
            "a first import",
            time_text(new),
            f"sqlite-utils {time_text(python)}",
            "",
            f"{python / new:.2f}x as fast",
            verdict(python >= 5 * new, "5x"),
        )
        self.bound("an unchanged import", again, "sqlite3 .import", shell, 1)
        shutil.rmtree(target)
        file.unlink()

    def children(self) -> None:
        files = [WORK / f"DS0{number}.csv" for number in (1, 2, 3)]
        target = WORK / "imported"
        for file in files:
            timed([EHSX, "-C", str(self.store), "extract", file.stem], out=file)

        def fresh(command: list[str]) -> tuple[float, int]:
            shutil.rmtree(target, ignore_errors=True)
            run_ehsx(target, "init")
            return timed(command)[0], 0

        ours = [EHSX, "-C", str(target), "import", *map(str, files)]
        bare = ["sqlite3", str(target / "bare.db")]
        bare += [f".import --csv '{file}' {file.stem}" for file in files]
        first, shell = self.medians([lambda: fresh(ours), lambda: fresh(bare)])
        self.bound("a first import with persons and injuries", first, ".import", shell, 1.25)
        shutil.rmtree(target)
        for file in files:
            file.unlink()

    def databases(self) -> None:
        for source in sources(self.store):
            first, _ = source.first()
            contenders = [source.importing("changes.toml"), source.dump]
            changes, dump = self.medians(contenders, same_rows=False)
            self.bound(f"{source.name}: a first import", first, "its client", dump, 0)
            self.bound(f"{source.name}: by changed_at", changes, "its client", dump, 0.2)
            contenders = [source.importing("all.toml"), source.dump]
            # With Debian's driver for MariaDB, turbodbc never comes to the end of the rows.
            if source.name == "PostgreSQL by ODBC":
                contenders.append(source.turbodbc())
            unchanged, dump, *peer = self.medians(contenders, same_rows=False)
            work = f"{source.name}: unchanged, in {peak_memory(source.command('all.toml')):.0f} MiB"
            self.bound(work, unchanged, "its client", dump, 1.5)
            for seconds in peer:
                self.bound(work, unchanged, "turbodbc into Arrow", seconds, 1)
            shutil.rmtree(source.workspace())

    def workbooks(self) -> None:
        file = workbook(self.store, self.options.incidents // 2)
        read = [str(stores.BUILD / "release/tests/ehsx_cells"), str(file), "--count"]

        def ours() -> tuple[float, int]:
            return timed(read)[0], int(OUT.read_text())

        work = f"reading a workbook, in {peak_memory(read):.0f} MiB"
        self.race(work, ours, {"calamine": in_python("calamine", {"file": str(file)})}, 0)
        slow, _ = in_python("openpyxl", {"file": str(file)})()  # once, since it takes so long
        self.bound(work, ours()[0], "openpyxl", slow, 0.2)

    def queue(self) -> None:
        feed = WORK / "feed"

        def to_folder(source: str, name: str) -> Contender:
            def run() -> tuple[float, int]:
                stores.empty_queue(self.store)
                shutil.rmtree(feed, ignore_errors=True)
                extract = [EHSX, "-C", str(self.store), "extract", source, "--out", str(feed)]
                seconds, _ = timed(extract + ["--format", name, "--mode", "init"])
                manifest = json.loads(next(feed.glob("*/manifest.json")).read_text())
                return seconds, manifest["sources"][source]["rows"]

            return run

        for source in SOURCES:
            for ours, theirs, name in TEXT_FORMATS:
                shell = {"sqlite3": Read(self.store, source).sqlite_shell(theirs)}
                self.race(f"{source} init to {name}", to_folder(source, ours), shell, 4)
        shutil.rmtree(feed)
        one, ten = (stores.queue_size(self.options.incidents // 10, count) for count in (1, 10))
        sizes = f"{ten / 2**20:.1f} MiB", f"one subscriber {one / 2**20:.1f} MiB"
        goal = verdict(ten <= 1.2 * one, "at most 1.2x")
        row("queue.db, ten subscribers", *sizes, "", f"{ten / one:.2f}x the space", goal)
        for name, store in {"generated": self.store, **stores.real()}.items():
            raw, stored = stores.queue_volume(store)
            sizes = f"{stored / 1024:,.0f} KiB", f"uncompressed {raw / 1024:,.0f} KiB"
            row(f"units of {name}", *sizes, "", f"{raw / stored:.1f}x smaller", "")

    def receivers(self) -> None:
        for each in odbc_receivers(
            stores.generated(self.options.incidents // 10, self.options.seed)
        ):
            self.race(f"DS01 to {each.name} by ODBC", each.ehsx, {"turbodbc": each.turbodbc}, 1)

    def follow(self) -> None:
        """A delta for each hundred incidents, in ten steps."""
        with follower(self.store) as run:
            idle = run.idle_share(30)
            row("--follow, idle", f"{idle:.2%} of a core", "", "", "", "")
            for _ in range(10):
                seconds = run.latencies(self.options.incidents // 1000)
                percentiles = statistics.quantiles(seconds, n=100)
                work = f"commit to folder, up to request {run.requests:,}"
                result = f"median {time_text(percentiles[49])}; {run.resident_mib():.1f} MiB"
                goal = verdict(percentiles[98] < 0.25, "99th percentile under 250 ms")
                row(work, time_text(percentiles[98]), "", "", result, goal)

    def python(self) -> None:
        jobs = [lake_job(name, self.store) for name in ("into_polars", "into_memory")]
        polars, memory = self.medians(jobs)
        self.bound("DS01 into Polars", polars, "into memory", memory, 1.1)
        for receiver in "duckdb", "deltalake":
            lake = Lake(self.store, receiver, self.options.incidents // 1000)
            init, reload = self.medians([lake.init, lake.adbc])
            self.bound(f"an init of DS01 into {receiver}", init, "ADBC", reload, 1)
            (delta,) = self.medians([lake.delta], same_rows=False)
            self.bound(f"a delta of 0.1% into {receiver}", delta, "that reload", reload, 0)
            shutil.rmtree(lake.folder)

    def spark(self) -> None:
        server = Server(self.store, self.options.incidents)
        ours, jdbc = spark_reads(server)
        self.race("DS01 from PostgreSQL into Spark", ours, {"its JDBC reader": jdbc}, 2)
        server.remove()

    def catalog(self) -> None:
        def check(store: Path, *arguments: str) -> Contender:
            def run() -> tuple[float, int]:
                seconds, _ = timed([EHSX, "-C", str(store), "--json", "check", *arguments])
                return seconds, json.loads(OUT.read_text())["total_rows"] or 0

            return run

        own = with_own_table(self.store)
        whole = "--count", "--records", "10000"
        table, built_in = self.medians([check(own, name, *whole) for name in ("OWN", "DS01")])
        self.bound("a table's 25 columns, per cell", table * 26 / 25, "DS01's 26", built_in, 1.3)
        shutil.rmtree(own)
        small = stores.generated(10_000, self.options.seed)
        for source in (*SOURCES, "DS12"):
            large, few = self.medians([check(self.store, source), check(small, source)])
            self.bound(f"check {source}", large, "on 10,000 incidents", few, 0)

    def warehouse(self) -> None:
        loads = Loads(self.store, self.options.incidents)
        first, reload = self.medians([loads.first, loads.adbc_reload])
        self.bound("a first load", first, "ADBC's read and ingest", reload, 0.77)
        verify, read = self.medians([loads.verify, loads.read_both])
        self.bound("verify", verify, "a full read of both sides", read, 2)
        (delta,) = self.medians([loads.delta], same_rows=False)
        work, ratio = f"a load of {loads.changes:,} changes", reload / delta
        beside = f"that reload {time_text(reload)}"
        row(
            work, time_text(delta), beside, "", f"{ratio:.0f}x as fast", verdict(ratio >= 50, "50x")
        )
        shutil.rmtree(loads.store)

    def web(self) -> None:
        large = Loads(self.store, self.options.incidents)
        small = Loads(stores.generated(10_000, self.options.seed), 10_000)
        for loads in (large, small):
            loads.first()
        with views(large.store) as many, views(small.store) as few:
            times = {name: self.medians([many[name], few[name]]) for name in many}
            with subprocess.Popen([EHSX, "-C", str(large.store), "load", "--init"]) as load:
                time.sleep(5)  # until it writes
                busy = {name: self.medians([many[name]])[0] for name in many}
                load.terminate()
        for name, (seconds, base) in times.items():
            during = f"during a load {time_text(busy[name])}; on 10,000 incidents"
            self.bound(f"view: {name}", seconds, during, base, 0)
        for loads in (large, small):
            shutil.rmtree(loads.store)

    def odata(self) -> None:
        for source in SOURCES:
            with odata_init(self.store, source) as init:
                seconds, base = self.medians([init, Read(self.store, source).ehsx("jsonl")])
            self.bound(f"{source}, an OData init", seconds, "a JSON Lines extract", base, 2)

    def memory(self) -> None:
        def peaks(store: Path) -> dict[str, float]:
            extract = [EHSX, "-C", str(store), "extract"]
            found = {
                f"{source} to {name}": peak_memory(extract + [source, "--format", name])
                for source in SOURCES
                for name in ("csv", "parquet")
            }
            file, target = WORK / "incident.csv", WORK / "imported"
            timed(extract + ["DS01"], out=file)
            shutil.rmtree(target, ignore_errors=True)
            run_ehsx(target, "init")
            for name in ("a first import", "an unchanged import"):
                found[name] = peak_memory([EHSX, "-C", str(target), "import", str(file)])
            shutil.rmtree(target)
            file.unlink()
            return found

        usual, large = peaks(self.store), peaks(stores.copied(self.store, 10))
        for name, mib in usual.items():
            goal = verdict(large[name] < min(256, mib * 1.25 + 8), "under 256 MiB, flat")
            row(
                f"memory: {name}",
                f"{mib:.0f} MiB",
                f"ten times the rows {large[name]:.0f} MiB",
                "",
                "",
                goal,
            )

    def scale(self) -> None:
        usual, large = (every_command(self.store, copies) for copies in (1, 10))
        for name, cost in usual.items():
            more = large[name]
            ours = f"{time_text(cost.seconds)}, {cost.peak_mib:,.0f} MiB"
            beside = f"ten times the rows {time_text(more.seconds)}, {more.peak_mib:,.0f} MiB"
            growth = max(more.own_seconds, 0.01) / max(cost.own_seconds, 0.01)
            row(name, ours, beside, "", f"{growth:.1f}x the processor time", "")

    def postgres(self) -> None:
        server = Server(self.store, self.options.incidents)
        for source in SOURCES:
            self.postgres_reads(server, source)
        stores_there = {"own": "public.incident", "attached": "theirs.event"}
        for (kind, table), workspace in zip(stores_there.items(), (server.own, server.attached)):
            for source in SOURCES:
                whole = Read(workspace, source).ehsx("csv")
                contenders = [server.delta(workspace, table, source), whole]
                delta, full = self.medians(contenders, same_rows=False)
                self.bound(f"{source}, {kind}, a delta of 1,000", delta, "a full run", full, 0)
            for write in WRITES:
                contenders = [server.pgbench(write, table, on) for on in (False, True)]
                bare, captured = self.medians(contenders)
                self.bound(f"capture, {kind}: {write}", captured, "no triggers", bare, 0)
        direct, piped = server.receive("DS01")
        self.race("DS01 into a receiver", direct, {"ehsx into psql \\copy": piped}, 0)
        server.remove()

    def postgres_reads(self, server: Server, source: str) -> None:
        alone = server.copy(source, CORES, "COPY ({}) TO '/dev/null' (FORMAT binary)")
        ours = server.python("ehsx", source, "memory")
        seconds, copy = self.medians([ours, alone])
        self.bound(f"{source} from PostgreSQL", seconds, "the server's COPY", copy, 1.25)
        peers = {
            "ADBC, one query": server.python("adbc_postgres", source, "memory", parts=1),
            "a query a thread": server.python("adbc_postgres", source, "memory"),
            "ConnectorX": server.python("connectorx", source, "memory"),
        }
        self.race(f"{source} from PostgreSQL into memory", ours, peers, 1)
        to_csv = "\\copy ({}) TO '{}' CSV"
        peers = {
            "psql \\copy": server.copy(source, 1, to_csv),
            "a psql a thread": server.copy(source, CORES, to_csv),
        }
        work = f"{source} from PostgreSQL to CSV"
        self.race(work, Read(server.own, source).ehsx("csv"), peers, 1)


def main() -> None:
    groups = [
        "read",
        "writer",
        "untuned",
        "formats",
        "parts",
        "deltas",
        "small",
        "library",
        "capture",
        "imports",
        "children",
        "databases",
        "workbooks",
        "queue",
        "receivers",
        "follow",
        "python",
        "spark",
        "catalog",
        "warehouse",
        "web",
        "odata",
        "memory",
        "postgres",
        "scale",
    ]
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    parser.add_argument("--incidents", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--chart", type=Path, help="draw read and formats in this SVG file")
    options = parser.parse_args()
    WORK.mkdir(exist_ok=True)
    comparison = Comparison(options)
    row("work", "ehsx", "beside", "floor", "result", "target")
    row(*["---"] * 6)
    for group in options.only:
        getattr(comparison, group)()
    if options.chart:
        options.chart.write_text(chart.svg(comparison.races))
    for file in WORK.glob(OUT.name + "*"):
        file.unlink()


if __name__ == "__main__":
    main()
