"""The calls behind each view of the web monitor."""

import json
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from contenders import Contender
from stores import EHSX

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
def views(store: Path) -> Iterator[dict[str, Contender]]:
    """Once the server has made its index and reports."""
    command = [EHSX, "-C", str(store), "--json", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        started = json.loads(server.stdout.readline())
        headers = {"Authorization": "Bearer " + started["links"][0]["token"]}

        def view(paths: list[str]) -> Contender:
            def run() -> tuple[float, int]:
                start = time.perf_counter()
                for path in paths:
                    call = urllib.request.Request(f"{started['url']}api/{path}", headers=headers)
                    with urllib.request.urlopen(call) as response:
                        response.read()
                return time.perf_counter() - start, 0

            run()
            return run

        try:
            yield {name: view(paths) for name, paths in VIEWS.items()}
        finally:
            server.terminate()
