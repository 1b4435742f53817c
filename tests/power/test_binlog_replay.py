# SPDX-License-Identifier: GPL-2.0-only
"""The replay notices each way in which a real binary log can be wrong."""

import pytest
from powercut import binlog, contents
from powercut.faults import Fault, Kind
from powercut.machine import SMALL_SERVER


def test_the_replay_equals_the_tables_or_names_the_fault(new_server, tmp_path):
    server = new_server(*SMALL_SERVER, "--log-bin=binlog", "--binlog-format=ROW")
    sql = server.start()

    def log_so_far():
        name, end = sql("SHOW MASTER STATUS")[0][:2]
        return (server.datadir / name).read_bytes()[:end]

    def replay(log):
        (tmp_path / "copy").write_bytes(log)
        result = binlog.Replay()
        program = server.binaries / "client" / "mariadb-binlog"
        result.advance(binlog.decode(program, [tmp_path / "copy"]))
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
    sql("SET gtid_seq_no = 3")
    sql("CREATE TABLE c (id INT)")
    with pytest.raises(Fault, match="out of order"):
        replay(log_so_far())
