# SPDX-License-Identifier: GPL-2.0-only
"""One group in, one group out; and a safe position where there are no GTIDs."""

import random
import signal
from contextlib import suppress

import pymysql
import pytest
from binlogs import wait_for
from following import attach, catch_up
from switching import error_of
from tracing import held_at

from rig import topology
from rig.topology import WriteLoad

each_applier = pytest.mark.parametrize("workers", [0, 4])
NO_GTIDS = "--gtid-mode=OFF"


@each_applier
@pytest.mark.parametrize("option", ["replicate-ignore-db", "binlog-ignore-db"])
def test_what_is_filtered_out_keeps_its_gtid(mysql, new_ours, new_member, workers, option):
    ours = new_ours(f"--{option}=test", f"--slave-parallel-workers={workers}").follow(mysql)
    # Its own replicas must get each GTID too.
    below = new_member().on_mysql().follow(ours)
    load = WriteLoad(mysql.sql, 1)
    load.start(mysql.server)
    load.wait_for_commits(150)
    load.stop()
    topology.catch_up(ours.sql, mysql.sql)
    topology.catch_up(below.sql, ours.sql)
    assert mysql.executed() == ours.executed() == below.executed()
    assert bool(ours.sql("SHOW TABLES")) == (option == "binlog-ignore-db")
    assert ours.sql.status("Mysql_compat_empty_groups") > 100


@each_applier
def test_a_transaction_is_skipped_with_gtid_next(mysql, new_ours, workers):
    ours = new_ours(f"--slave-parallel-workers={workers}").follow(mysql)
    mysql.sql("CREATE TABLE t (a INT KEY)")
    topology.catch_up(ours.sql, mysql.sql)
    for statement in "SET sql_log_bin = 0", "INSERT INTO t VALUES (1)", "CREATE VIEW v AS SELECT 1":
        ours.sql(statement)
    ours.sql("SET sql_log_bin = 1")
    for statement in "INSERT t VALUES (1), (2)", "CREATE VIEW v AS SELECT 2", "INSERT t VALUES (3)":
        mysql.sql(statement)
    for number, error in (2, 1062), (3, 1050):
        assert ours.error("SQL")[0] == error
        # A restart must not take the failure for a statement that a crash cut short.
        ours.on_outrider(f"--slave-parallel-workers={workers}")
        assert ours.error("SQL")[0] == error
        for statement in f"SET gtid_next = '{mysql.uuid()}:{number}'", "BEGIN", "COMMIT":
            ours.sql(statement)
        ours.sql("SET gtid_next = AUTOMATIC")
        ours.sql("START SLAVE")
    topology.catch_up(ours.sql, mysql.sql)
    assert ours.executed() == mysql.executed()
    assert ours.sql("SELECT a FROM t") == ((1,), (3,))


def test_a_memory_table_makes_no_errant_gtid(mysql, ours):
    ours.follow(mysql)
    for table in "applied", "looked_at":
        mysql.sql(f"CREATE TABLE {table} (a INT) ENGINE = MEMORY")
    topology.catch_up(ours.sql, mysql.sql)
    ours.on_outrider("--super-read-only")
    mysql.sql("INSERT INTO applied VALUES (1)")
    ours.require_same_as(mysql)
    assert ours.executed() == mysql.executed()


@each_applier
@pytest.mark.parametrize("options", [[], [NO_GTIDS]], ids=["GTIDs", "positions"])
def test_stops_and_retries(new_member, new_ours, workers, options):
    primary = new_member().on_mysql(*options)
    ours = new_ours(*options, f"--slave-parallel-workers={workers}", "--max-relay-log-size=8K")
    attach(ours.sql, None, primary.sql, primary.server)
    load, dice = WriteLoad(primary.sql, 1), random.Random(1)
    load.start(primary.server)
    for _ in range(12):
        ours.sql(f"STOP SLAVE {dice.choice(['', 'IO_THREAD', 'SQL_THREAD'])}")
        load.wait_for_commits(40)
        ours.sql("START SLAVE")
        load.wait_for_commits(dice.randrange(10))
    load.stop()
    catch_up(ours.sql, primary.sql)
    assert topology.contents(ours.sql) == topology.contents(primary.sql)
    assert ours.executed() == primary.executed()
    assert ours.sql.status("Mysql_compat_groups_translated") > 480


def create_counter(primary):
    primary.sql("CREATE TABLE counter (n INT)")
    primary.sql("INSERT INTO counter VALUES (0)")
    primary.sql("CREATE TABLE history (n INT)")


def count_on(primary, times):
    for _ in range(times):
        primary.sql("UPDATE counter SET n = n + 1")
        primary.sql("INSERT INTO history SELECT n FROM counter")


@pytest.mark.parametrize("is_safe", [True, False])
def test_a_stale_position_file_repeats_nothing(new_member, new_ours, is_safe):
    primary = new_member().on_mysql(NO_GTIDS)
    options = NO_GTIDS, "--skip-relay-log-recovery", f"--slave-safe-position={is_safe:d}"
    ours = new_ours(*options)
    attach(ours.sql, None, primary.sql, primary.server)
    create_counter(primary)
    catch_up(ours.sql, primary.sql)
    # This is what a power cut leaves of a file that is not synced.
    file = ours.site.datadir / "relay-log.info"
    ours.sql("STOP SLAVE")
    stale = file.read_bytes()
    ours.sql("START SLAVE")
    primary.sql("INSERT INTO history VALUES (-1)")
    catch_up(ours.sql, primary.sql)
    ours.server.kill()
    file.write_bytes(stale)
    ours.on_outrider(*options)
    count_on(primary, 3)
    catch_up(ours.sql, primary.sql)
    assert (topology.contents(ours.sql) == topology.contents(primary.sql)) == is_safe
    assert ours.sql.status("Mysql_compat_positions_recovered") == is_safe


def test_a_safe_position_follows_rotations_and_change_master(new_member, new_ours):
    primary = new_member().on_mysql(NO_GTIDS)
    ours = new_ours(NO_GTIDS)
    attach(ours.sql, None, primary.sql, primary.server)
    create_counter(primary)

    def crash_and_compare():
        ours.server.kill()
        ours.on_outrider(NO_GTIDS)
        count_on(primary, 2)
        catch_up(ours.sql, primary.sql)
        assert topology.contents(ours.sql) == topology.contents(primary.sql)

    committed = "SELECT MAX(seq_no) >> 36 FROM mysql.gtid_slave_pos"
    primary.sql("FLUSH BINARY LOGS")
    wait_for(lambda: ours.sql.value(committed) == 2)
    primary.sql("PURGE BINARY LOGS TO 'bin.000002'")
    crash_and_compare()

    ours.sql("STOP SLAVE")
    primary.sql("RESET MASTER")
    attach(ours.sql, None, primary.sql, primary.server)
    crash_and_compare()


def test_a_time_with_gtids_leaves_no_old_position_behind(new_member, new_ours):
    primary, ours = new_member().on_mysql(NO_GTIDS), new_ours(NO_GTIDS)
    attach(ours.sql, None, primary.sql, primary.server)
    create_counter(primary)
    catch_up(ours.sql, primary.sql)
    for mode in "ON", "OFF":
        ours.server.stop()
        for step in sorted(["OFF_PERMISSIVE", "ON_PERMISSIVE"], reverse=mode == "OFF"):
            primary.sql(f"SET GLOBAL gtid_mode = {step}")
        primary.sql(f"SET GLOBAL gtid_mode = {mode}")
        ours.on_outrider(f"--gtid-mode={mode}")
        count_on(primary, 3)
        catch_up(ours.sql, primary.sql)
        assert topology.contents(ours.sql) == topology.contents(primary.sql)


def test_a_parallel_replica_is_taken_over_without_gtids(new_member):
    primary, replica = new_member().on_mysql(NO_GTIDS), new_member().on_mysql(NO_GTIDS)
    attach(replica.sql, None, primary.sql, primary.server)
    create_counter(primary)
    count_on(primary, 20)
    catch_up(replica.sql, primary.sql)
    replica.sql("STOP SLAVE SQL_THREAD")
    count_on(primary, 20)
    replica.on_outrider(NO_GTIDS, "--skip-relay-log-recovery")
    count_on(primary, 20)
    catch_up(replica.sql, primary.sql)
    assert topology.contents(replica.sql) == topology.contents(primary.sql)


def test_a_skipped_group_does_not_move_the_position_past_a_slow_one(mysql, ours):
    mysql.sql("CREATE TABLE t (a INT KEY)")
    ours.follow(mysql).require_same_as(mysql)
    ours.sql("STOP SLAVE SQL_THREAD")
    mysql.sql("INSERT INTO t VALUES (1)")
    mysql.sql("INSERT INTO t VALUES (2)")
    wait_for(lambda: ours.status()["Retrieved_Gtid_Set"] == mysql.executed())
    for statement in f"SET gtid_next = '{mysql.uuid()}:3'", "INSERT INTO t VALUES (2)":
        ours.sql(statement)
    blocker = ours.server.connect()
    for statement in "SET sql_log_bin = 0", "BEGIN", "INSERT INTO t VALUES (1)":
        blocker(statement)
    ours.sql("SET gtid_next = AUTOMATIC")
    ours.sql("START SLAVE")
    wait_for(lambda: ours.sql.status("Mysql_compat_groups_skipped"))
    blocker("COMMIT")
    assert ours.error("SQL")[0] == 1062
    blocker("DELETE FROM t WHERE a = 1")
    ours.sql("START SLAVE")
    topology.catch_up(ours.sql, mysql.sql, seconds=20)


@pytest.mark.parametrize("options", [[], [NO_GTIDS]], ids=["GTIDs", "positions"])
def test_a_group_from_an_ignored_server_ends_the_relay_log(new_member, new_ours, options):
    primary, ours = new_member().on_mysql(*options), new_ours(*options)
    attach(ours.sql, None, primary.sql, primary.server)
    ours.sql("STOP SLAVE")
    ours.sql("CHANGE MASTER TO IGNORE_SERVER_IDS = (77)")
    create_counter(primary)
    primary.sql("SET GLOBAL server_id = 77")
    primary.server.connect()("INSERT INTO history VALUES (1)")
    primary.sql("SET GLOBAL server_id = 1")
    ours.sql("START SLAVE IO_THREAD")
    position = primary.sql("SHOW MASTER STATUS")[0][1]
    wait_for(lambda: ours.status()["Read_Master_Log_Pos"] == position)
    ours.sql("STOP SLAVE")
    ours.sql("START SLAVE")
    catch_up(ours.sql, primary.sql)
    assert (ours.sql("SELECT * FROM counter"), ours.sql("SELECT * FROM history")) == (((0,),), ())


def test_two_connections_bring_the_same_transactions(mysql, new_member, ours):
    relay = new_member().on_mysql().follow(mysql)
    for name, member in ("direct", mysql), ("relayed", relay):
        ours.sql(
            "CHANGE MASTER %s TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s,"
            " MASTER_USER = 'replica', MASTER_PASSWORD = 'pw', MASTER_AUTO_POSITION = 1",
            name,
            member.server.port,
        )
    ours.sql("SET default_master_connection = direct")
    load = WriteLoad(mysql.sql, 1)
    load.start(mysql.server)
    load.wait_for_commits(200)
    ours.sql("START ALL SLAVES")
    load.wait_for_commits(200)
    load.stop()
    ours.require_same_as(mysql)
    assert ours.sql.status("Mysql_compat_groups_skipped") > 0


def test_a_refused_change_master_changes_nothing(mysql, ours):
    mysql.sql("CREATE TABLE t (a INT)")
    ours.follow(mysql).require_same_as(mysql)
    ours.sql("STOP SLAVE")
    before = ours.status()
    too_long = "x" * 999
    assert error_of(ours.sql, f"CHANGE MASTER TO MASTER_AUTO_POSITION=0, MASTER_USER='{too_long}'")
    assert ours.status() == before


@pytest.mark.parametrize("accounts", ["fresh", "fresh, known"], ids=["whole", "partly-failed"])
def test_an_account_that_was_made_but_not_logged_reaches_the_next_replica(
    mysql, new_ours, new_member, accounts
):
    ours = new_ours("--slave-parallel-workers=0").follow(mysql)
    mysql.sql("CREATE USER known")
    topology.catch_up(ours.sql, mysql.sql)
    log = ours.server.datadir / ours.sql("SHOW MASTER STATUS")[0][0]
    with held_at(ours.server, "write", log) as wait_until_held:
        with suppress(pymysql.OperationalError):
            mysql.sql(f"CREATE USER {accounts}")
        wait_until_held()
        ours.server.send_signal(signal.SIGKILL)
    ours.server.wait_for_exit()
    ours.server = None

    below = new_member().on_mysql().follow(ours.on_outrider())
    topology.catch_up(ours.sql, mysql.sql)
    topology.catch_up(below.sql, ours.sql)
    for member in ours, below:
        assert member.sql("SELECT 1 FROM mysql.user WHERE User = 'fresh'")
