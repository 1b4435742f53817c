# SPDX-License-Identifier: GPL-2.0-only
import pytest


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def compatible(new_server):
    """A session on a MariaDB directory in 5.7 mode."""
    return new_server().start(["--mysql-compat=5.7"])
