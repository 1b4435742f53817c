# SPDX-License-Identifier: GPL-2.0-only
"""The benchmark's samples, and the JSON file that keeps them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lib.command import Stop

# Version 2 added each result's commit and release.
VERSION = 2
# The values of each figure, one for each repeat.
Samples = dict[str, list[float]]


@dataclass
class Result:
    table: str
    # What ran. Within a table it names the result.
    case: dict[str, str]
    # The baseline comes first.
    servers: dict[str, Samples] = field(default_factory=dict)
    # Of this repository, with "-dirty" if it had changes. Empty if that is not known.
    commit: str = ""
    # MariaDB's release, if it is not the one that the machine's description names.
    upstream: str = ""

    def add(self, server: str, **figures: float | None) -> None:
        for figure, value in figures.items():
            if value is not None:
                rounded = float(f"{value:.6g}")
                self.servers.setdefault(server, {}).setdefault(figure, []).append(rounded)


@dataclass
class Results:
    machine: dict[str, str] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)

    def put(self, result: Result) -> None:
        """Takes the place of an earlier result of the same case."""
        for place, old in enumerate(self.results):
            if (old.table, old.case) == (result.table, result.case):
                self.results[place] = result
                return
        self.results.append(result)

    def move_to(self, release: str) -> None:
        """Keeps the results of the earlier release until each is measured again."""
        for result in self.results:
            result.upstream = result.upstream or self.machine["upstream"]
        self.machine["upstream"] = release

    def of(self, table: str, **case: str) -> list[Result]:
        return [x for x in self.results if x.table == table and case.items() <= x.case.items()]

    def save(self, path: Path) -> None:
        """One result a line, so that a diff shows which were measured again."""
        lines = ",\n".join(json.dumps(asdict(result)) for result in self.results)
        head = f'{{"version": {VERSION},\n"machine": {json.dumps(self.machine)},\n'
        scratch = path.with_name(f"{path.name}.new")
        scratch.write_text(f'{head}"results": [\n{lines}\n]}}\n')
        scratch.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Results":
        """Gives no results if there is no such file."""
        if not path.exists():
            return cls()
        try:
            content = json.loads(path.read_bytes())
            if content["version"] not in range(1, VERSION + 1):
                raise Stop(f"{path} has format {content['version']}; this runner has {VERSION}.")
            return cls(content["machine"], [Result(**result) for result in content["results"]])
        except (ValueError, KeyError, TypeError) as error:
            raise Stop(f"{path} is not a file of results ({error!r}). Move it away.") from None
