# SPDX-License-Identifier: GPL-2.0-only
"""A primary that could not log a change says so, and its replica stops exactly there."""

import pytest
from binlogs import wait_for
from following import attach, catch_up
from switching import error_of

INCIDENT, CACHE_FULL = 1590, 1705
SMALL_CACHE = "--max-binlog-stmt-cache-size=4096", "--binlog-stmt-cache-size=4096"
ROWS = 40

each_applier = pytest.mark.parametrize("workers", [0, 4])


def write_around_an_incident(primary):
    primary.sql("CREATE TABLE t (a INT KEY)")
    primary.sql("CREATE TABLE lost (a BLOB) ENGINE = MyISAM")
    for row in range(ROWS):
        primary.sql("INSERT INTO t VALUES (%s)", row)
    assert error_of(primary.sql, "INSERT INTO lost VALUES (REPEAT('x', 20000))") == CACHE_FULL
    primary.sql("INSERT INTO t VALUES (-1)")


def require_every_row(replica, primary):
    catch_up(replica.sql, primary.sql)
    assert replica.sql("SELECT * FROM t") == primary.sql("SELECT * FROM t")
    assert replica.executed() == primary.executed()


@each_applier
def test_mysqls_incident_is_skipped_by_its_gtid(new_member, new_ours, workers):
    primary = new_member().on_mysql(*SMALL_CACHE)
    write_around_an_incident(primary)
    ours = new_ours(f"--slave-parallel-workers={workers}", "--replicate-do-db=test").follow(primary)
    assert ours.error("SQL")[0] == INCIDENT
    assert ours.executed() == f"{primary.uuid()}:1-{ROWS + 2}"
    for statement in f"SET gtid_next = '{primary.uuid()}:{ROWS + 3}'", "BEGIN", "COMMIT":
        ours.sql(statement)
    ours.sql("SET gtid_next = AUTOMATIC")
    ours.sql("START SLAVE")
    require_every_row(ours, primary)


@each_applier
@pytest.mark.parametrize("source", ["MySQL", "MySQL with no GTIDs", "Outrider"])
def test_the_skip_counter_passes_only_the_incident(new_member, new_ours, workers, source):
    mode = ["--gtid-mode=OFF"] if "no GTIDs" in source else []
    start = new_ours if source == "Outrider" else new_member().on_mysql
    primary = start(*SMALL_CACHE, *mode)
    ours = new_ours(f"--slave-parallel-workers={workers}", *mode)
    attach(ours.sql, None, primary.sql, primary.server)
    ours.sql("STOP SLAVE SQL_THREAD")
    write_around_an_incident(primary)
    end = primary.sql("SHOW MASTER STATUS")[0][1]
    wait_for(lambda: ours.status()["Read_Master_Log_Pos"] == end)
    ours.sql("START SLAVE")
    assert ours.error("SQL")[0] == INCIDENT
    ours.sql("SET GLOBAL sql_slave_skip_counter = 1")
    ours.sql("START SLAVE")
    require_every_row(ours, primary)


@pytest.mark.parametrize("mode", ["ON", "OFF"])
def test_an_incident_that_is_ignored(new_member, new_ours, mode):
    primary = new_member().on_mysql(*SMALL_CACHE, f"--gtid-mode={mode}")
    ours = new_ours(f"--slave-skip-errors={INCIDENT}", f"--gtid-mode={mode}")
    attach(ours.sql, None, primary.sql, primary.server)
    write_around_an_incident(primary)
    require_every_row(ours, primary)
