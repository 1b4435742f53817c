# SPDX-License-Identifier: GPL-2.0-only
import os
import shutil
from pathlib import Path

import pytest
from switching import Site

from rig.peers import MysqlServer


@pytest.fixture(scope="session")
def mysql57():
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "outrider")
    prefix = Path(os.environ.get("OUTRIDER_CACHE_DIR", cache), "mysql-5.7.20")
    if not (prefix / "bin" / "mysqld").exists():
        pytest.skip(f"NOT TESTED: this needs MySQL 5.7 in {prefix}, which scripts/test installs")
    return prefix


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
    def create(name="site", parent=tmp_path):
        shutil.copytree(mysql_template, parent / name)
        variant = request.config.getoption("variant")
        site = Site(build_dir, variant, mysql57, parent / name, tmp_path)
        cleanup.callback(site.mysql.kill)
        cleanup.callback(site.ours.kill)
        return site

    return create


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def compatible(new_server):
    """A session on a MariaDB directory in 5.7 mode."""
    return new_server().start(["--mysql-compat=5.7"])
