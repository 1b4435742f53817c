# SPDX-License-Identifier: GPL-2.0-only
"""Runs one file's statements on both servers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .comparison import Difference, Kind, compare
from .divergence import Divergence, variables_in
from .exclusions import reason_not_to_follow, reason_to_leave_out
from .reader import Statement
from .sides import Lost, Side, quoted
from .text import character_set_of, code_of, readable, verb_of

FOLLOW_ON = "follows from an earlier difference"
_MOST_RESTARTS = 6


@dataclass(frozen=True)
class Outcome:
    """With neither a difference nor a reason to leave the statement out, the servers agree."""

    statement: Statement
    difference: Difference | None = None
    left_out: str | None = None


def run_file(statements: Sequence[Statement], mysql: Side, ours: Side) -> list[Outcome]:
    """After a crash or a hang, the file begins again without the statement that caused it."""
    settled = {
        index: Outcome(statement, left_out=reason)
        for index, statement in enumerate(statements)
        if (reason := reason_to_leave_out(statement.text))
    }
    character_set = character_set_of("\n".join(each.text for each in statements))
    for _ in range(_MOST_RESTARTS):
        for side in mysql, ours:
            side.reset()
            side.ask(f"SET NAMES {character_set}")
        divergence = Divergence()
        outcomes: list[Outcome] = []
        try:
            for index, statement in enumerate(statements):
                outcomes.append(settled.get(index) or _step(statement, mysql, ours, divergence))
            return outcomes
        except Lost as lost:
            fatal = statements[len(outcomes)]
            settled[len(outcomes)] = last = _loss(fatal, lost, is_ours=lost.side is ours)
            outcomes.append(last)
    rest = statements[len(outcomes) :]
    return outcomes + [Outcome(each, left_out="comes after too many restarts") for each in rest]


def _loss(statement: Statement, lost: Lost, *, is_ours: bool) -> Outcome:
    if not is_ours:
        return Outcome(statement, left_out="5.7 hangs" if lost.hung else "5.7 crashes")
    kind = Kind.HANG if lost.hung else Kind.CRASH
    cause = verb_of(code_of(statement.text)).upper()
    return Outcome(statement, Difference(kind, cause, "an answer", readable(str(lost), 300)))


def _step(statement: Statement, mysql: Side, ours: Side, divergence: Divergence) -> Outcome:
    text = statement.text
    follows = divergence.affects(text)
    expected = mysql.ask(text)
    if reason := reason_not_to_follow(expected.error):
        words = code_of(text).split()
        if len(words) > 1 and words[0] == "prepare":
            # A PREPARE that fails also ends the statement which had that name.
            ours.ask(f"DEALLOCATE PREPARE {quoted(words[1])}")
        return Outcome(statement, left_out=reason)
    actual = ours.ask(text)
    difference = compare(text, expected, actual)
    harmless = not difference or difference.kind not in (Kind.VALUES, Kind.ACCEPTED, Kind.REFUSED)
    succeeded = not (expected.error and actual.error)
    divergence.record(text, alike=harmless and not follows, succeeded=succeeded)
    if follows:
        return Outcome(statement, left_out=FOLLOW_ON)
    if difference and difference.kind is Kind.VALUES and verb_of(code_of(text)) == "select":
        # An earlier write may have stored other values without a sign. That counts once.
        for name in divergence.tables_in(text) | variables_in(text):
            if _contents(mysql, name) != _contents(ours, name):
                divergence.mark(name)
                shape = difference.cause.rpartition(": ")[2]
                difference = replace(difference, cause=f"What was stored earlier: {shape}")
    return Outcome(statement, difference)


def _contents(side: Side, name: str) -> Counter[object]:
    answer = side.ask(f"SELECT {name}" if name[0] == "@" else f"SELECT * FROM {quoted(name)}")
    return Counter(row for result in answer.results for row in result.rows)
