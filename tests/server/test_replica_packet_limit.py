# SPDX-License-Identifier: GPL-2.0-only
"""max_allowed_packet must not give a replica other values than its primary."""

import pytest

from lib.command import Stop
from rig import replication

SMALL, LARGE = 2**16, 2**20
BETWEEN, HUGE = 2 * SMALL, 2 * LARGE
PACKET_OVERFLOWED = 1301
CONTENTS = "SELECT id, LENGTH(v) FROM t ORDER BY id"


@pytest.fixture
def pair(new_server):
    def start(primary_limit, *replica_options):
        common = ["--log-bin", "--binlog-format=STATEMENT", "--sql-mode="]
        common += [f"--group-concat-max-len={HUGE}", "--log-bin-trust-function-creators"]
        server = new_server(name="primary")
        server.listen_on_loopback()
        primary = server.start([*common, "--server-id=1", f"--max-allowed-packet={primary_limit}"])
        replica = new_server(name="replica").start([*common, "--server-id=2", *replica_options])
        replication.attach(replica, server)
        primary("CREATE TABLE t (id INT PRIMARY KEY, v LONGBLOB)")
        primary(
            "CREATE FUNCTION careless(id INT, n INT) RETURNS INT BEGIN"
            " DECLARE v LONGBLOB; DECLARE CONTINUE HANDLER FOR SQLEXCEPTION, SQLWARNING BEGIN END;"
            " SET v = REPEAT('x', n); INSERT INTO t VALUES (id, v); RETURN 1; END"
        )
        return primary, replica

    return start


def statements(size):
    half = f"REPEAT('x', {size // 2})"
    return [
        f"INSERT INTO t VALUES (1, REPEAT('x', {size}))",
        f"INSERT IGNORE INTO t VALUES (2, CONCAT({half}, {half}))",
        f"INSERT INTO t VALUES (3, CAST('x' AS BINARY({size})))",
        f"INSERT INTO t SELECT 4, GROUP_CONCAT(REPEAT('x', 1023)) FROM seq_1_to_{size // 1024}",
        f"SELECT careless(5, {size})",
        f"UPDATE t SET v = LPAD('y', {size + 1}, 'y') WHERE id = 3",
        f"INSERT INTO t VALUES (6, UNCOMPRESS(x'{size.to_bytes(4, 'little').hex()}00'))",
    ]


@pytest.mark.parametrize(
    ("limit", "threads"), [("max_allowed_packet", 0), ("slave_max_allowed_packet", 2)]
)
def test_a_replica_stops_at_a_value_over_its_limit(pair, limit, threads):
    primary, replica = pair(LARGE, f"--{limit}={SMALL}", f"--slave-parallel-threads={threads}")

    def restart_with(size):
        replica("STOP SLAVE")
        replica(f"SET GLOBAL {limit} = {size}")
        replica("START SLAVE")

    # The last has a value that is too large for both, beside one that the primary stores.
    mixed = f"INSERT INTO t VALUES (7, REPEAT('x', {HUGE})), (8, REPEAT('x', {BETWEEN}))"
    for statement in [*statements(BETWEEN), mixed]:
        before = primary(CONTENTS)
        primary(statement)
        with pytest.raises(Stop, match=rf"{PACKET_OVERFLOWED}.* replica's {limit} \({SMALL}\)"):
            replication.catch_up(replica, primary)
        assert replica(CONTENTS) == before, statement

        restart_with(LARGE)
        replication.catch_up(replica, primary)
        assert replica(CONTENTS) == primary(CONTENTS), statement
        restart_with(SMALL)


@pytest.mark.parametrize(
    "options",
    [
        [f"--max-allowed-packet={SMALL}"],
        [f"--max-allowed-packet={LARGE}", "--replicate-wild-do-table=test.%"],
        ["--slave-parallel-threads=2"],
    ],
    ids=["same", "larger-and-filtered", "parallel"],
)
def test_what_was_too_large_for_the_primary_gives_the_same_on_a_replica(pair, options):
    primary, replica = pair(SMALL, *options)
    for statement in statements(BETWEEN):
        primary(statement)
        replication.catch_up(replica, primary)
        assert replica(CONTENTS) == primary(CONTENTS), statement
    assert primary(CONTENTS)[0] == (1, None)
    assert not primary("SELECT * FROM information_schema.USER_VARIABLES")


def test_a_logged_limit_holds_for_one_statement(pair):
    primary, replica = pair(SMALL, f"--max-allowed-packet={LARGE}")
    primary(f"INSERT INTO t VALUES (1, REPEAT('x', {BETWEEN}))")
    primary(f"SET GLOBAL max_allowed_packet = {2 * HUGE}")
    primary.connection.close()
    primary.connection.connect()
    primary("USE test")

    primary(f"INSERT INTO t VALUES (2, REPEAT('x', {BETWEEN}))")
    primary(f"INSERT INTO t VALUES (3, REPEAT('x', {HUGE}))")
    with pytest.raises(Stop, match=str(PACKET_OVERFLOWED)):
        replication.catch_up(replica, primary)
    assert replica(CONTENTS) == ((1, None), (2, BETWEEN))


def test_a_replica_that_skips_the_error_keeps_the_row_as_stock_does(pair):
    skip = f"--slave-skip-errors={PACKET_OVERFLOWED}"
    primary, replica = pair(LARGE, f"--max-allowed-packet={SMALL}", skip)
    primary(f"INSERT INTO t VALUES (1, REPEAT('x', {BETWEEN}))")
    replication.catch_up(replica, primary)
    assert replica(CONTENTS) == ((1, None),)


def test_the_logged_limit_takes_no_lasting_memory(pair):
    primary, replica = pair(SMALL, "--innodb-flush-log-at-trx-commit=0")
    primary("SET GLOBAL innodb_flush_log_at_trx_commit = 0")

    def memory_after(count):
        for _ in range(count):
            primary(f"REPLACE INTO t VALUES (1, REPEAT('x', {BETWEEN}))")
        replication.catch_up(replica, primary)
        threads = "information_schema.processlist WHERE command = 'Slave_SQL'"
        return replica(f"SELECT memory_used FROM {threads}")[0][0]

    before = memory_after(100)
    assert memory_after(3000) - before < 100_000
