# SPDX-License-Identifier: GPL-2.0-only
"""What an unfinished update has done, so that the next run goes on from there."""

import json
from collections.abc import Callable
from pathlib import Path

from .command import Stop, say


class Progress:
    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            state = json.loads(file.read_text()) if file.exists() else {"moved": [], "done": {}}
            # The series that have been given a new release, and have yet to be tested.
            self.moved: list[str] = state["moved"]
            self._done: dict[str, str] = state["done"]
        except (ValueError, KeyError, TypeError):
            raise Stop(f"{file} is damaged. Delete it, and run the command again.") from None

    def _save(self) -> None:
        scratch = self._file.with_suffix(".new")
        scratch.write_text(json.dumps({"moved": self.moved, "done": self._done}, indent=1))
        scratch.replace(self._file)

    def note_move(self, series: str) -> None:
        self.moved = sorted({*self.moved, series})
        self._save()

    def once(self, step: str, inputs: str, action: Callable[[], None]) -> None:
        """Leaves the step out if it has already succeeded with the same inputs."""
        if self._done.get(step) == inputs:
            say(f"already done: {step}")
            return
        say(f"now: {step}")
        self.forget(step)
        action()
        self._done[step] = inputs
        self._save()

    def forget(self, step: str) -> None:
        self._done.pop(step, None)
        self._save()

    def finish(self, series: list[str]) -> None:
        self.moved = [name for name in self.moved if name not in series]
        self._done = {}
        self._save()
