# SPDX-License-Identifier: GPL-2.0-only
"""The clients' record of what the server acknowledged.

Each client changes only rows and objects of its own, apart from one shared counter. So the record
gives the exact contents, but for the one statement that each client had in flight.
"""

import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rig.server import Rows, Session

from .changes import Advance, Change, Ddl, Resolve, apply
from .contents import Contents, Generator
from .faults import Fault, Kind


@dataclass(frozen=True)
class Step:
    """A statement that makes changes durable."""

    ingredient: str
    statement: str
    changes: Sequence[Change]

    def __str__(self) -> str:
        text = self.statement
        return text if len(text) <= 90 else f"{text[:45]} ... {text[-40:]}"


class Record:
    def __init__(self) -> None:
        self.contents = Contents()
        self.acknowledged: Counter[str] = Counter()
        self.in_flight: dict[Session, Step] = {}
        # The size that the last resize of the redo log left, and that of one in flight.
        self.redo_bytes: set[int] = set()
        self._lock = threading.Lock()

    def run(self, sql: Session, step: Step) -> Rows:
        self.in_flight[sql] = step
        rows = sql(step.statement)
        with self._lock:
            del self.in_flight[sql]
            apply(self.contents, step.changes)
            self.acknowledged[step.ingredient] += 1
        return rows

    def define(self, sql: Session, ingredient: str, statement: str) -> None:
        self.run(sql, Step(ingredient, statement, [Ddl(statement)]))

    def resolve(self, sql: Session, xid: str, commit: bool) -> None:
        statement = f"XA {'COMMIT' if commit else 'ROLLBACK'} '{xid}'"
        self.run(sql, Step("xa", statement, [Resolve(xid, commit)]))

    def take_next_value(self, sql: Session, sequence: str) -> None:
        value, increment = self.contents.sequences[sequence]
        advance = Advance(sequence, Generator(value + increment, increment))
        ((given,),) = self.run(sql, Step("sequences", f"SELECT NEXTVAL({sequence})", [advance]))
        if given != value:
            raise Fault(Kind.LOST, f"{sequence} gave {given} instead of {value}")

    def count(self) -> int:
        with self._lock:
            return self.acknowledged.total()

    def names(self, among: Iterable[str], prefix: str) -> list[str]:
        """Safe while other clients add to `among`."""
        with self._lock:
            return sorted(name for name in among if name.startswith(f"{prefix}_"))

    def expected(self, found: Contents) -> Contents:
        """What was acknowledged and, whole, each statement in flight that `found` has kept."""
        best = self.contents
        fewest = len(best.differences(found))
        for step in self.in_flight.values():
            if not fewest:
                break
            with_step = best.copy()
            apply(with_step, step.changes)
            if (count := len(with_step.differences(found))) < fewest:
                best, fewest = with_step, count
        return best

    def settle(self, recovered: Contents) -> None:
        self.contents = self.expected(recovered)
        self.in_flight.clear()
