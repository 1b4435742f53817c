# SPDX-License-Identifier: GPL-2.0-only
"""What a server says to a statement."""

from dataclasses import dataclass

from .text import readable

Row = tuple[str | None, ...]


@dataclass(frozen=True)
class Column:
    name: str
    # What decides a driver's type for the value, such as "integer".
    family: str
    # The protocol's name, such as "LONGLONG".
    type: str


@dataclass(frozen=True)
class Result:
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Answer:
    results: tuple[Result, ...] = ()
    affected: int = 0
    error: int | None = None
    message: str = ""

    def __str__(self) -> str:
        if self.error:
            return f"error {self.error}: {readable(self.message, 200)}"
        if not self.results:
            return f"OK, {self.affected} affected"
        return "; ".join(show_rows(result.rows) for result in self.results)


def show_value(value: str | None) -> str:
    return "NULL" if value is None else f"'{readable(value, 300)}'"


def show_rows(rows: tuple[Row, ...]) -> str:
    shown = " ".join(f"({', '.join(map(show_value, row))})" for row in rows[:6])
    return f"{len(rows)} rows: {shown[:400]}"
