# SPDX-License-Identifier: GPL-2.0-only
import shutil

import pytest
from switching import Site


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
