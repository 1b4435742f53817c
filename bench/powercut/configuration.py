# SPDX-License-Identifier: GPL-2.0-only
"""What a seed stands for: the machine, and the plan of one cut."""

import itertools
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

CHAIN_LENGTH = 10
CHOICES = {
    "tables": ("dynamic", "compressed"),
    "layout": ("together", "apart"),
    "profile": ("cloud", "volatile"),
    "file_system": ("ext4", "xfs"),
}
# With the weight of each value. The first is what our option file gives.
SETTINGS = {
    "binlog_in_redo": {"on": 4, "off": 1},
    "binlog_preallocate": {"off": 3, "on": 1},
    "encryption": {"off": 3, "on": 1},
    "semi_sync": {"off": 6, "after-sync": 1, "after-commit": 1},
}
# A client is busy with each of these. The number is the share of cuts that have it.
SPECIALITIES = {
    "ddl": 1.0,
    "xa": 1.0,
    "large": 1.0,
    "rotation": 1.0,
    "partitions": 0.4,
    "triggers": 0.4,
    "views": 0.4,
    "sequences": 0.4,
    "resize": 0.25,
}
KINDS_OF_DDL = (
    *("truncate", "create-select", "data-directory"),
    *("partitions", "triggers", "views", "sequences"),
)
_OTHERS = "statement-format", "reset", "busy-reset", "second-cut"
INGREDIENTS = tuple(dict.fromkeys([*SPECIALITIES, *KINDS_OF_DDL, *_OTHERS]))


def ingredients_without(unwanted: Iterable[str]) -> frozenset[str]:
    left = frozenset(INGREDIENTS).difference(unwanted)
    return left if "ddl" in left else left.difference(KINDS_OF_DDL)


@dataclass(frozen=True)
class Configuration:
    tables: str
    layout: str
    profile: str
    file_system: str
    binlog_in_redo: str = "on"
    binlog_preallocate: str = "off"
    encryption: str = "off"
    semi_sync: str = "off"

    @staticmethod
    def of(seed: int, pinned: Mapping[str, str]) -> "Configuration":
        """Successive chains go through every combination of the choices that the pins leave."""
        chain = seed // CHAIN_LENGTH
        open_choices = [[pinned[name]] if name in pinned else CHOICES[name] for name in CHOICES]
        combinations = list(itertools.product(*open_choices))
        draw = random.Random(f"settings {chain}")
        settings = {
            name: pinned.get(name, draw.choices(list(weights), list(weights.values()))[0])
            for name, weights in SETTINGS.items()
        }
        return Configuration(*combinations[chain % len(combinations)], **settings)

    def unusual_settings(self) -> list[str]:
        return [
            f"{name}={value}"
            for name, weights in SETTINGS.items()
            if (value := getattr(self, name)) != next(iter(weights))
        ]

    def __str__(self) -> str:
        return f"{self.file_system:4} {self.profile:8} {self.layout:8} {self.tables:10}"


def chains(first_seed: int, cuts: int) -> list[list[int]]:
    """Groups the seeds that share disks and a replica."""
    seeds = range(first_seed, first_seed + cuts)
    return [list(chain) for _, chain in itertools.groupby(seeds, lambda s: s // CHAIN_LENGTH)]


@dataclass(frozen=True)
class Plan:
    load_seconds: float
    # From when RESET MASTER begins to delete the logs to the cut.
    reset_seconds: float | None
    commits_during_reset: bool
    # The second cut's moment, as a share of the time that the last start took.
    second_cut_share: float | None
    specialities: frozenset[str]
    logs_statements: bool

    @staticmethod
    def of(seed: int, ingredients: frozenset[str]) -> "Plan":
        draw = random.Random(f"plan {seed}")
        load = draw.uniform(0.1, 1.0)
        reset = draw.uniform(0, draw.choice([0.02, 0.3]))
        second_cut = draw.uniform(0.3, 1.0)
        resets, cuts_twice = draw.random() < 0.2, draw.random() < 0.3
        busy, logs_statements = draw.random() < 0.5, draw.random() < 0.3
        specialities = {name for name, share in SPECIALITIES.items() if draw.random() < share}
        allowed = [name for name in SPECIALITIES if name in ingredients]
        # One statement's sync commits the file system's journal, and hides that another has none.
        if allowed and (draw.random() < 0.2 or not specialities & ingredients):
            specialities = {draw.choice(allowed)}
        return Plan(
            load,
            reset if resets and "reset" in ingredients else None,
            busy and "busy-reset" in ingredients,
            second_cut if cuts_twice and "second-cut" in ingredients else None,
            frozenset(specialities) & ingredients,
            logs_statements and "statement-format" in ingredients,
        )
