"""The calls behind each view of the web monitor, and reads of its OData feed."""

import json
import re
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from contenders import Contender
from stores import EHSX, empty_queue

INCIDENT = "id=GEN-00005000"
VIEWS = {
    "overview": ["status", "loads?limit=1"],
    "queue": ["queues", "subscriptions", "requests", "requests/1", "units?request=1"],
    "a unit's rows": ["units/1/rows"],
    "checker": ["sources", "check?source=DS03"],
    "error stack": ["errors", "loads?limit=10"],
    "incident": [f"incident?{INCIDENT}", f"incident/history?{INCIDENT}"],
    "safety": ["safety", "safety?year=2020&location=US"],
}


@contextmanager
def serving(store: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """The server's URL, and the header with its token."""
    command = [EHSX, "-C", str(store), "--json", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        started = json.loads(server.stdout.readline())
        try:
            yield started["url"], {"Authorization": "Bearer " + started["links"][0]["token"]}
        finally:
            server.terminate()


@contextmanager
def views(store: Path) -> Iterator[dict[str, Contender]]:
    """Once the server has made its index and reports."""
    with serving(store) as (url, headers):

        def view(paths: list[str]) -> Contender:
            def run() -> tuple[float, int]:
                start = time.perf_counter()
                for path in paths:
                    call = urllib.request.Request(f"{url}api/{path}", headers=headers)
                    with urllib.request.urlopen(call) as response:
                        response.read()
                return time.perf_counter() - start, 0

            run()
            return run

        yield {name: view(paths) for name, paths in VIEWS.items()}


def last_bytes(url: str, headers: dict[str, str]) -> bytes:
    """Receives a response, and keeps only its end. Parsing it would time Python instead."""
    call = urllib.request.Request(url, headers=headers)
    block, end = memoryview(bytearray(1 << 20)), b""
    with urllib.request.urlopen(call) as response:
        while size := response.readinto(block):
            end = (end + block[:size][-500:])[-500:]
    return end


@contextmanager
def odata_init(store: Path, source: str) -> Iterator[Contender]:
    """Every page up to the delta link, one after the other, into an empty queue."""
    with serving(store) as (url, headers):

        def run() -> tuple[float, int]:
            empty_queue(store)
            start = time.perf_counter()
            end = last_bytes(f"{url}odata/{source}", {**headers, "Prefer": "odata.track-changes"})
            while link := re.search(rb'"@odata.nextLink":"(.*)"}$', end):
                end = last_bytes(link[1].decode(), headers)
            seconds = time.perf_counter() - start
            assert b'"@odata.deltaLink"' in end
            return seconds, int(last_bytes(f"{url}odata/{source}/$count", headers))

        # This waits for the index that the server makes when it starts.
        last_bytes(f"{url}api/incident/history?{INCIDENT}", headers)
        yield run
    empty_queue(store)
