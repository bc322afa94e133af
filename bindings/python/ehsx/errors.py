"""Failures, with their codes and remedies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Remedy:
    """Something to do about an Error. Without a `command`, the options are for the same call."""

    command: str | None
    arguments: list[str]
    options: dict[str, str | None]
    text: str  # as it is typed on the command line


class Error(Exception):
    """A failure of ehsx, in its own words. `code` is a stable one, such as "init_needed"."""

    def __init__(
        self,
        message: str,
        code: str = "usage",
        retryable: bool = False,
        remedies: Sequence[Remedy] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.retryable = retryable
        self.remedies = list(remedies)


def error_from(document: dict[str, Any]) -> Error:
    """From the JSON in which the program and the library report one."""
    error = document["error"]
    remedies = [
        Remedy(
            each["command"],
            each["arguments"],
            {option["name"]: option["value"] for option in each["options"]},
            each["text"],
        )
        for each in error["remedies"]
    ]
    return Error(error["message"], error["code"], error["retryable"], remedies)
