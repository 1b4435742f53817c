# SPDX-License-Identifier: GPL-2.0-only
"""A short round of power cuts, and the controls that prove that it can fail."""

from contextlib import closing
from dataclasses import replace

import pytest
from powercut import chain
from powercut.configuration import INGREDIENTS, Configuration
from powercut.faults import Kind
from powercut.machine import Setup

from rig import disks

EVERYTHING = frozenset(INGREDIENTS)
# Nothing in it can fail for a reason other than the one that a control is about.
PLAIN_COMMITS = frozenset({"large"})
LOSS = {Kind.LOST, Kind.DIVERGED}
NO_FSYNC = "--innodb-flush-method=O_DIRECT_NO_FSYNC"
NO_FSYNC_HAZARDS = pytest.mark.parametrize(
    "configuration",
    [
        Configuration("dynamic", "apart", "volatile", "ext4"),
        Configuration("compressed", "apart", "cloud", "ext4"),
    ],
    ids=["volatile-cache", "buffered-file"],
)


@pytest.fixture(scope="module")
def cuts(request, build_dir, simdisk, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("power-cuts")
    setup = Setup(build_dir, request.config.getoption("variant"), simdisk, scratch)
    template = setup.create_template()

    def run(configuration, ingredients, seeds, *options, until=Kind):
        """Stops at the first fault of a kind in `until`."""
        if reason := disks.missing_prerequisite(configuration.file_system):
            pytest.skip(f"NO POWER WAS CUT: {reason}")
        with_options = replace(setup, primary_options=options)
        outcomes = []
        with closing(
            chain.run(with_options, template, configuration, ingredients, seeds, scratch / "failed")
        ) as running:
            for outcome in running:
                print(outcome)
                outcomes.append(outcome)
                if kinds([outcome]) & set(until):
                    break
        return outcomes

    return run


@pytest.fixture
def seeds(request):
    first = request.config.getoption("seed")
    return range(first, first + 2 * request.config.getoption("rounds"))


def require_survival(outcomes):
    assert not outcomes[-1].faults, str(outcomes[-1])
    assert sum(outcome.acknowledged for outcome in outcomes) > 0


def kinds(outcomes):
    return {fault.kind for outcome in outcomes for fault in outcome.faults}


@pytest.mark.parametrize(
    ("configuration", "offset"),
    [
        (Configuration("dynamic", "together", "cloud", "ext4"), 0),
        (Configuration("dynamic", "apart", "cloud", "xfs", encryption="on"), 10),
        (Configuration("compressed", "apart", "volatile", "ext4", binlog_preallocate="on"), 20),
        (Configuration("dynamic", "together", "volatile", "xfs", semi_sync="after-sync"), 25),
    ],
    ids=lambda value: "-".join(str(value).split()),
)
def test_nothing_is_lost(cuts, seeds, configuration, offset):
    require_survival(cuts(configuration, EVERYTHING, [seed + offset for seed in seeds]))


def test_user_xa_loses_nothing(cuts, seeds):
    configuration = Configuration("dynamic", "together", "volatile", "ext4")
    require_survival(cuts(configuration, frozenset({"xa", "rotation", "second-cut"}), seeds))


def test_preallocation_alone_loses_nothing(cuts, seeds):
    configuration = Configuration(
        "dynamic", "together", "volatile", "ext4", binlog_in_redo="off", binlog_preallocate="on"
    )
    require_survival(cuts(configuration, EVERYTHING, seeds))


def test_control_a_semi_sync_primary_that_does_not_wait_is_caught(cuts):
    configuration = Configuration("dynamic", "together", "cloud", "ext4", semi_sync="after-sync")
    options = "--skip-networking", "--rpl-semi-sync-master-timeout=1"
    (outcome,) = cuts(configuration, PLAIN_COMMITS, [0], *options)
    assert "against the semi-sync replica" in str(outcome)


def test_control_an_unsynced_binary_log_is_caught(cuts):
    configuration = Configuration("dynamic", "together", "cloud", "ext4")
    outcomes = cuts(configuration, PLAIN_COMMITS, range(10), "--sync-binlog=0", until=LOSS)
    assert LOSS & kinds(outcomes)


def test_control_an_unsynced_redo_log_is_caught(cuts):
    configuration = Configuration("dynamic", "apart", "volatile", "ext4")
    outcomes = cuts(
        configuration,
        PLAIN_COMMITS,
        range(20),
        "--innodb-flush-log-at-trx-commit=0",
        until={Kind.LOST},
    )
    assert {Kind.LOST, Kind.DIVERGED, Kind.REPLICA} <= kinds(outcomes)


@NO_FSYNC_HAZARDS
def test_no_fsync_loses_nothing(cuts, seeds, configuration):
    require_survival(cuts(configuration, PLAIN_COMMITS, seeds, NO_FSYNC))


@NO_FSYNC_HAZARDS
def test_control_stocks_no_fsync_is_caught(cuts, configuration):
    unchecked = NO_FSYNC, "--innodb-verify-no-fsync=OFF"
    outcomes = cuts(configuration, PLAIN_COMMITS, range(20), *unchecked, until={Kind.DAMAGED})
    assert Kind.DAMAGED in kinds(outcomes)
