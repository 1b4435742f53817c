# SPDX-License-Identifier: GPL-2.0-only
"""The order, the switches and the failures of the syncs that make files durable."""

import re

import pymysql
import pytest
from binlogs import DURABLE, start_with_rows
from tracing import traced

CHANGES_AND_SYNCS = ["-e", "trace=fsync,fdatasync,/^(rename|unlink|mkdir|rmdir)"]


def failing_sync(server, path):
    return traced(server, "-P", server.datadir / path, "-e", "inject=fdatasync:error=EIO")


@pytest.mark.parametrize(
    ("options", "is_on"),
    [
        (DURABLE, True),
        ([], True),
        ([*DURABLE, "--binlog-sync-definitions=OFF"], False),
        (["--sync-frm=OFF"], False),
    ],
    ids=["logged", "unlogged", "switched-off", "no-sync-frm"],
)
def test_the_folder_is_synced_between_its_change_and_the_log(new_server, options, is_on):
    server = new_server()
    sql = start_with_rows(server, options, rows=1)
    for statement, folder in [
        ("RENAME TABLE t TO u", "test"),
        ("ALTER TABLE u ADD n INT", "test"),
        ("DROP TABLE u", "test"),
        ("CREATE DATABASE d", "data"),
        ("DROP DATABASE d", "data"),
    ]:
        with traced(server, *CHANGES_AND_SYNCS) as trace:
            sql(statement)
        before_log, log, _ = trace.read_text().partition("log.000001>")
        assert bool(log) == ("--log-bin=log" in options), statement
        after_change = re.split(r'\.frm"|dir\("\./d', before_log)
        assert len(after_change) > 1, statement
        is_synced = bool(re.search(rf"fdatasync\(\d+<[^>]*/{folder}>", after_change[-1]))
        assert is_synced == is_on, statement
    assert (sql.status("Binlog_definition_syncs") > 0) == is_on


def test_nothing_is_synced_for_temporary_tables_or_commits(new_server):
    sql = start_with_rows(new_server(), [], rows=1)
    sql("CREATE SEQUENCE s NOCACHE")
    sql("CREATE TABLE c (id INT NOT NULL) ENGINE=CSV")
    sql("FLUSH TABLES")
    sql("SET GLOBAL innodb_log_file_size = 40 * 1024 * 1024")  # Makes a checkpoint.
    syncs = sql.status("Binlog_definition_syncs")
    for engine in "InnoDB", "MyISAM", "Aria":
        sql(f"CREATE TEMPORARY TABLE x (id INT NOT NULL) ENGINE={engine} SELECT id FROM t")
        for statement in "ALTER TABLE x FORCE", "REPAIR TABLE x", "TRUNCATE x", "DROP TABLE x":
            sql(statement)
    sql("SET STATEMENT tmp_memory_table_size=0 FOR SELECT text FROM t GROUP BY text")
    sql("SELECT * FROM c")
    assert sql.status("Binlog_definition_syncs") == syncs

    redo_syncs = sql.status("Innodb_data_fsyncs")
    for _ in range(50):
        sql("INSERT INTO t VALUES (NEXTVAL(s), '')")
    assert sql.status("Innodb_data_fsyncs") - redo_syncs < 60


def test_an_index_in_a_folder_of_its_own_is_named_durably(new_server, tmp_path):
    (tmp_path / "apart").mkdir()
    server = new_server()
    sql = server.start([*DURABLE, f"--log-bin-index={tmp_path / 'apart' / 'log.index'}"])
    with traced(server, *CHANGES_AND_SYNCS) as trace:
        sql("RESET MASTER")
    assert re.search(r'(?s)unlink\("[^"]*/log\.index".*/apart>', trace.read_text())


def test_a_table_file_is_named_durably_by_the_next_checkpoint(new_server):
    server = new_server()
    sql = start_with_rows(server, [], rows=1)
    with traced(server, *CHANGES_AND_SYNCS) as trace:
        sql("SET GLOBAL innodb_log_file_size = 40 * 1024 * 1024")
    assert re.search(r'(?s)/test>.*rename\("\./ib_logfile101.*/data>', trace.read_text())


def test_a_copy_that_cannot_be_synced_replaces_nothing(new_server):
    server = new_server()
    sql = server.start()
    sql("CREATE TABLE t ENGINE=MyISAM SELECT 1 AS id")
    sql("CREATE VIEW v AS SELECT 1")
    copy = f"#sql-alter-{server.pid:x}-{sql.value('SELECT CONNECTION_ID()'):x}.MYD"

    def state():
        answers = [sql(f"SHOW CREATE {what}") for what in ("TABLE t", "VIEW v", "DATABASE test")]
        return answers, sorted((server.datadir / "test").iterdir())

    before = state()
    for statement, file in [
        ("ALTER TABLE t ADD n INT", copy),
        ("CREATE OR REPLACE VIEW v AS SELECT 2", "v.frm-"),
        ("ALTER DATABASE test COLLATE ascii_bin", "db.opt.draft.BAK"),
        ("CREATE TABLE p (id INT) PARTITION BY HASH (id)", "p.par"),
    ]:
        with (
            failing_sync(server, f"test/{file}"),
            pytest.raises(pymysql.Error, match="Input/output error"),
        ):
            sql(statement)
        assert state() == before, statement


def test_a_failed_sync_of_a_folder_is_an_error_and_the_log_agrees_with_the_tables(new_server):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=1)
    message = r"sync .*test/.* to disk .*Input/output error"
    with failing_sync(server, "test"), pytest.raises(pymysql.Error, match=message):
        sql("RENAME TABLE t TO u")
    assert re.search(message, server.log_tail())
    assert sql.value("SELECT COUNT(*) FROM u") == 1
    assert "RENAME TABLE t TO u" in sql("SHOW BINLOG EVENTS")[-1][-1]


def test_the_server_ends_if_the_new_redo_log_cannot_be_synced(new_server):
    server = new_server()
    sql = start_with_rows(server, [], rows=3)
    with failing_sync(server, "."), pytest.raises(pymysql.OperationalError):
        sql("SET GLOBAL innodb_log_file_size = 40 * 1024 * 1024")
    assert server.wait_for_exit() != 0
    assert "Cannot sync the folder './': Input/output error" in server.log.read_text()
    assert server.start().value("SELECT COUNT(*) FROM t") == 3
