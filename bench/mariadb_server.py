"""A throwaway MariaDB on loopback, for the benchmarks and the tests."""

import getpass
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Mariadb:
    port: int
    client: list[str]  # as its owner


@contextmanager
def mariadb_server(*options: str) -> Iterator[Mariadb]:
    """Its time zone is an unusual one, since nothing may depend on that."""
    with tempfile.TemporaryDirectory(prefix="ehsx-mariadb-") as folder:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        common += ["--innodb-flush-log-at-trx-commit=0", "--skip-name-resolve", *options]
        install = ["mariadb-install-db", *common, "--skip-test-db"]
        subprocess.run(install, capture_output=True, check=True)
        own = [f"--socket={folder}/socket", f"--port={port}", "--bind-address=127.0.0.1"]
        own += ["--default-time-zone=+09:00", "--character-set-server=utf8mb4"]
        client = ["mariadb", "--no-defaults", "--default-character-set=utf8mb4", "--batch", "-N"]
        client.append(own[0])
        command = ["/usr/sbin/mariadbd", *common, *own]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            try:
                while subprocess.run(client, input=b"", capture_output=True).returncode != 0:
                    if server.poll() is not None:
                        raise RuntimeError("MariaDB did not start")
                    time.sleep(0.1)
                yield Mariadb(port, client)
            finally:
                server.kill()
