#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Takes the place of a script that would compile a server, in test_update.py's checkout."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from lib import deb
from lib.command import REPOSITORY, default_build_dir
from lib.tree import Tree

name, release = Path(sys.argv[0]).name, Tree(default_build_dir()).release()
call = " ".join([name, release, *(x for x in sys.argv if x in ("--full", "--no-optimise"))])
with (REPOSITORY.parent / "calls").open("a") as calls:
    print(call, file=calls)
if call == os.environ["FAILING"]:
    sys.exit(1)
if name == "package":
    output, revision = Path(sys.argv[2]), int(sys.argv[3].removeprefix("--revision="))
    output.mkdir()
    (output / f"outrider-{release}-{revision}-source.tar.gz").write_text("source")
    with tempfile.TemporaryDirectory() as root:
        Path(root, "DEBIAN").mkdir()
        Path(root, "DEBIAN", "control").write_text(
            f"Package: {deb.NAME}\nVersion: {deb.EPOCH}{deb.version(release, revision)}\n"
            "Architecture: all\nMaintainer: test\nDescription: empty\n"
        )
        subprocess.run(
            ["dpkg-deb", "--nocheck", "--build", root, output / f"{release}-{revision}.deb"],
            check=True,
        )
