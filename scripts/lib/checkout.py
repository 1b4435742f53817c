# SPDX-License-Identifier: GPL-2.0-only
"""Our own files, in a clone or in an unpacked source archive."""

import hashlib
import os
from fnmatch import fnmatch
from pathlib import Path

from .command import REPOSITORY, run
from .upstream import sha256_of

REVISION = 3
NOT_OURS = ("build", "build-*", "upstream", "debian-packaging", "__pycache__", ".*_cache")


def our_files() -> list[Path]:
    """Relative to the checkout, whether they are committed or not."""
    if (REPOSITORY / ".git").exists():
        names = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=REPOSITORY)
        found = [REPOSITORY / name for name in names.split("\0")]
    else:
        found = []
        for folder, subfolders, files in os.walk(REPOSITORY):
            subfolders[:] = [x for x in subfolders if not any(fnmatch(x, y) for y in NOT_OURS)]
            found += [Path(folder, file) for file in files]
    return sorted(path.relative_to(REPOSITORY) for path in found if path.is_file())


def fingerprint() -> str:
    """Changes with any of our files, but not with a commit."""
    listing = "".join(f"{sha256_of(REPOSITORY / name)} {name}\0" for name in our_files())
    return hashlib.sha256(os.fsencode(listing)).hexdigest()
