# SPDX-License-Identifier: GPL-2.0-only
"""What a seed stands for: the machine, and the plan of one cut."""

import itertools
import random
from collections.abc import Mapping
from dataclasses import dataclass

CHAIN_LENGTH = 10
CHOICES = {
    "tables": ("dynamic", "compressed"),
    "layout": ("together", "apart"),
    "profile": ("cloud", "volatile"),
    "file_system": ("ext4", "xfs"),
}
INGREDIENTS = ("ddl", "xa", "large", "rotation", "reset", "second-cut")


@dataclass(frozen=True)
class Configuration:
    tables: str
    layout: str
    profile: str
    file_system: str

    @staticmethod
    def of(seed: int, pinned: Mapping[str, str]) -> "Configuration":
        """Successive chains go through every combination that the pins leave."""
        open_choices = [[pinned[name]] if name in pinned else CHOICES[name] for name in CHOICES]
        combinations = list(itertools.product(*open_choices))
        return Configuration(*combinations[seed // CHAIN_LENGTH % len(combinations)])

    def __str__(self) -> str:
        return f"{self.file_system:4} {self.profile:8} {self.layout:8} {self.tables:10}"


def chains(first_seed: int, cuts: int) -> list[list[int]]:
    """Groups the seeds that share disks and a replica."""
    seeds = range(first_seed, first_seed + cuts)
    return [list(chain) for _, chain in itertools.groupby(seeds, lambda s: s // CHAIN_LENGTH)]


@dataclass(frozen=True)
class Plan:
    load_seconds: float
    # From when RESET MASTER has deleted the logs to the cut.
    reset_seconds: float | None
    # The second cut's moment, as a share of the time that the last start took.
    second_cut_share: float | None

    @staticmethod
    def of(seed: int, ingredients: frozenset[str]) -> "Plan":
        draw = random.Random(f"plan {seed}")
        load = draw.uniform(0.1, 1.0)
        reset = draw.uniform(0, draw.choice([0.02, 0.3]))
        second_cut = draw.uniform(0.3, 1.0)
        resets, cuts_twice = draw.random() < 0.2, draw.random() < 0.3
        return Plan(
            load,
            reset if resets and "reset" in ingredients else None,
            second_cut if cuts_twice and "second-cut" in ingredients else None,
        )
