# SPDX-License-Identifier: GPL-2.0-only
import itertools

import pytest
from members import Member


@pytest.fixture
def new_member(new_site, tmp_path):
    numbers = itertools.count(1)

    def create(parent=tmp_path):
        number = next(numbers)
        return Member(new_site(f"member{number}", parent), number)

    return create


@pytest.fixture
def mysql(new_member):
    return new_member().on_mysql()


@pytest.fixture
def ours(new_member):
    return new_member().on_outrider()
