# SPDX-License-Identifier: GPL-2.0-only
"""Which objects are no longer the same on the two servers, as far as names can tell."""

import re

from .text import code_of, verb_of

_NAME = r"(?:[\w$]+\.)?([\w$]+)"
_TARGET = re.compile(
    rf"(?:create|alter)\b.*?\b(?:trigger|index)\b[^(]*? on {_NAME}"
    rf"|(?:create|alter)\b.*?\b(?:table|view|procedure|function) (?:if not exists )?{_NAME}"
    rf"|(?:insert|replace) (?:(?:ignore|low_priority|high_priority|into) )*{_NAME}"
    rf"|(?:prepare|truncate(?: table)?) {_NAME}"
)
_HOLDS_CODE = {"create view", "alter view", "create procedure", "create function", "prepare"}
_WRITES = {"insert", "replace", "update", "delete", "create", "alter", "drop", "rename", "truncate"}
_ASSIGNED = re.compile(r"(@\w+) ?:=|(?:^set|,|\binto) ?(@\w+)(?= ?(?:=|,|from\b|$))")


def _words(statement: str) -> set[str]:
    return set(re.findall(r"@?[\w$]+", statement.lower()))


def variables_in(statement: str) -> set[str]:
    return set(re.findall(r"(?<!@)@\w+", code_of(statement)))


def _target(code: str) -> str | None:
    found = _TARGET.match(code)
    return found[found.lastindex or 0] if found else None


class Divergence:
    def __init__(self) -> None:
        self._diverged: set[str] = set()
        self._tables: set[str] = set()
        # The words in the code of each view, routine, prepared statement, and table's triggers.
        self._uses: dict[str, set[str]] = {}

    def affects(self, statement: str) -> bool:
        code = code_of(statement)
        if verb_of(code) == "prepare":
            statement = statement.lower().partition("from")[2]
        elif code.startswith("set "):
            statement = re.sub(r"@\w+\s*:?=", "", statement)
        return bool(self._diverged and self._diverged & self._reach(statement))

    def tables_in(self, statement: str) -> set[str]:
        return self._tables & self._reach(statement)

    def mark(self, name: str) -> None:
        self._diverged.add(name)

    def record(self, statement: str, *, alike: bool, succeeded: bool) -> None:
        """`alike` says that the statement did the same on both servers, from the same state."""
        code = code_of(statement)
        verb, target = verb_of(code), _target(code)
        if target and succeeded:
            if verb in _HOLDS_CODE:
                self._uses[target] = _words(statement) - {"create", "alter"}
            elif verb == "create trigger":
                self._uses.setdefault(target, set()).update(_words(statement))
            elif verb == "create table":
                self._tables.add(target)
        if verb in ("drop table", "drop view", "drop procedure", "drop function"):
            self._forget(_words(code))
            return
        written = {first or second for first, second in _ASSIGNED.findall(code)}
        if alike:
            self._diverged -= written | ({target} if target and verb == "prepare" else set())
            return
        if target:
            written.add(target)
        elif verb in _WRITES or (verb in ("call", "execute") and self._reach(code) & _WRITES):
            written |= self.tables_in(statement)
        if renamed := re.findall(rf"\b(?:rename(?: to| as)?|to) {_NAME}", code):
            written.update(set(renamed) - {"table"})
        self._diverged |= written

    def _forget(self, names: set[str]) -> None:
        self._diverged -= names
        self._tables -= names
        for name in names:
            self._uses.pop(name, None)

    def _reach(self, statement: str) -> set[str]:
        reached = _words(statement)
        pending = list(reached)
        while pending:
            new = self._uses.get(pending.pop(), set()) - reached
            reached |= new
            pending.extend(new)
        return reached
