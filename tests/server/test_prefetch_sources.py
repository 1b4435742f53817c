# SPDX-License-Identifier: GPL-2.0-only
"""Each kind of cold work has most of its pages foreseen, and its waits are shown."""

import json
import re
import shutil

import pytest
from binlogs import DURABLE, decode, wait_for
from cold_data import LAYOUT, QUICK, ROWS, new_row, reading, scattered, some_ids

from rig.dataset import evict
from rig.server import Server


@pytest.fixture(scope="module")
def template(request, build_dir, tmp_path_factory):
    datadir = tmp_path_factory.mktemp("cold") / "data"
    server = Server(build_dir, request.config.getoption("variant"), datadir)
    server.create(LAYOUT)
    with server.running(QUICK) as sql:
        for name in "a", "b", "c":
            scattered(sql, name)
        sql("CREATE TABLE tenants (PRIMARY KEY (tenant, id)) SELECT 7 AS tenant, id, pad FROM b")
        sql(
            "CREATE TABLE blobs (PRIMARY KEY (id))"
            " SELECT id, REPEAT(u, 400) AS body FROM a LIMIT 150"
        )
        sql(
            "CREATE TABLE texts (PRIMARY KEY (id), FULLTEXT (word))"
            " SELECT id, CONCAT('word', kind) AS word, pad FROM a"
        )
        sql("CREATE TABLE runs (KEY (run, u)) SELECT id DIV 300 AS run, u FROM a")
        sql(
            "CREATE TABLE parts (PRIMARY KEY (id), KEY (turn)) PARTITION BY HASH (id) PARTITIONS 40"
            " SELECT id DIV 2 AS id, id DIV 80 AS turn, pad FROM a"
        )
        sql("ANALYZE TABLE tenants, blobs, texts, runs, parts")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return server


@pytest.fixture
def server(template, new_server, slow_disk):
    copy = new_server(parent=slow_disk, template=template)
    yield copy
    copy.kill()
    shutil.rmtree(copy.datadir)


OUTER = "a.id BETWEEN 10000 AND 10600"
WIDE = "a.id BETWEEN 10000 AND 20000"


def join(condition, key="a.ref"):
    return f"SELECT b.pad FROM a STRAIGHT_JOIN b ON b.id = {key} WHERE {condition}"


QUERIES = {
    "chain": "SELECT c.pad FROM a STRAIGHT_JOIN b ON b.id = a.ref"
    f" STRAIGHT_JOIN c ON c.id = b.ref WHERE {OUTER}",
    "key outside the outer index": join("a.ref BETWEEN 1000 AND 1600", "a.wide"),
    "key of two tables": "SELECT c.pad FROM a STRAIGHT_JOIN b ON b.id = a.ref"
    f" STRAIGHT_JOIN c FORCE INDEX (ref) ON c.ref = b.ref AND c.id = a.ref WHERE {OUTER}",
    "constant part": "SELECT t.pad FROM a STRAIGHT_JOIN tenants t"
    f" ON t.tenant = 7 AND t.id = a.ref WHERE {OUTER}",
    "outer join": "SELECT b.pad, c.pad FROM a LEFT JOIN b ON b.id = a.ref"
    f" LEFT JOIN c ON c.u = b.u WHERE {OUTER}",
    "list of outer keys": join(f"a.id IN ({','.join(map(str, some_ids(200)))})"),
    "sorted outer rows": join(OUTER) + " ORDER BY a.day LIMIT 1000",
    "backward": join(OUTER) + " ORDER BY a.id DESC",
    "scalar subquery": f"SELECT (SELECT pad FROM b WHERE b.id = a.ref) FROM a WHERE {OUTER}",
    "not exists": f"SELECT id FROM a WHERE {OUTER}"
    " AND NOT EXISTS (SELECT 1 FROM b WHERE b.ref = a.wide AND b.kind > a.kind)",
    "unique subquery": "SET STATEMENT optimizer_switch = 'materialization=off' FOR"
    f" SELECT id FROM a WHERE {OUTER} AND (ref IN (SELECT id FROM b) OR kind = 1)",
    "long values": "SELECT SUM(CRC32(body)) FROM blobs",
    "full text": "SELECT pad FROM texts WHERE MATCH (word) AGAINST ('word7')",
    "loose scan": "SELECT run, MIN(u) FROM runs GROUP BY run",
    "partitions": "SELECT pad FROM parts WHERE turn = 200",
}


@pytest.mark.parametrize("name", QUERIES)
def test_a_query(server, name):
    sql = server.start()
    sql("SELECT 1 FROM a, b, c, tenants, blobs, texts, runs, parts LIMIT 0")
    with reading(sql, "query") as counts:
        rows = sql(QUERIES[name])
    counts.assert_prefetched()
    sql("SET innodb_prefetch_pages = 0")
    assert rows == sql(QUERIES[name])


def test_a_select_with_no_limit_need_not_earn_its_window(server):
    sql = server.start()
    sql(f"EXPLAIN {QUERIES['partitions']}")
    with reading(sql, "query") as counts:
        sql(QUERIES["partitions"])
    assert counts.pages >= 40 and counts.unforeseen <= 6


@pytest.mark.parametrize(
    "condition",
    [
        "a.kind = 3",
        "a.kind % 20 = 3",
        "a.day >= '2020-03-01' AND a.day < '2020-03-01' + INTERVAL 20 DAY",
        "a.pad = '' AND (a.u LIKE '%aa' OR a.kind IN (5, 77))",
    ],
)
def test_a_join_behind_a_filter_reads_few_more_pages(server, condition):
    counts = []
    for pages in 0, 1024:
        with (
            server.running([f"--innodb-prefetch-pages={pages}"]) as sql,
            reading(sql, "query") as each,
        ):
            sql(join(f"{WIDE} AND {condition}"))
        counts.append(each)
    counts[1].assert_prefetched()
    assert (
        counts[0].unforeseen >= 0.9 * counts[0].pages and counts[1].pages <= 1.2 * counts[0].pages
    )


@pytest.mark.parametrize("index", ["PRIMARY", "ref"])
def test_a_scan_under_an_old_snapshot(server, index):
    sql = server.start(QUICK)
    scan = f"SELECT SUM(ref) FROM a FORCE INDEX (`{index}`) WHERE ref >= 0"
    sql("START TRANSACTION WITH CONSISTENT SNAPSHOT")
    expected, writer = sql(scan), server.connect()
    for letter in "xy":
        writer(
            f"UPDATE a FORCE INDEX (v) SET pad = REPEAT('{letter}', 120), ref = ref + 1"
            " WHERE v < '3'"
        )
    evict(writer, kept_mib=2)
    with reading(sql, "query") as counts:
        assert sql(scan) == expected
    assert counts.pages > 1000 and counts.unforeseen < 100, counts


def test_analyze(server):
    sql = server.start()
    with reading(sql, "other") as counts:
        sql("ANALYZE TABLE a")
    counts.assert_prefetched()


def rows(odd):
    return ",".join(map(new_row, some_ids(200, odd)))


CHANGES = {
    "insert": [f"INSERT INTO a VALUES {rows(True)}"],
    "replace": [f"REPLACE INTO a VALUES {rows(False)}"],
    "upsert": [f"INSERT INTO a VALUES {rows(False)} ON DUPLICATE KEY UPDATE v = VALUES(v)"],
    "delete": [f"DELETE FROM a WHERE {OUTER}"],
    "delete behind a filter": [f"DELETE FROM a WHERE {WIDE} AND kind = 3"],
    "one row at a time": [f"INSERT INTO a VALUES {new_row(key)}" for key in some_ids(60, True)],
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change(server, name):
    sql = server.start(QUICK)
    with reading(sql, "write") as counts:
        for statement in CHANGES[name]:
            sql(statement)
    # A lone row waits for the first of its four leaves.
    assert counts.pages > 150 and counts.unforeseen <= counts.pages / (
        2.5 if len(CHANGES[name]) > 1 else 8
    ), counts
    assert sql("CHECK TABLE a")[0][3] == "OK"


def test_an_insert_before_a_trigger(server):
    sql = server.start(QUICK)
    sql("CREATE TRIGGER t BEFORE INSERT ON a FOR EACH ROW SET NEW.kind = 99")
    with reading(sql, "write") as counts:
        sql(f"INSERT INTO a (id, ref, wide, kind, day, u, v, pad) VALUES {rows(True)}")
    assert counts.pages > 400 and counts.unforeseen < 50, counts
    assert sql.value("SELECT COUNT(*) FROM a WHERE kind = 99") == 200


def test_a_logged_statement_keeps_the_time_that_was_looked_at_early(server):
    with server.running(QUICK) as sql:
        sql("ALTER TABLE a MODIFY day DATETIME(6), ADD KEY (day)")
    sql = server.start([*DURABLE, "--binlog-format=STATEMENT"])
    sql("SET time_zone = '+03:00', timestamp = 1700000000.25")
    last = new_row(-1).replace("'2020-01-01'", "NOW(6)")
    sql(f"INSERT INTO a VALUES {rows(True)}, {last}".replace("'2020-01-01'", "NULL"))
    assert sql.status("Innodb_prefetch_pages_requested") > 100
    events = decode(server, server.datadir / "log.000001").stdout
    assert "TIMESTAMP=1700000000.250000" in events and "time_zone='+03:00'" in events


def test_a_delete_outlives_the_temporary_table_of_its_join(server):
    sql = server.start(QUICK)
    rest = (
        f"FROM a JOIN b ON b.id = a.ref WHERE {OUTER}"
        " AND b.kind + a.kind > 0 AND b.kind IN (SELECT MAX(kind) FROM c WHERE id < 9 GROUP BY id)"
    )
    deleted = sql.change(f"DELETE b {rest}")
    assert deleted == ROWS - sql.value("SELECT COUNT(*) FROM b") > 20
    assert not sql(f"SELECT 1 {rest}")


def test_a_join_on_a_stored_generated_column(server):
    with server.running(QUICK) as sql:
        sql("ALTER TABLE a ADD unstored INT AS (1) FIRST, ADD same INT AS (ref) STORED")
    sql = server.start()
    with reading(sql, "query") as counts:
        assert len(sql(join(OUTER, "a.same"))) == 301
    counts.assert_prefetched()


def test_an_upsert_requests_no_index_that_it_leaves_alone(server):
    sql = server.start(QUICK)
    with reading(sql, "write") as counts:
        sql(f"INSERT INTO a VALUES {rows(False)} ON DUPLICATE KEY UPDATE kind = 99")
    counts.assert_prefetched()
    assert counts.pages < 270


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ("", "{}\t{}\t\\N\t0\t2020-01-01\t{}\t{}\ta\\tb\n"),
        (
            "FIELDS TERMINATED BY ',' ENCLOSED BY '\"' LINES TERMINATED BY '\\r\\n'",
            '{},"{}",NULL,0,2020-01-01,"{}",{},"a,""\r\nb"\r\n',
        ),
    ],
    ids=["tabs", "csv"],
)
def test_load_data(server, tmp_path, form, line):
    file = tmp_path / "rows"
    keys = some_ids(300, odd=True)
    file.write_text(
        "".join(
            line.format(x, x * 7919 % ROWS, f"{x * 40503 % 65536:04x}-{x}", f"{x * 977 % 4096:03x}")
            for x in keys
        )
    )
    sql = server.start(QUICK)
    with reading(sql, "write") as counts:
        assert sql.change(f"LOAD DATA INFILE '{file}' INTO TABLE a {form}") == len(keys)
    assert counts.pages > 400 and counts.unforeseen < 50, counts


SCATTERED = f"WHERE id IN ({','.join(map(str, some_ids(300)))})"
UNDONE = [
    f"UPDATE a SET v = MD5(v) {SCATTERED}",
    f"DELETE FROM b {SCATTERED}",
    f"INSERT INTO c VALUES {rows(True)}",
]


def restart_with_prepared(server, statement):
    with server.running() as sql:
        for step in "XA START 'x'", statement, "XA END 'x'", "XA PREPARE 'x'":
            sql(step)
    return server.start()


@pytest.mark.parametrize("statement", UNDONE, ids=["update", "delete", "insert"])
def test_rollback(server, statement):
    sql = restart_with_prepared(server, statement)
    with reading(sql, "rollback") as counts:
        sql("XA ROLLBACK 'x'")
    assert counts.pages > 400 and counts.unforeseen < 60, counts
    assert sql("SELECT COUNT(*), SUM(BINARY v <> MD5(-id DIV 2)) FROM a") == ((ROWS, 0),)


@pytest.mark.parametrize("statement", UNDONE[:2], ids=["update", "delete"])
def test_purge(server, statement):
    sql = restart_with_prepared(server, statement)
    with reading(sql, "purge") as counts:
        sql("XA COMMIT 'x'")
        sql("SET GLOBAL innodb_max_purge_lag_wait = 0")
    counts.assert_prefetched(400)


def test_a_query_prefetches_beside_the_buffer_pool_load(server):
    with server.running(["--innodb-buffer-pool-dump-pct=100"]) as sql:
        sql("CHECK TABLE b, c")
        sql("SET GLOBAL innodb_buffer_pool_dump_now = ON")
        wait_for(
            lambda: "completed" in sql("SHOW STATUS LIKE 'Innodb_buffer_pool_dump_status'")[0][1]
        )
    sql = server.start()
    sql("SET GLOBAL innodb_buffer_pool_load_now = ON")
    with reading(sql, "query") as counts:
        sql("SELECT COUNT(pad) FROM a")
    wait_for(lambda: "completed" in sql("SHOW STATUS LIKE 'Innodb_buffer_pool_load_status'")[0][1])
    assert counts.unforeseen < 30 and sql.status("Innodb_pages_read") > 5000


def statistics_by_table(node):
    if isinstance(node, dict) and "r_engine_stats" in node:
        yield node["table_name"], node["r_engine_stats"]
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from statistics_by_table(child)


REASONS = {
    None: join(OUTER),
    "key_expression": join(OUTER, "a.ref + 2"),
    "key_conversion": join("a.id < 400", "a.v"),
    "unused_pages": join(f"{WIDE} AND CRC32(a.pad) < CRC32(a.u) AND CRC32(a.u) % 20 = 0"),
    "partitions": f"SELECT b.pad FROM a STRAIGHT_JOIN parts b ON b.id = a.ref WHERE {OUTER}",
    "outer_rows": "SELECT b.pad FROM seq_1_to_30000_step_200 s STRAIGHT_JOIN b ON b.id = s.seq",
    "switched_off": join(OUTER),
}


@pytest.mark.parametrize("reason", REASONS)
def test_waits_are_shown_with_their_reason(server, tmp_path, reason):
    log = tmp_path / "slow.log"
    sql = server.start(["--slow-query-log", f"--slow-query-log-file={log}"])
    sql("SELECT 1 FROM a, b, parts LIMIT 0")
    sql(f"SET innodb_prefetch_pages = {0 if reason == 'switched_off' else 1024}")
    names = [f"Innodb_page_waits_query_{kind}" for kind in ("unforeseen", "foreseen")]
    before = [sql.status(name) for name in names]
    sql("SET log_slow_verbosity = engine, long_query_time = 0")
    tables = dict(
        statistics_by_table(json.loads(sql.value(f"ANALYZE FORMAT=JSON {REASONS[reason]}")))
    )
    unforeseen, foreseen = (sql.status(x) - y for x, y in zip(names, before, strict=True))

    inner = tables["b"]
    assert inner.get("not_prefetched") == reason
    assert 0 < inner["unforeseen_waits"] <= unforeseen
    assert inner["unforeseen_wait_time_ms"] >= inner["unforeseen_waits"]
    assert reason or inner["foreseen_wait_time_ms"] > 0
    (line,) = re.findall(r"# Pages_read_time: .*Unforeseen_waits.*", log.read_text())
    logged = dict(re.findall(r"(\w+): (\S+)", line))
    assert (int(logged["Unforeseen_waits"]), int(logged["Foreseen_waits"])) == (
        unforeseen,
        foreseen,
    )
    assert logged.get("Not_prefetched") == reason


def test_a_change_in_key_order_promotes_no_leaves(new_server, slow_disk, request):
    server = new_server(*LAYOUT, name=request.node.name, parent=slow_disk)
    with server.running(QUICK) as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY, a CHAR(99), b CHAR(99), KEY (a), KEY (b))")
        sql("INSERT INTO t SELECT seq, LPAD(seq, 99, 0), LPAD(seq, 99, 0) FROM seq_1_to_30000")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    options = ["--innodb-buffer-pool-size=6M", "--innodb-old-blocks-time=1000000"]
    with server.running([*QUICK, *options]) as sql:
        with reading(sql, "rollback") as counts:
            for statement in "BEGIN", "DELETE FROM t WHERE id > 0", "ROLLBACK":
                sql(statement)
        assert sql.status("Innodb_buffer_pool_pages_made_young") < counts.pages / 10
        assert counts.pages > 5000
