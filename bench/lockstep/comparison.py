# SPDX-License-Identifier: GPL-2.0-only
"""Whether two answers differ, and the likely cause."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from enum import Enum
from itertools import zip_longest

from .answer import Answer, Column, Result, Row, show_rows, show_value
from .text import code_of, outer_level, readable, verb_of


class Kind(Enum):
    """The worst comes first."""

    CRASH = "Our server crashed"
    HANG = "Our server did not answer in time"
    VALUES = "Silent: other values"
    ORDER = "Silent: another order, which may be that of ties"
    TYPE = "Silent: the same values in another type"
    WIDTH = "Silent: the same values in another width of the type"
    ACCEPTED = "Only 5.7 gives an error"
    REFUSED = "Only we give an error"
    ERROR = "Another error number"


@dataclass(frozen=True)
class Difference:
    kind: Kind
    cause: str
    mysql: str
    ours: str


_COUNTS_ROWS = {"insert", "replace", "update", "delete"}
# Their rows are notes for a person.
_MAINTENANCE = {"check", "optimize", "repair"}
_NOT_FUNCTIONS = {"select", "in", "from", "values", "and", "or", "not", "where", "on", "as", "join"}


def compare(statement: str, mysql: Answer, ours: Answer) -> Difference | None:
    code = code_of(statement)
    verb = verb_of(code)

    def whole(kind: Kind, cause: str) -> Difference:
        return Difference(kind, cause, str(mysql), str(ours))

    if mysql.error and ours.error:
        same = mysql.error == ours.error
        return None if same else whole(Kind.ERROR, f"{mysql.error} on 5.7, {ours.error} here")
    if mysql.error or ours.error:
        kind = Kind.ACCEPTED if mysql.error else Kind.REFUSED
        return whole(kind, f"{mysql.error or ours.error} in {verb.upper()}")
    if verb in _MAINTENANCE:
        return None
    if [len(each.columns) for each in mysql.results] != [len(r.columns) for r in ours.results]:
        return whole(Kind.VALUES, f"{verb.upper()}: other columns")
    if verb in _COUNTS_ROWS and mysql.affected != ours.affected:
        return whole(Kind.VALUES, f"{verb.upper()}: another count of affected rows")
    pairs = list(zip(mysql.results, ours.results, strict=True))
    checks = _in_values, _in_order, _in_types
    return next(
        (found for check in checks for pair in pairs if (found := check(code, *pair))), None
    )


def _in_values(code: str, mysql: Result, ours: Result) -> Difference | None:
    if len(mysql.rows) != len(ours.rows):
        cause = f"{_subject(code, code.partition(' where ')[2])}: another number of rows"
        return Difference(Kind.VALUES, cause, show_rows(mysql.rows), show_rows(ours.rows))
    outer = outer_level(code)
    any_rows_will_do = " limit " in outer and " order by " not in outer and len(mysql.rows) > 0
    theirs, mine = Counter(mysql.rows), Counter(ours.rows)
    if theirs == mine or any_rows_will_do:
        return None
    expected = next(iter(theirs - mine))
    nearest = min(mine - theirs, key=lambda row: len(_unequal_places(expected, row)))
    place = _unequal_places(expected, nearest)[0]
    name, left, right = mysql.columns[place].name, expected[place], nearest[place]
    if code.startswith(("show", "desc")):
        cause = f"{verb_of(code).upper()}: {_first_unequal_words(left, right)}"
    else:
        cause = f"{_subject(code, name)}: {_shape(mysql.columns[place], left, right)}"
    label = readable(name, 100)
    left, right = _from_near_the_difference(left, right)
    return Difference(
        Kind.VALUES, cause, f"{label} = {show_value(left)}", f"{label} = {show_value(right)}"
    )


def _in_order(code: str, mysql: Result, ours: Result) -> Difference | None:
    _, ordered, keys = outer_level(code).rpartition(" order by ")
    if not ordered or verb_of(code) != "select" or keys == "null":
        return None
    places = _places_of_keys(keys, mysql.columns) or range(len(mysql.columns))
    for index, (left, right) in enumerate(zip(mysql.rows, ours.rows, strict=True)):
        if any(left[place] != right[place] for place in places):
            shown = (f"from row {index + 1}, {show_rows(r.rows[index:])}" for r in (mysql, ours))
            return Difference(Kind.ORDER, _subject(code, keys), *shown)
    return None


def _places_of_keys(keys: str, columns: tuple[Column, ...]) -> list[int] | None:
    """None unless the result has every key. If it has, ties may come in any order."""
    names = [column.name.lower() for column in columns]
    places = []
    for key in re.split(r" (?:limit|for update|lock in)\b", keys)[0].split(","):
        name = re.sub(r"^\w+\.| (asc|desc)$", "", key.strip()).strip()
        if name.isdecimal() and 1 <= int(name) <= len(names):
            places.append(int(name) - 1)
        elif names.count(name) == 1:
            places.append(names.index(name))
        else:
            return None
    return places


def _in_types(code: str, mysql: Result, ours: Result) -> Difference | None:
    unequal = [
        (left, right)
        for left, right in zip(mysql.columns, ours.columns, strict=True)
        if (left.family, left.type) != (right.family, right.type)
    ]
    if not unequal:
        return None
    left, right = max(unequal, key=lambda pair: pair[0].family != pair[1].family)
    shown = (f"{readable(left.name, 100)} is {each.type} ({each.family})" for each in (left, right))
    if left.family == right.family:
        return Difference(Kind.WIDTH, f"{left.type} on 5.7, {right.type} here", *shown)
    cause = f"{_subject(code, left.name)}: {left.family} on 5.7, {right.family} here"
    return Difference(Kind.TYPE, cause, *shown)


def _unequal_places(left: Row, right: Row) -> list[int]:
    return [place for place, value in enumerate(left) if value != right[place]]


def _subject(code: str, expression: str) -> str:
    """The first function of the expression, or else of the statement."""
    for text in code_of(expression), code:
        for name in re.findall(r"\b([a-z_]\w+)\(", text):
            if name not in _NOT_FUNCTIONS:
                return f"{name.upper()}()"
    return verb_of(code).upper()


def _shape(column: Column, mysql: str | None, ours: str | None) -> str:
    if mysql is None or ours is None:
        return "NULL only on 5.7" if mysql is None else "NULL only here"
    if mysql.lower().replace(" ", "") == ours.lower().replace(" ", ""):
        return "other spaces or case"
    try:
        if Decimal(mysql) == Decimal(ours):
            return "the same number in other digits"
    except InvalidOperation:
        pass
    return f"another {column.family} value"


def _first_unequal_words(mysql: str | None, ours: str | None) -> str:
    def words(value: str | None) -> list[str]:
        general = re.sub(r"`[^`]*`", "`x`", "NULL" if value is None else value)
        return re.findall(r"`x`|\w+|\S", general)

    last_word = ""
    for pair in zip_longest(words(mysql), words(ours), fillvalue="nothing"):
        if pair[0] != pair[1]:
            if all(word.isdecimal() for word in pair):
                return f"another number after {readable(last_word, 30) or 'nothing'}"
            left, right = (readable(re.sub(r"^\d+", "N", word), 30) for word in pair)
            return f"{left} on 5.7, {right} here"
        if pair[0].isalpha():
            last_word = pair[0]
    return "other names or spaces"


def _from_near_the_difference(left: str | None, right: str | None) -> tuple[str | None, str | None]:
    if left is None or right is None:
        return left, right
    same = next(n for n, pair in enumerate(zip_longest(left, right)) if pair[0] != pair[1])
    return (left, right) if same < 100 else (f"...{left[same - 60 :]}", f"...{right[same - 60 :]}")
