# SPDX-License-Identifier: GPL-2.0-only
"""Turns samples into a Markdown table."""

from dataclasses import dataclass, field
from statistics import median

HEADER = (
    "| Workload | Disk | Stock | Outrider | Speed-up | Pages read, stock | Outrider |\n"
    "|---|---|--:|--:|--:|--:|--:|"
)


@dataclass
class Samples:
    seconds: list[float] = field(default_factory=list)
    pages_read: list[int] = field(default_factory=list)

    def time(self) -> str:
        """The median, and half the range as a share of it."""
        middle = median(self.seconds)
        spread = (max(self.seconds) - min(self.seconds)) / 2 / middle
        shown = f"{middle:.2f} s" if middle >= 1 else f"{middle * 1000:.1f} ms"
        return f"{shown} ±{spread:.0%}"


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
