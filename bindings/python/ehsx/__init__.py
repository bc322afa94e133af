"""Safety incidents as Arrow streams, for Polars, DuckDB, Delta Lake and Spark."""

from .errors import Error, Remedy
from .request import Applied, Ledger, Request, Rows
from .snapshot import Extract, Snapshot
from .workspace import Workspace

__all__ = [
    "Applied",
    "Error",
    "Extract",
    "Ledger",
    "Remedy",
    "Request",
    "Rows",
    "Snapshot",
    "Workspace",
]
