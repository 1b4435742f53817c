# SPDX-License-Identifier: GPL-2.0-only
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from switching import Site

from lib.command import REPOSITORY
from lib.tree import Tree
from rig import disks
from rig.peers import DebianServer, MysqlServer, installed_mysql, unpack_debians_server
from rig.server import Server


def pytest_addoption(parser):
    parser.addoption("--build-dir", type=Path, default=REPOSITORY / "build")
    variants = ["release", "debug", "optimised", "stock"]
    parser.addoption("--variant", default="release", choices=variants)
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
def cleanup():
    """One stack for disks and servers, so that a server ends before the disk made before it."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def template_server(request, build_dir, tmp_path_factory):
    datadir = tmp_path_factory.mktemp("template") / "data"
    server = Server(build_dir, request.config.getoption("variant"), datadir)
    server.create(["--innodb-log-file-size=48M"])
    return server


@pytest.fixture
def new_server(request, build_dir, template_server, tmp_path, cleanup):
    """Makes a data directory; the options are those that must be given at creation."""

    def create(*options, name="data", parent=tmp_path, template=template_server):
        variant = request.config.getoption("variant")
        server = Server(build_dir, variant, parent / name, log=tmp_path / f"{name}.log")
        cleanup.callback(server.kill)
        if options:
            server.create(options)
        else:
            server.copy_from(template)
        return server

    return create


@pytest.fixture(scope="session")
def prefix(request, build_dir, tmp_path_factory):
    """The release or optimised build, installed and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["cmake", "--install", build_dir, "--prefix", folder / "first"], check=True)
    if request.config.getoption("variant") == "optimised":
        shutil.copy(build_dir / "outrider/optimised/sql/mariadbd", folder / "first" / "bin")
    return (folder / "first").rename(folder / "install")


def has_stock_build(build_dir):
    return (build_dir / "stock" / "release" / "sql" / "mariadbd").exists()


@pytest.fixture
def stock_build(build_dir):
    """For a test that needs stock's tools, plugins or build options, and not only a server."""
    if not has_stock_build(build_dir):
        pytest.skip("NOT TESTED: this needs the stock build, which scripts/test --full makes")


@pytest.fixture(scope="session")
def debians_base(build_dir, tmp_path_factory):
    if not Tree(build_dir).release().startswith("10.11."):
        pytest.skip("NOT TESTED: this series needs the stock build, as Debian 12 has no package")
    return unpack_debians_server(build_dir, tmp_path_factory.mktemp("debian"))


@pytest.fixture
def new_stock(request, build_dir, cleanup):
    """Stock, for a data directory that exists: our own build of it, or else Debian's."""
    base = None if has_stock_build(build_dir) else request.getfixturevalue("debians_base")

    def create(datadir):
        log = datadir.with_name(f"{datadir.name}-stock.log")
        if base:
            server = DebianServer(build_dir, base, datadir, log)
        else:
            server = Server(build_dir, "stock", datadir, log)
        cleanup.callback(server.kill)
        return server

    return create


@pytest.fixture(scope="session")
def mysql57():
    return installed_mysql("5.7.20")


@pytest.fixture(scope="session")
def mysql_template(build_dir, mysql57, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mysql-template")
    server = MysqlServer(build_dir, mysql57, folder / "data", folder / "log")
    server.create()
    with server.running(Site.mysql_options(mysql57)):
        pass
    return server.datadir


@pytest.fixture
def new_site(request, build_dir, mysql57, mysql_template, tmp_path, cleanup):
    def create(name="site", parent=tmp_path, template=mysql_template):
        shutil.copytree(template, parent / name)
        variant = request.config.getoption("variant")
        site = Site(build_dir, variant, mysql57, parent / name, tmp_path)
        cleanup.callback(site.mysql.kill)
        cleanup.callback(site.ours.kill)
        return site

    return create


@pytest.fixture
def mysql84(build_dir, tmp_path, cleanup):
    server = MysqlServer(build_dir, installed_mysql("8.4"), tmp_path / "mysql84")
    cleanup.callback(server.kill)
    server.create()
    server.listen_on_loopback()
    return server


@pytest.fixture(scope="session")
def simdisk(build_dir):
    program = build_dir / "tools" / "disk" / "simdisk"
    assert program.exists(), "build the simulated disk first: scripts/test does"
    return program


@pytest.fixture(scope="module")
def slow_disk(simdisk, tmp_path_factory):
    """A folder whose reads take a millisecond. On a quick disk, look-ahead gives up early."""
    if reason := disks.missing_prerequisite():
        pytest.skip(f"NOT TESTED: {reason}")
    with disks.simulated(simdisk, tmp_path_factory.mktemp("slow"), size_mib=1024) as disk:
        yield disk.files


@pytest.fixture
def new_disk(simdisk, tmp_path, cleanup):
    """Mounts a simulated disk, or skips the test on a machine that cannot."""

    def mount(profile="cloud", file_system="ext4", size_mib=512):
        if reason := disks.missing_prerequisite(file_system):
            pytest.skip(f"NOT TESTED: {reason}")
        return cleanup.enter_context(
            disks.simulated(simdisk, tmp_path, profile, file_system, size_mib)
        )

    return mount
