# SPDX-License-Identifier: GPL-2.0-only
"""Says what Outrider can gain on this storage. It keeps the disks busy for about 15 seconds,
uses at most 256 MiB of scratch space, and changes nothing."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import report
from .findings import examine
from .probes import Prober

_SECONDS_AT_MOST = 50


def _folder(text: str) -> Path:
    try:
        # Looking inside also proves that it is a folder.
        next(Path(text).iterdir(), None)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{report.printable(text)}: {error.strerror}") from None
    return Path(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="outrider-storage-check",
        description=__doc__,
        epilog="The exit status is 1 if something could not be measured.",
    )
    parser.add_argument("datadir", type=_folder, help="or any folder on the same file system")
    parser.add_argument("--redo-dir", type=_folder, help="if the redo log is elsewhere")
    parser.add_argument("--binlog-dir", type=_folder, help="if the binary log is elsewhere")
    parser.add_argument("--json", action="store_true", help="print JSON instead of words")
    arguments = parser.parse_args()
    data = arguments.datadir
    folders = data, arguments.redo_dir or data, arguments.binlog_dir or data
    try:
        findings = examine(*folders, Prober(_SECONDS_AT_MOST))
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    print(report.as_json(findings) if arguments.json else report.as_text(findings), end="")
    sys.exit(1 if None in findings.gains().values() else 0)


if __name__ == "__main__":
    main()
