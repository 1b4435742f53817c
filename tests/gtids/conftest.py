# SPDX-License-Identifier: GPL-2.0-only
import itertools
import shutil

import pytest
from members import Member
from switching import Site


@pytest.fixture(scope="session")
def taken_over(request, build_dir, mysql57, mysql_template, tmp_path_factory):
    """Spares each test a takeover of its own."""
    folder = tmp_path_factory.mktemp("taken-over")
    shutil.copytree(mysql_template, folder / "data")
    site = Site(build_dir, request.config.getoption("variant"), mysql57, folder / "data", folder)
    site.take_over()
    site.ours.stop()
    return site.datadir


@pytest.fixture
def new_member(new_site, tmp_path):
    numbers = itertools.count(1)

    def create(**directory):
        number = next(numbers)
        return Member(new_site(f"member{number}", **directory), number)

    return create


@pytest.fixture
def new_ours(new_member, taken_over):
    return lambda *options: new_member(template=taken_over).on_outrider(*options)


@pytest.fixture
def mysql(new_member):
    return new_member().on_mysql()


@pytest.fixture
def ours(new_ours):
    return new_ours()
