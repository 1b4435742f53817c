# SPDX-License-Identifier: GPL-2.0-only
"""Turns samples into a figure with its spread."""

from dataclasses import dataclass
from math import sqrt
from statistics import median, quantiles

from .results import Result

# With fewer samples, quartiles mean nothing.
_ENOUGH_FOR_QUARTILES = 5


@dataclass(frozen=True)
class Figure:
    value: float
    # As a share of the value. One sample has none.
    spread: float | None

    @classmethod
    def of(cls, samples: list[float]) -> "Figure":
        """The median, with its 95% interval, or with half the range of a few samples."""
        middle = median(samples)
        if len(samples) == 1 or not middle:
            return cls(middle, None)
        if len(samples) < _ENOUGH_FOR_QUARTILES:
            return cls(middle, (max(samples) - min(samples)) / 2 / middle)
        low, _, high = quantiles(samples)
        # The notch of a box plot.
        return cls(middle, 1.57 * (high - low) / sqrt(len(samples)) / middle)

    def _with_spread(self, text: str) -> str:
        return text if self.spread is None else f"{text} ±{self.spread:.0%}"

    def as_count(self) -> str:
        return self._with_spread(f"{self.value:,.0f}")

    def as_time(self) -> str:
        seconds = self.value
        return self._with_spread(f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.1f} ms")

    def as_ratio(self) -> str:
        return self._with_spread(f"{self.value:.{1 if self.value >= 5 else 2}f}x")


def figure(result: Result, server: str, name: str) -> Figure:
    return Figure.of(result.servers[server][name])


def gain(result: Result, server: str, rate: str = "rate") -> Figure:
    """Above 1 is better than the baseline. Each sample is set against that of its own round."""
    baseline, ours = next(iter(result.servers.values())), result.servers[server]
    if rate in ours:
        pairs = zip(ours[rate], baseline[rate], strict=True)
    else:
        cost = "seconds" if "seconds" in ours else "instructions"
        pairs = zip(baseline[cost], ours[cost], strict=True)
    return Figure.of([above / below for above, below in pairs])
