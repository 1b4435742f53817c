# SPDX-License-Identifier: GPL-2.0-only
"""The replay notices each way in which a real binary log can be wrong."""

import pytest
from powercut import binlog, contents
from powercut.clients import Client, create_shared_tables
from powercut.configuration import INGREDIENTS, KINDS_OF_DDL
from powercut.faults import Fault, Kind
from powercut.machine import SMALL_SERVER
from powercut.record import Record
from powercut.schema import Schema


def test_the_replay_equals_the_tables_or_names_the_fault(new_server, tmp_path):
    server = new_server(*SMALL_SERVER, "--log-bin=binlog", "--binlog-format=ROW")
    sql = server.start()

    def log_so_far():
        name, end = sql("SHOW MASTER STATUS")[0][:2]
        return (server.datadir / name).read_bytes()[:end]

    def replay(log):
        (tmp_path / "copy").write_bytes(log)
        result = binlog.Replay()
        result.advance(binlog.decode(server.client("mariadb-binlog"), [tmp_path / "copy"]))
        return result.contents

    def fault_in(log):
        with pytest.raises(Fault) as failure:
            replay(log)
        return failure.value.kind

    sql("CREATE TABLE t (id BIGINT PRIMARY KEY, version BIGINT NOT NULL, payload TEXT NOT NULL)")
    sql("INSERT INTO t VALUES (1, 1, 'a'), (2, 2, 'b')")
    sql("UPDATE t SET payload = 'c' WHERE id = 1")
    sql("DELETE FROM t WHERE id = 2")
    sound = log_so_far()
    assert replay(sound).tables == {"t": contents.Table(rows={1: contents.row_of(1, "c")})}
    assert not replay(sound).differences(contents.read(sql))

    last_event = sql("SHOW BINLOG EVENTS")[-1][1]
    assert fault_in(sound[:last_event]) == Kind.BINLOG
    assert fault_in(sound + sound[last_event:-5]) == Kind.BINLOG
    assert fault_in(sound[:-1] + bytes([sound[-1] ^ 1])) == Kind.BINLOG

    sql("SET STATEMENT sql_log_bin = 0 FOR UPDATE t SET version = 5")
    assert replay(log_so_far()).differences(contents.read(sql))
    sql("UPDATE t SET version = 6")
    assert fault_in(log_so_far()) == Kind.DIVERGED

    sql("DROP TABLE t")
    sql("RESET MASTER")
    sql("CREATE TABLE a (id INT)")
    sql("SET gtid_seq_no = 3")
    sql("CREATE TABLE b (id INT)")
    assert fault_in(log_so_far()) == Kind.GTID
    sql("DROP TABLE a, b")
    sql("RESET MASTER")
    sql("CREATE TABLE a (id INT)")
    sql("SET gtid_seq_no = 1")
    sql("CREATE TABLE b (id INT)")
    # 10.11's mariadb-binlog notices this before we do.
    with pytest.raises(Fault, match=r"out of order|GTID 1 follows 1"):
        replay(log_so_far())


@pytest.fixture
def logging_server(new_server):
    server = new_server()
    unsynced = ["--debug-no-sync", "--innodb-flush-method=nosync"]
    return server, server.start(["--log-bin=binlog", "--binlog-format=ROW", *unsynced])


def replayed(server):
    replay = binlog.Replay()
    replay.advance(
        binlog.decode(server.client("mariadb-binlog"), [server.datadir / "binlog.000001"])
    )
    return replay.contents


@pytest.mark.parametrize("binlog_format", ["ROW", "MIXED"])
def test_the_record_the_replay_and_the_tables_agree(logging_server, tmp_path, binlog_format):
    server, sql = logging_server
    record = Record()
    create_shared_tables(sql, record, "dynamic")
    client = Client(0, "model", server, record, binlog_format)
    schema = Schema(client, "dynamic", frozenset(INGREDIENTS), tmp_path)
    for _ in range(4):
        for _ in range(10):
            client.commit()
            client.commit_xa()
            schema.change_tables()
            schema.change_partitions()
            schema.change_triggers()
            schema.change_views()
            schema.change_sequences()
        tables = contents.read(sql)
        assert not record.contents.differences(tables)
        assert not replayed(server).differences(tables)
    assert set(KINDS_OF_DDL) <= set(record.acknowledged)


def test_each_kind_of_object_is_compared(logging_server):
    server, sql = logging_server
    sql(
        "CREATE TABLE t (id BIGINT PRIMARY KEY, version BIGINT, payload TEXT)"
        " PARTITION BY LIST (id) (PARTITION p0 VALUES IN (0), PARTITION p1 VALUES IN (1))"
    )
    sql("CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.version = NEW.version + 1")
    sql("CREATE VIEW v AS SELECT 1 AS version")
    sql("CREATE SEQUENCE s START WITH 5 INCREMENT BY 2 NOCACHE")
    logged = replayed(server)
    assert not logged.differences(contents.read(sql))

    sql("ALTER TABLE t DROP PARTITION p1")
    sql("DROP TRIGGER g")
    sql("ALTER VIEW v AS SELECT 2 AS version")
    sql("SELECT NEXTVAL(s)")
    found = [line.partition(":")[0] for line in logged.differences(contents.read(sql))]
    assert found == ["view v", "sequence s", "partitions of t", "t trigger g"]

    sql("SET STATEMENT sql_log_bin = 0 FOR ALTER SEQUENCE s RESTART WITH 3")
    sql("SELECT NEXTVAL(s)")
    with pytest.raises(Fault, match="a value of s below 5"):
        replayed(server)
