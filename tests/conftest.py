# SPDX-License-Identifier: GPL-2.0-only
from pathlib import Path

import pytest

from lib.command import REPOSITORY
from rig.server import Server


def pytest_addoption(parser):
    parser.addoption("--build-dir", type=Path, default=REPOSITORY / "build")
    parser.addoption("--variant", default="release", choices=["release", "debug"])
    parser.addoption("--seed", type=int, default=1, help="the first seed of the seeded tests")
    parser.addoption("--rounds", type=int, default=2, help="how many seeds each of them tries")


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        first = metafunc.config.getoption("seed")
        metafunc.parametrize("seed", range(first, first + metafunc.config.getoption("rounds")))


@pytest.fixture(scope="session")
def build_dir(request):
    return request.config.getoption("build_dir").resolve()


@pytest.fixture
def new_server(request, build_dir, tmp_path):
    """Makes a data directory; the options are those that must be given at creation."""

    def create(*options):
        server = Server(build_dir, request.config.getoption("variant"), tmp_path / "data")
        server.create(options)
        return server

    return create
