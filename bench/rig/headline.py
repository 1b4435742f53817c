# SPDX-License-Identifier: GPL-2.0-only
"""The README's table, which gives the typical gain of each kind of work beside its best."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median

from .changes import DIRTY_POOL
from .figures import gain
from .loads import IN_REDO
from .results import Result, Results

DISKS = {"cloud": "Network volume", "native": "Local disk"}


def _ratio(value: float) -> str:
    return f"{value:.{0 if value >= 10 else 1}f}x"


def _median_and_range(gains: list[float]) -> str:
    return f"{_ratio(median(gains))} ({_ratio(min(gains))} to {_ratio(max(gains))})"


def _one_by_one(gains: list[float]) -> str:
    *others, last = map(_ratio, gains)
    return f"{', '.join(others)} and {last}" if others else last


def _workload(result: Result) -> str:
    return result.case.get("Workload", "")


@dataclass(frozen=True)
class Line:
    work: str
    table: str
    show: Callable[[list[float]], str]
    # None stands for all that were measured on both disks, without their dirty-pool variants.
    workloads: tuple[str, ...] | None = None
    server: str = "Outrider"

    def results(self, kept: Results, disk: str) -> list[Result]:
        on_each = ({_workload(x) for x in kept.of(self.table, Disk=y)} for y in DISKS)
        usual = {x for x in set.intersection(*on_each) if not x.endswith(DIRTY_POOL)}
        wanted = self.workloads or usual
        return [x for x in kept.of(self.table, Disk=disk) if _workload(x) in wanted]


LINES = [
    Line("TPC-H's 22 queries from cold", "tpch", _median_and_range),
    Line("TPC-C with a small buffer pool, 1, 4 and 16 clients", "tpcc", _one_by_one),
    Line(
        "Our changes, rollbacks and replicas, from an empty buffer pool",
        "changes",
        _median_and_range,
    ),
    Line(
        "A replica catching up from cold, with unsynced and with durable commits",
        "changes",
        _one_by_one,
        ("cold-replica-unsynced", "cold-replica-durable"),
    ),
    Line("Fully durable commits, 1 and 32 clients", "commit", _one_by_one, server=IN_REDO.name),
    Line("Our cold reads", "reads", _median_and_range),
    Line("One of those, a scan of a fragmented table", "reads", _one_by_one, ("scan",)),
]


def rows(kept: Results) -> Iterator[dict[str, str]]:
    """Leaves out a line that was not measured on both disks."""
    for line in LINES:
        gains = {
            heading: [gain(x, line.server).value for x in line.results(kept, disk)]
            for disk, heading in DISKS.items()
        }
        if all(gains.values()):
            yield {"Work": line.work, **{heading: line.show(x) for heading, x in gains.items()}}
