# SPDX-License-Identifier: GPL-2.0-only
"""The ways in which a server can fail the test."""

from enum import StrEnum

MOST_LINES_SHOWN = 10


class Kind(StrEnum):
    LOST = "lost"
    DIVERGED = "diverged"
    BINLOG = "binlog"
    GTID = "gtid"
    REPLICA = "replica"
    DAMAGED = "damaged"
    ERROR = "error"


class Fault(Exception):
    def __init__(self, kind: Kind, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind = kind
        self.detail = detail

    def __str__(self) -> str:
        """In short: the detail may hold the end of an error log."""
        lines = [line for line in self.detail.splitlines() if "[Note]" not in line]
        return f"{self.kind}: " + "\n".join(lines[:MOST_LINES_SHOWN])
