"""The generated incidents in databases and a workbook, for an import to read."""

import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from contenders import OUT, Contender, in_python, timed
from mariadb_server import Mariadb, mariadb_server
from postgres import psql
from stores import EHSX, WORK, ask_ehsx, connect, run_ehsx

SOURCES = {"incident": "DS01", "person": "DS02", "injury": "DS03"}
QUERIES = [f"SELECT * FROM {table}" for table in SOURCES]
SQL_TYPES = {
    "integer": "bigint",
    "real": "double precision",
    "boolean": "smallint",
    "date": "date",
}


def columns_of(store: Path, table: str) -> dict[str, str]:
    """With their types. Instants stay text, which the three databases spell alike."""
    (source,) = json.loads(ask_ehsx(store, "--json", "sources", SOURCES[table]))
    with connect(store) as database:
        stored = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
    types = {field["name"]: field["type"] for field in source["fields"]}
    return {
        name: "text" if name == "description" else SQL_TYPES.get(types[name], "varchar(100)")
        for name in ("incident_id", *stored)
        if name in types and name not in ("root_key", "source")
    }


def postgres_odbc_url() -> str:
    url = "odbc:DRIVER={{PostgreSQL Unicode}};Server=127.0.0.1;Port={PGPORT};Database=theirs;"
    return (url + "UID={PGUSER};PWD={PGPASSWORD}").format(**os.environ)


def mariadb_url(server: Mariadb) -> str:
    url = f"odbc:DRIVER={{MariaDB Unicode}};Server=127.0.0.1;Port={server.port};"
    return url + "Database=theirs;UID=ehsx;PWD=ehsx"


def with_driver_file(url: str) -> str:
    """As a connection string for conda's unixODBC, which does not know Debian's drivers by name."""
    for name, file in ("PostgreSQL", "psqlodbcw.so"), ("MariaDB", "libmaodbc.so"):
        url = url.replace(f"{{{name} Unicode}}", str(next(Path("/usr/lib").glob(f"*/odbc/{file}"))))
    return url.removeprefix("odbc:")


@dataclass
class Source:
    """A database that has the three tables. Each incident was changed a minute after the last."""

    name: str
    url: str
    client: list[str]  # that takes a statement next, and prints its rows
    dumps: list[str]

    def workspace(self) -> Path:
        return WORK / "from-database"

    def importing(self, profile: str) -> Contender:
        def run() -> tuple[float, int]:
            seconds, _ = timed(self.command(profile))
            return seconds, json.loads(OUT.read_text())["incidents"]

        return run

    def command(self, profile: str) -> list[str]:
        options = [self.url, "--profile", str(WORK / profile), "--source", "theirs"]
        return [EHSX, "-C", str(self.workspace()), "--json", "import", *options]

    def first(self) -> tuple[float, int]:
        shutil.rmtree(self.workspace(), ignore_errors=True)
        run_ehsx(self.workspace(), "init")
        return self.importing("changes.toml")()

    def dump(self) -> tuple[float, int]:
        return sum(timed([*self.client, each])[0] for each in self.dumps), 0

    def turbodbc(self) -> Contender:
        """With the settings that ehsx gives PostgreSQL's driver."""
        url = with_driver_file(self.url) + ";UseDeclareFetch=1;Fetch=5000"
        return in_python("turbodbc", {"url": url, "queries": QUERIES})


def write_profiles(tables: dict[str, dict[str, str]]) -> None:
    text = "ignore = ['changed_at']\n"
    text += "".join(f"query.{table} = '{query}'\n" for table, query in zip(tables, QUERIES))
    for table, columns in tables.items():
        text += "[incident]\n" if table == "incident" else f"[[{table}]]\n"
        text += "".join(f"{name} = '{name}'\n" for name in columns)
    (WORK / "all.toml").write_text(text)
    (WORK / "changes.toml").write_text("changed_at = 'changed_at'\n" + text)


def sources(store: Path) -> Iterator[Source]:
    tables = {table: columns_of(store, table) for table in SOURCES}
    write_profiles(tables)
    file = WORK / "theirs.db"
    file.unlink(missing_ok=True)
    create = indexes = copy = ""
    for table, columns in tables.items():
        declared = ", ".join(f"{name} {kind}" for name, kind in columns.items())
        listed = ", ".join(f"{'i' if name == 'incident_id' else 't'}.{name}" for name in columns)
        if table == "incident":
            declared += ", changed_at TIME_TYPE"
            listed += ", datetime('2020-01-01', t.root_key || ' minutes')"
        create += f"CREATE TABLE {table} ({declared});"
        indexes += f"CREATE INDEX {table}_id ON {table} (incident_id);"
        copy += f"""INSERT INTO {table} SELECT {listed}
            FROM own.{table} t JOIN own.incident i USING (root_key);"""
    indexes += "CREATE INDEX changed ON incident (changed_at);"
    attach = f"ATTACH '{store}/incidents.db' AS own;"
    timed(["sqlite3", str(file), attach + create.replace("TIME_TYPE", "text") + copy + indexes])
    yield Source("SQLite", f"sqlite:{file}", ["sqlite3", "-csv", str(file)], QUERIES)

    psql("CREATE DATABASE theirs")
    client = ["psql", "-qAt", "-v", "ON_ERROR_STOP=1", "theirs", "-c"]
    timed([*client, create.replace("TIME_TYPE", "timestamp")])
    for table, query in zip(tables, QUERIES):
        timed(["sqlite3", "-csv", str(file), query], out=WORK / "rows")
        timed([*client, f"\\copy {table} FROM '{WORK}/rows' CSV"])
    file.unlink()
    timed([*client, indexes, "-c", "VACUUM (FREEZE, ANALYZE)", "-c", "CHECKPOINT"])
    dumps = [f"COPY ({query}) TO STDOUT" for query in QUERIES]
    url = "postgresql://{PGUSER}:{PGPASSWORD}@127.0.0.1:{PGPORT}/theirs".format(**os.environ)
    yield Source("PostgreSQL", url, client, dumps)
    yield Source("PostgreSQL by ODBC", postgres_odbc_url(), client, dumps)

    with mariadb_server("--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G") as server:
        grant = "CREATE DATABASE theirs; GRANT SELECT ON theirs.* TO ehsx IDENTIFIED BY 'ehsx'"
        timed([*server.client, "-e", grant])
        own = [*server.client, "--quick", "--local-infile", "theirs", "-e"]
        timed([*own, create.replace("TIME_TYPE", "datetime")])
        for table, dump in zip(tables, dumps):
            timed([*client, dump], out=WORK / "rows")
            timed([*own, f"LOAD DATA LOCAL INFILE '{WORK}/rows' INTO TABLE {table}"])
        timed([*own, indexes + "ANALYZE TABLE incident, person, injury"])
        psql("DROP DATABASE theirs")
        (WORK / "rows").unlink()
        yield Source("MariaDB by ODBC", mariadb_url(server), own, QUERIES)


def workbook(store: Path, rows: int) -> Path:
    """Ten columns of DS01, in shared strings as a spreadsheet program saves them."""
    file = WORK / f"{rows}" / "incident.xlsx"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        job = {"store": str(store), "rows": rows, "file": str(file)}
        in_python("save_workbook", job)()
    return file
