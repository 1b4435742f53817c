# SPDX-License-Identifier: GPL-2.0-only
"""Turns samples into a Markdown table."""

from dataclasses import dataclass, field
from statistics import median

HEADER = (
    "| Workload | Disk | Stock | Outrider | Speed-up | Pages read, stock | Outrider |\n"
    "|---|---|--:|--:|--:|--:|--:|"
)


def spread(values: list[float]) -> float:
    """Half the range, as a share of the median."""
    return (max(values) - min(values)) / 2 / median(values)


@dataclass
class Samples:
    seconds: list[float] = field(default_factory=list)
    pages_read: list[int] = field(default_factory=list)

    def time(self) -> str:
        middle = median(self.seconds)
        shown = f"{middle:.2f} s" if middle >= 1 else f"{middle * 1000:.1f} ms"
        return f"{shown} ±{spread(self.seconds):.0%}"


def row(name: str, disk: str, stock: Samples, outrider: Samples) -> str:
    ratio = median(stock.seconds) / median(outrider.seconds)
    cells = [
        name,
        disk,
        stock.time(),
        outrider.time(),
        f"{ratio:.1f}x" if ratio >= 2 else f"{ratio:.2f}x",
        f"{median(stock.pages_read):,.0f}",
        f"{median(outrider.pages_read):,.0f}",
    ]
    return f"| {' | '.join(cells)} |"
