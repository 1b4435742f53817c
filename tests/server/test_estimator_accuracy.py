# SPDX-License-Identifier: GPL-2.0-only
import pytest

from rig import accuracy


@pytest.mark.parametrize("table", accuracy.CORPUS, ids=lambda table: table.name)
def test_estimates_are_no_worse_than_upstreams(new_server, table):
    errors = accuracy.measure(new_server(), table)
    assert errors.worst_ratio <= 2
    # Both double on purpose, so where both are right they differ by noise alone.
    assert errors.mean_ours <= errors.mean_stock * 1.03
    assert errors.leaves_ours < errors.leaves_stock
