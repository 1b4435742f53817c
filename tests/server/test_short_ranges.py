# SPDX-License-Identifier: GPL-2.0-only
"""On a slow disk, even a range of three leaves is read ahead."""

import pytest
from tracing import traced

# About 54 rows fill a leaf.
TWO_LEAVES = 108


@pytest.fixture
def slow_session(new_server):
    """A cold server's session whose own reads take 3 ms, and a function that counts those."""
    server = new_server()
    with server.running() as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY, a INT, pad CHAR(250)) CHARSET latin1")
        sql("INSERT INTO t SELECT seq, 0, MD5(seq) FROM seq_1_to_20000")
        sql("ANALYZE TABLE t")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    with server.running() as sql:
        thread = sql.value(
            "SELECT tid FROM information_schema.processlist WHERE id = CONNECTION_ID()"
        )
        delay = ["-e", "trace=pread64", "-e", "inject=pread64:delay_enter=3ms"]
        with traced(server, *delay, thread=thread) as trace:
            for key in range(10000, 20000, 200):
                sql("SELECT pad FROM t WHERE id = %s", key)
            yield sql, lambda: trace.read_text().count("pread64(")


def test_an_estimate_waits_for_one_of_its_three_leaves(slow_session):
    sql, own_reads = slow_session
    leaves, waits = sql.status("Innodb_range_estimate_leaves_read"), own_reads()
    sql("SET innodb_skip_needless_dives = OFF")
    plan = sql("EXPLAIN SELECT pad FROM t WHERE id BETWEEN 1000 AND %s", 1000 + TWO_LEAVES)
    assert int(plan[0][8]) == TWO_LEAVES + 1
    assert sql.status("Innodb_range_estimate_leaves_read") - leaves >= 3
    assert own_reads() - waits == 1


def test_a_scan_looks_ahead_from_its_first_leaf(slow_session):
    sql, _ = slow_session
    assert len(sql("SELECT pad FROM t WHERE id >= 1000 LIMIT %s", TWO_LEAVES)) == TWO_LEAVES
    assert sql.status("Innodb_prefetch_pages_requested") > 0
