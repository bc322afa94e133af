"""Databases. Each has an owner, who writes with its own client, and a user who may only read."""

import os
import secrets
import subprocess
from glob import glob

# Debian's own `psql` is a script that takes longer to start than most statements take to run.
PSQL = max(glob("/usr/lib/postgresql/*/bin/psql"), default="psql")


def run(command, script):
    done = subprocess.run(command, input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Engine:
    password = "p" + secrets.token_hex(8)
    types = {"KEY": "BLOB", "LONG": "TEXT", "INSTANT": "TEXT", "LOCAL": "DATETIME", "OPTIONS": ""}
    begin, commit = "BEGIN;", "COMMIT;"

    def sql(self, script):
        return run(self.client, script)

    def create(self, script):
        self.sql(script.format(**self.types))

    def let_write(self):
        """The user may then make tables too."""

    def binary(self, digits):
        return f"X'{digits}'"

    def instant(self, utc):
        return f"'{utc}+00:00'"


class Sqlite(Engine):
    def __init__(self, folder):
        self.file = folder / "theirs.db"
        self.url = f"sqlite:{self.file}"
        self.client = ["sqlite3", "-bail", "-cmd", ".timeout 5000", str(self.file)]
        self.sql("PRAGMA journal_mode = WAL;")


class SqliteByOdbc(Sqlite):
    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"odbc:DRIVER=SQLite3;Database={self.file};BigInt=1"


class Postgres(Engine):
    """In the server that libpq's variables lead to."""

    types = dict(Engine.types, KEY="bytea", INSTANT="timestamptz", LOCAL="timestamp")

    def __init__(self, folder):
        self.name = "source_" + secrets.token_hex(4)
        self.client = [PSQL, "-qAtX", "-v", "ON_ERROR_STOP=1"]
        self.sql(f"CREATE DATABASE {self.name};")
        self.client.append(self.name)
        self.sql(
            f"""CREATE ROLE {self.name} LOGIN PASSWORD '{self.password}';
            ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO {self.name};"""
        )
        self.port = os.environ["PGPORT"]
        self.url = f"postgresql://{self.name}:{self.password}@localhost:{self.port}/{self.name}"

    def binary(self, digits):
        return f"'\\x{digits}'"

    def let_write(self):
        self.sql(f"GRANT CREATE ON SCHEMA public TO {self.name};")

    def cut_slow_reader(self):
        return "t" in self.sql(
            f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE usename = '{self.name}' AND wait_event = 'PgSleep';"""
        )

    sleep = "pg_sleep(20)"


class PostgresByOdbc(Postgres):
    def __init__(self, folder):
        super().__init__(folder)
        self.url = (
            f"odbc:DRIVER={{PostgreSQL Unicode}};Server=localhost;Port={self.port};"
            f"Database={self.name};UID={self.name};PWD={self.password}"
        )


class Mariadb(Engine):
    types = dict(Engine.types, KEY="binary(16)", LONG="longtext", LOCAL="datetime(6)")
    types["INSTANT"] = "timestamp(6) NULL"
    sleep = "sleep(20)"
    server = None  # of the test class

    def __init__(self, folder):
        self.name = "source_" + secrets.token_hex(4)
        session = "SET time_zone = '+00:00', sql_mode = 'NO_BACKSLASH_ESCAPES'"
        self.client = [*self.server.client, f"--init-command={session}"]
        self.sql(
            f"""CREATE DATABASE {self.name};
            GRANT SELECT ON {self.name}.* TO {self.name} IDENTIFIED BY '{self.password}';"""
        )
        self.client.append(self.name)
        self.url = (
            f"odbc:DRIVER={{MariaDB Unicode}};Server=127.0.0.1;Port={self.server.port};"
            f"Database={self.name};UID={self.name};PWD={self.password}"
        )

    def instant(self, utc):
        return f"'{utc}'"

    def let_write(self):
        self.sql(f"GRANT CREATE, ALTER, INSERT, UPDATE, DELETE ON {self.name}.* TO {self.name};")

    def cut_slow_reader(self):
        asleep = self.sql(
            f"""SELECT id FROM information_schema.processlist
            WHERE user = '{self.name}' AND state = 'User sleep';"""
        )
        return asleep and not self.sql(f"KILL {asleep};")


class MyIsam(Mariadb):
    """Its tables have no transactions, and so no snapshot."""

    types = dict(Mariadb.types, OPTIONS="ENGINE = MyISAM")
    tables = "incident", "incident_text", "person", "injury", "dressing"
    begin = "LOCK TABLES " + ", ".join(f"{table} WRITE" for table in tables) + ";"
    commit = "UNLOCK TABLES;"
