# SPDX-License-Identifier: GPL-2.0-only
import sys

import pytest
from installed import succeed

from lib.command import REPOSITORY


@pytest.fixture(scope="session")
def packages(request, build_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    script = REPOSITORY / "scripts" / "package"
    options = [] if request.config.getoption("variant") == "optimised" else ["--no-optimise"]
    # Another worker may be building too.
    lock = ["flock", build_dir / "package.lock"]
    succeed(*lock, sys.executable, script, "--build-dir", build_dir, "--output", folder, *options)
    return folder
