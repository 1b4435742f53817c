# SPDX-License-Identifier: GPL-2.0-only
"""How our commands stop: one message that says what to do, and no traceback."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


class Stop(Exception):
    """A failure that the user can mend."""


def default_build_dir() -> Path:
    return Path(os.environ.get("OUTRIDER_BUILD_DIR", REPOSITORY / "build"))


def default_cache_dir() -> Path:
    standard = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "outrider")
    return Path(os.environ.get("OUTRIDER_CACHE_DIR", standard))


def build_command(build_dir: Path, variant: str) -> list[str]:
    if variant == "optimised":
        return ["env", f"OUTRIDER_BUILD_DIR={build_dir}", f"{REPOSITORY}/scripts/optimise"]
    return ["cmake", "--build", str(build_dir), "--target", variant]


def build(build_dir: Path, variant: str) -> None:
    """Shows its progress."""
    if subprocess.run(build_command(build_dir, variant), check=False, stdout=sys.stderr).returncode:
        raise Stop(f"building {variant} failed, for the reason above.")


def say(message: str) -> None:
    print(f"outrider: {message}", file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """Returns what the command printed. Its errors are shown only if it fails."""
    result = subprocess.run(
        command, cwd=cwd, check=False, capture_output=True, text=True, errors="surrogateescape"
    )
    if result.returncode:
        raise Stop(f"{command[0]} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")
    return result.stdout


def run_main(main: Callable[[], None]) -> None:
    try:
        main()
    except (Stop, OSError) as error:
        say(str(error))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
