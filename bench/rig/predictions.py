# SPDX-License-Identifier: GPL-2.0-only
"""What the storage check predicts, to set beside the gains that are measured."""

import json

from lib import command

from . import disks
from .context import Context
from .results import Result


def run(context: Context, names: list[str]) -> None:
    check = context.build_dir / "outrider-storage-check"
    for disk in context.disks(["cloud", "volatile", "array", disks.NATIVE]):
        context.progress(names[0], f"{disk} disk")
        result = Result("storage-check", {"Disk": disk})
        with context.mounted(disk) as files:
            for _ in range(context.repeats):
                result.add("predicted", **json.loads(command.run(check, "--json", files))["gains"])
        context.record(result)
