# SPDX-License-Identifier: GPL-2.0-only
"""The shares that agree, and the differences ranked by cause."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from .comparison import Difference, Kind
from .reader import Statement
from .runner import Outcome
from .text import readable

Example = tuple[Statement, Difference]
_OF_MYSQL = ("5.7 crashes", "5.7 hangs")


class Report:
    def __init__(self) -> None:
        self.compared = 0
        self.kinds = Counter[Kind]()
        self._left_out = Counter[str]()
        self._fatal_to_mysql: list[Outcome] = []
        # By the statement's text, since many tests include the same file.
        self._causes: dict[Kind, dict[str, dict[str, Example]]] = {
            kind: defaultdict(dict) for kind in Kind
        }

    def add(self, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.left_out:
                self._left_out[outcome.left_out] += 1
                if outcome.left_out in _OF_MYSQL:
                    self._fatal_to_mysql.append(outcome)
                continue
            self.compared += 1
            if difference := outcome.difference:
                self.kinds[difference.kind] += 1
                examples = self._causes[difference.kind][difference.cause]
                examples.setdefault(outcome.statement.text, (outcome.statement, difference))

    def agreement(self, tolerated: Collection[Kind] = (Kind.WIDTH,)) -> float:
        """In percent."""
        differing = sum(count for kind, count in self.kinds.items() if kind not in tolerated)
        return 100 * (self.compared - differing) / max(self.compared, 1)

    def summary(self) -> Iterator[str]:
        yield f"{self.compared} statements were compared."
        yield f"{self.agreement((Kind.TYPE, Kind.WIDTH)):7.2f}% agree in rows and error numbers"
        yield f"{self.agreement():7.2f}% agree in column types too"
        yield f"{self.agreement(()):7.2f}% agree in the widths of those types too"
        yield "Differences:"
        yield from (f"{self.kinds[kind]:8} {kind.value}" for kind in Kind if self.kinds[kind])
        yield f"{self._left_out.total()} statements were left out."
        yield from (f"{count:8} {reason}" for reason, count in self._left_out.most_common())
        for outcome in self._fatal_to_mysql:
            yield f"{outcome.left_out} at {_place(outcome.statement)}"

    def ranking(self, causes: int | None, examples: int | None, width: int) -> Iterator[str]:
        """None is no limit. The shortest statements of a cause come first."""
        for kind, by_cause in self._causes.items():
            if by_cause:
                yield f"\n== {kind.value}; causes: {len(by_cause)}"
            ranked = sorted(by_cause.items(), key=lambda item: (-len(item[1]), item[0]))
            for cause, found in ranked[:causes]:
                yield f"{len(found):6} {cause}"
                for text in sorted(found, key=len)[:examples]:
                    statement, difference = found[text]
                    yield f"         {_place(statement)}: {readable(text, width)}"
                    yield f"           5.7:  {difference.mysql}"
                    yield f"           ours: {difference.ours}"


def _place(statement: Statement) -> str:
    return f"{statement.file.name}:{statement.line}"
