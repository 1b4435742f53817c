# SPDX-License-Identifier: GPL-2.0-only
"""Dumps, backups and replays keep their GTIDs."""

import json

import pytest
from binlogs import decode
from installed import succeed
from pymysqlreplication import BinLogStreamReader
from pymysqlreplication.event import GtidEvent
from pymysqlreplication.row_event import WriteRowsEvent

from rig import topology
from rig.server import LOOPBACK
from rig.topology import WriteLoad


def keep_writing(server, cleanup):
    """Rows only, because no dump is consistent beside DDL or a prepared transaction."""
    load = WriteLoad(server.connect(), 1, has_only_rows=True)
    load.start(server)
    cleanup.callback(load.stop)
    load.wait_for_commits(50)
    return load


@pytest.mark.parametrize("program", ["MySQL's", "ours"])
def test_a_dump_becomes_a_replica(ours, new_ours, mysql, program, cleanup):
    load = keep_writing(ours.server, cleanup)
    command = ours.server.client("mariadb-dump")
    if program == "MySQL's":
        command = [mysql.server.own_client("mysqldump")[0], *command[1:], "--master-data=2"]
    dump = succeed(*command, "--single-transaction", "--databases", "test")
    replicas = mysql, new_ours()
    for replica in replicas:
        succeed(*replica.server.client("mariadb"), "--skip-ssl", input=dump)
        assert replica.executed().startswith(f"{ours.uuid()}:1-")
        replica.follow(ours)
    load.wait_for_commits(50)
    load.stop()
    for replica in replicas:
        replica.require_same_as(ours)
    assert "GTID_PURGED" not in succeed(*command, "--set-gtid-purged=OFF", "test")


def test_a_backup_becomes_a_replica(ours, new_member, tmp_path, cleanup):
    load = keep_writing(ours.server, cleanup)
    program = ours.server.binaries / "extra" / "mariabackup" / "mariadb-backup"
    target = tmp_path / "backup"
    succeed(program, *ours.server.client("")[1:], "--backup", f"--target-dir={target}")
    succeed(program, "--no-defaults", "--prepare", f"--target-dir={target}")
    (noted,) = target.glob("*_binlog_info")
    (target / "auto.cnf").touch()
    replica = new_member(template=target).on_outrider()
    replica.sql("RESET MASTER")
    replica.sql("SET GLOBAL gtid_purged = %s", noted.read_text().split("\t")[2])
    replica.follow(ours)
    load.wait_for_commits(50)
    load.stop()
    replica.require_same_as(ours)


def test_a_replay_keeps_the_gtids_and_can_be_repeated(ours, new_ours):
    load = WriteLoad(ours.sql, 1)
    load.start(ours.server)
    for _ in range(2):
        load.wait_for_commits(60)
        ours.sql("FLUSH BINARY LOGS")
    load.stop()
    logs = [ours.site.datadir / row[0] for row in ours.sql("SHOW BINARY LOGS")]
    restored = new_ours()
    for _ in range(2):
        succeed(*restored.server.client("mariadb"), input=decode(ours.server, *logs).stdout)
        assert restored.executed() == ours.executed()
        assert topology.contents(restored.sql) == topology.contents(ours.sql)
    assert "GTID_NEXT" not in decode(ours.server, "--skip-gtids", *logs).stdout
    shown = decode(ours.server, "-v", *logs)
    assert shown.returncode == 0
    assert ours.sql.value("SELECT doc FROM orders")[:20] in shown.stdout


def read_changes(member, known):
    """As a change-data-capture client that has kept `known`."""
    settings = {"host": LOOPBACK, "port": member.server.port, "user": "replica", "passwd": "pw"}
    stream = BinLogStreamReader(settings, server_id=99, auto_position=known)
    gtids, rows = [known], []
    for event in stream:
        if isinstance(event, GtidEvent):
            gtids.append(event.gtid)
        elif isinstance(event, WriteRowsEvent):
            rows += [list(row["values"].values()) for row in event.rows]
    stream.close()
    return member.sql.value("SELECT GTID_SUBTRACT(%s, '')", ",".join(gtids)), rows


def test_python_mysql_replication_resumes_across_a_promotion(mysql, ours):
    ours.follow(mysql)
    mysql.sql("CREATE TABLE t (id INT KEY, j JSON)")
    start = mysql.executed()
    insert = "INSERT INTO t VALUES (%s, %s)"
    mysql.sql(insert, 1, json.dumps([1, 0.5]))
    known, before = read_changes(mysql, start)
    mysql.sql(insert, 2, json.dumps([2, 0.5]))
    topology.catch_up(ours.sql, mysql.sql)
    ours.sql("STOP SLAVE")
    ours.sql(insert, 3, json.dumps([3, 0.5]))
    known, after = read_changes(ours, known)
    assert before + after == [[row, [row, 0.5]] for row in (1, 2, 3)]
    assert known == ours.executed()
