# SPDX-License-Identifier: GPL-2.0-only
"""A short round of power cuts beside the real MySQL 5.7, and the control that it can fail."""

from contextlib import closing
from dataclasses import replace

import pytest
from powercut import topology
from powercut.configuration import Configuration
from powercut.machine import Setup

from rig import disks

CONFIGURATION = Configuration("dynamic", "together", "volatile", "ext4")


@pytest.fixture(scope="module")
def cuts(request, build_dir, simdisk, tmp_path_factory):
    if reason := disks.missing_prerequisite(CONFIGURATION.file_system):
        pytest.skip(f"NO POWER WAS CUT: {reason}")
    scratch = tmp_path_factory.mktemp("gtid-cuts")
    setup = Setup(build_dir, request.config.getoption("variant"), simdisk, scratch)
    templates = topology.Templates.create(setup)

    def first_fault(role, seeds, *options):
        with_options = replace(setup, primary_options=options)
        running = topology.run(
            with_options, templates, CONFIGURATION, role, seeds, scratch / "failed"
        )
        with closing(running):
            return next((str(outcome) for outcome in running if outcome.faults), None)

    return first_fault


@pytest.mark.parametrize("role", topology.ROLES)
def test_the_gtids_name_the_rows_that_survived(cuts, request, role):
    first = request.config.getoption("seed")
    assert cuts(role, range(first, first + 2 * request.config.getoption("rounds"))) is None


def test_control_a_primary_that_does_not_sync_is_caught(cuts):
    assert cuts("primary", range(10), "--innodb-flush-log-at-trx-commit=0", "--sync-binlog=0")
