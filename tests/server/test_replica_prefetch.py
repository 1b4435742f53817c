# SPDX-License-Identifier: GPL-2.0-only
"""A replica's scout, and its one scan of a table that has no key."""

import shutil
from collections import Counter

import pymysql
import pytest
from binlogs import DURABLE, encryption, overwrite, wait_for
from cold_data import LAYOUT, QUICK, new_row, reading, scattered, some_ids
from following import attach, catch_up, start_primary
from switching import Site

from rig import replication
from rig.server import Server

PRIMARY = [*DURABLE, *QUICK, "--sync-binlog=0"]
REPLICA = ["--server-id=2", "--skip-slave-start", "--relay-log=relay", *QUICK]
CHANGES = [
    *(f"UPDATE a SET v = MD5(v) WHERE id = {key}" for key in some_ids(150)),
    *(f"INSERT INTO a VALUES {new_row(key)}" for key in some_ids(100, odd=True)),
    *(f"DELETE FROM a WHERE id = {key + 2}" for key in some_ids(100)),
]
CONTENTS = "SELECT SUM(CRC32(CONCAT(id, u, v))) FROM {}"


@pytest.fixture(scope="module")
def template(request, build_dir, tmp_path_factory):
    datadir = tmp_path_factory.mktemp("cold") / "data"
    server = Server(build_dir, request.config.getoption("variant"), datadir)
    server.create(LAYOUT)
    with server.running(QUICK) as sql:
        scattered(sql, "a")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return server


@pytest.fixture
def primary(template, new_server):
    server = new_server(name="primary", template=template)
    server.listen_on_loopback()
    return server


@pytest.fixture
def replica(template, new_server, slow_disk):
    server = new_server(name="replica", parent=slow_disk, template=template)
    yield server
    server.kill()
    shutil.rmtree(server.datadir)


def receive(sql, primary, source):
    replication.attach(sql, primary, threads="IO_THREAD")
    position = source.value("SELECT @@gtid_binlog_pos")
    wait_for(lambda: replication.status(sql)["Gtid_IO_Pos"] == position)


def apply(sql, source):
    with reading(sql, "replica") as counts:
        sql("START SLAVE SQL_THREAD")
        replication.catch_up(sql, source)
    return counts


SETTINGS = {
    "defaults": ([], []),
    "minimal images": (["--binlog-row-image=MINIMAL"], []),
    "compressed": (["--log-bin-compress", "--log-bin-compress-min-len=10"], []),
    "no checksums": (["--binlog-checksum=NONE"], []),
    "parallel": ([], ["--slave-parallel-threads=4"]),
    "rotating": ([], ["--max-relay-log-size=8192"]),
    "encrypted": ([], None),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_the_coming_transactions_are_prefetched(primary, replica, tmp_path, name):
    on_primary, on_replica = SETTINGS[name]
    source = primary.start([*PRIMARY, *on_primary])
    for statement in CHANGES:
        source(statement)
    sql = replica.start(
        [*REPLICA, *(encryption(replica, tmp_path) if on_replica is None else on_replica)]
    )
    receive(sql, primary, source)
    counts = apply(sql, source)
    assert counts.pages > 700 and counts.unforeseen < counts.pages / 5, counts
    assert sql(CONTENTS.format("a")) == source(CONTENTS.format("a"))


def test_a_mysql_primary(replica, build_dir, mysql57, mysql_template, tmp_path, cleanup):
    site = Site(
        build_dir, "release", mysql57, shutil.copytree(mysql_template, tmp_path / "m"), tmp_path
    )
    cleanup.callback(site.mysql.kill)
    source = start_primary(site, "--innodb-flush-log-at-trx-commit=0", "--sync-binlog=0")
    with replica.running(["--secure-file-priv="]) as sql:
        source(sql("SHOW CREATE TABLE a")[0][1])
        with source.connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO a VALUES ({', '.join(['%s'] * 8)})", sql("SELECT * FROM a")
            )
    sql = replica.start(REPLICA)
    # 11.8 asks for TLS by default.
    sql("CHANGE MASTER TO MASTER_SSL = 0")
    attach(sql, site, source)
    sql("STOP SLAVE SQL_THREAD")
    for statement in CHANGES:
        source(statement)
    end = source("SHOW MASTER STATUS")[0][1]
    wait_for(lambda: replication.status(sql)["Read_Master_Log_Pos"] == end)
    with reading(sql, "replica") as counts:
        sql("START SLAVE SQL_THREAD")
        catch_up(sql, source)
    assert counts.pages > 700 and counts.unforeseen < counts.pages / 5, counts
    assert sql(CONTENTS.format("a")) == source(CONTENTS.format("a"))


def test_filters_and_rewrites_are_obeyed(primary, replica):
    with replica.running() as sql:
        sql("CREATE DATABASE `other-db`")
        sql("RENAME TABLE a TO `other-db`.a")
        sql("CREATE TABLE `other-db`.ignored LIKE `other-db`.a")
        sql("INSERT INTO `other-db`.ignored SELECT * FROM `other-db`.a")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    source = primary.start(PRIMARY)
    source("SET STATEMENT sql_log_bin = 0 FOR CREATE TABLE ignored (KEY (id)) SELECT * FROM a")
    for statement in CHANGES:
        source(statement)
        source(statement.replace(" a ", " ignored "))
    filters = ["--replicate-rewrite-db=test->other-db", "--replicate-ignore-table=other-db.ignored"]
    sql = replica.start([*REPLICA, *filters])
    sql("SELECT 1 FROM `other-db`.ignored LIMIT 0")
    receive(sql, primary, source)
    apply(sql, source).assert_prefetched(700)
    pool = "information_schema.innodb_buffer_page"
    assert sql.value(f"SELECT COUNT(*) FROM {pool} WHERE table_name LIKE '%ignored%'") < 10
    assert sql(CONTENTS.format("`other-db`.a")) == source(CONTENTS.format("a"))


def test_ddl_does_not_wait_for_the_scout_of_an_applier_that_waits(primary, replica):
    source = primary.start(PRIMARY)
    source("CREATE TABLE gate (id INT PRIMARY KEY)")
    for statement in *CHANGES[:100], "INSERT INTO gate VALUES (1)", *CHANGES[100:]:
        source(statement)
    sql = replica.start([*REPLICA, "--slave-ddl-exec-mode=STRICT", "--slave-skip-errors=1050"])
    holder = replica.connect()
    for statement in (
        "CREATE TABLE gate (id INT PRIMARY KEY)",
        "BEGIN",
        "INSERT INTO gate VALUES (1)",
    ):
        holder(statement)
    receive(sql, primary, source)
    sql("START SLAVE SQL_THREAD")
    wait_for(lambda: sql.status("Innodb_row_lock_current_waits") == 1)
    sql("ALTER TABLE a WAIT 1 DROP KEY ref")
    holder("ROLLBACK")
    replication.catch_up(sql, source)
    assert sql(CONTENTS.format("a")) == source(CONTENTS.format("a"))


@pytest.mark.parametrize("checksum", ["CRC32", "NONE"])
def test_a_damaged_relay_log_stops_the_replica_as_without_prefetch(primary, replica, checksum):
    source = primary.start([*PRIMARY, f"--binlog-checksum={checksum}"])
    for statement in CHANGES:
        source(statement)
    with replica.running(REPLICA) as sql:
        source("SET sql_log_bin = 0")
        source("CREATE USER r@'127.0.0.1'")
        source("GRANT REPLICATION SLAVE ON *.* TO r@'127.0.0.1'")
        # With GTIDs, a start would fetch the relay log again.
        sql(
            "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s, MASTER_USER = 'r',"
            " MASTER_USE_GTID = no, MASTER_LOG_FILE = 'log.000001', MASTER_LOG_POS = 4",
            primary.port,
        )
        sql("START SLAVE IO_THREAD")
        end = source("SHOW MASTER STATUS")[0][1]
        wait_for(lambda: replication.status(sql)["Read_Master_Log_Pos"] == end)
        events = sql("SHOW RELAYLOG EVENTS IN 'relay.000002'")
    start = [event[1] for event in events if event[2].startswith("Update_rows")][120]
    # The event's length, or its count of columns.
    overwrite(
        replica.datadir / "relay.000002", start + (9 if checksum == "NONE" else 27), b"\xfe" * 4
    )
    saved = shutil.copytree(replica.datadir, replica.datadir.with_name("saved"))

    stops = []
    for pages in 1024, 0:
        with replica.running([*REPLICA, f"--innodb-prefetch-pages={pages}"]) as sql:
            sql("START SLAVE SQL_THREAD")
            wait_for(lambda sql=sql: replication.status(sql)["Last_SQL_Errno"])
            state = replication.status(sql)
            stops.append(
                (
                    state["Last_SQL_Error"],
                    state["Exec_Master_Log_Pos"],
                    replica.log.read_text().count("[ERROR]"),
                )
            )
            assert (sql.status("Innodb_prefetch_pages_requested") > 100) == (pages > 0)
        if pages:
            shutil.rmtree(replica.datadir)
            saved.rename(replica.datadir)
    assert stops[0] == stops[1]


@pytest.fixture
def keyless_primary(new_server):
    primary = new_server(name="primary")
    primary.listen_on_loopback()
    return primary


@pytest.fixture
def keyless(new_server, keyless_primary):
    """A primary and its replica, with 5,000 rows of which some are equal."""
    source = keyless_primary.start(PRIMARY)
    source("CREATE TABLE k (n INT, word VARCHAR(9), body TEXT, twice INT AS (2 * n))")
    source(
        "INSERT INTO k (n, word, body)"
        " SELECT seq DIV 2, IF(seq % 7, 'a', 'A'), IF(seq % 3, 'b', NULL) FROM seq_1_to_5000"
    )
    sql = new_server(name="replica").start(REPLICA)
    replication.attach(sql, keyless_primary)
    replication.catch_up(sql, source)
    return source, sql


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM k WHERE n % 25 = 0",
        # Each row takes the value that a later one has before its own change.
        "UPDATE k SET n = n + 1 WHERE n BETWEEN 2300 AND 2400",
    ],
)
def test_a_table_with_no_key_is_scanned_once_for_an_event(
    keyless, keyless_primary, new_server, statement
):
    source, sql = keyless
    before = sql.status("Handler_read_rnd_next")
    changed = source.change(statement)
    replication.catch_up(sql, source)
    assert sql.status("Handler_read_rnd_next") - before < 15_000
    assert sql.status("Innodb_prefetch_replica_rows_hashed") == changed
    # Upstream's scan does not keep the primary's order either.
    plain = new_server(name="plain").start([*REPLICA, "--server-id=3", "--innodb-prefetch-pages=0"])
    replication.attach(plain, keyless_primary)
    replication.catch_up(plain, source)
    assert sql("SELECT * FROM k") == plain("SELECT * FROM k")
    assert Counter(sql("SELECT * FROM k")) == Counter(source("SELECT * FROM k"))


def test_a_row_that_one_event_changes_again_locks_no_others(keyless):
    source, sql = keyless
    source("UPDATE k SET word = 'first' LIMIT 1")
    source(
        "CREATE FUNCTION bump() RETURNS INT DETERMINISTIC"
        " BEGIN UPDATE k SET n = n + 1 WHERE word = 'first'; RETURN 1; END"
    )
    replication.catch_up(sql, source)
    before = sql.status("Handler_read_rnd_next")
    source("SELECT bump() FROM seq_1_to_3")
    replication.catch_up(sql, source)
    assert sql.status("Handler_read_rnd_next") - before < 2500
    assert sql.status("Innodb_prefetch_replica_rows_hashed") == 3
    assert sql("SELECT * FROM k") == source("SELECT * FROM k")


def test_images_that_lack_a_column_are_left_to_upstreams_scan(keyless):
    source, sql = keyless
    sql("ALTER TABLE k ADD own TEXT, ADD size INT AS (LENGTH(own)) STORED")
    source("DELETE FROM k WHERE n % 250 = 0")
    replication.catch_up(sql, source)
    assert sql.status("Innodb_prefetch_replica_rows_hashed") == 0
    assert sql("SELECT n, word, body, twice FROM k") == source("SELECT * FROM k")


@pytest.mark.parametrize("pages", [0, 1024])
def test_a_missing_row_still_stops_the_replica(keyless, pages):
    source, sql = keyless
    sql(f"SET GLOBAL innodb_prefetch_pages = {pages}")
    sql("DELETE FROM k WHERE n = 50")
    source("DELETE FROM k WHERE n % 25 = 0")
    wait_for(
        lambda: replication.status(sql)["Last_SQL_Errno"] == pymysql.constants.ER.KEY_NOT_FOUND
    )
    assert sql.value("SELECT COUNT(*) FROM k") == 4998
    assert sql.status("Innodb_prefetch_replica_rows_hashed") == (pages and 3)
