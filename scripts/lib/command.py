# SPDX-License-Identifier: GPL-2.0-only
"""How our commands stop: one message that says what to do, and no traceback."""

import sys
from collections.abc import Callable
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


class Stop(Exception):
    """A failure that the user can mend."""


def say(message: str) -> None:
    print(f"outrider: {message}", file=sys.stderr, flush=True)


def run_main(main: Callable[[], None]) -> None:
    try:
        main()
    except (Stop, OSError) as error:
        say(str(error))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
