# SPDX-License-Identifier: GPL-2.0-only
"""The sample option file, and the tuning page's own commands."""

import re
import shutil

from installed import InstalledServer, succeed

from lib.command import REPOSITORY

PAGE = (REPOSITORY / "docs" / "tuning.md").read_text()
ROWS = 200


def test_a_server_moves_to_two_devices_and_survives_a_power_cut(
    build_dir, prefix, new_disk, cleanup, tmp_path
):
    disks = new_disk("volatile"), new_disk("volatile")
    tables, sequential = (disk.files / "mysql" for disk in disks)
    sequential.mkdir()

    def here(text):
        return text.replace("/srv/tables", str(tables)).replace("/srv/sequential", str(sequential))

    before = InstalledServer(build_dir, prefix, tmp_path / "data", "log_bin=binlog")
    before.create(["--innodb-log-file-size=16M"])
    with before.running() as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY)")
        sql("INSERT INTO t VALUES (0)")
    shutil.move(before.datadir, tables)
    succeed("sh", "-ec", here(re.search(r"(?s)```sh\n(cd /srv.*?)```", PAGE)[1]))

    sample = (prefix / "support-files" / "outrider-two-devices.cnf").read_text()
    server = InstalledServer(build_dir, prefix, tmp_path / "data", f"sync_binlog=1\n{here(sample)}")
    server.datadir = tables
    cleanup.callback(server.kill)
    sql = server.start()
    for key in range(1, ROWS):
        sql("INSERT INTO t VALUES (%s)", key)
    assert sql.status("Binlog_in_redo_groups_carried") > 0
    for disk in disks:
        disk.cut_power(seed=1)
    server.kill()
    for disk in disks:
        disk.restore_power()

    with server.running() as sql:
        assert sql.value("SELECT COUNT(*) FROM t") == ROWS
        logs = [sql("SHOW BINLOG EVENTS IN %s", x[0]) for x in sql("SHOW BINARY LOGS")]
        assert [event[2] for log in logs for event in log].count("Xid") == ROWS
    assert (tables / "test" / "t.ibd").exists()
    for name in "ibdata1", "ib_logfile0", "binlog.000001":
        assert (sequential / name).exists() and not (tables / name).exists()


def test_the_bulk_reload_restores_a_dump(new_server, tmp_path):
    server = new_server()
    with server.running(["--log-bin=binlog"]) as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY, KEY (a)) SELECT seq id, -seq a FROM seq_1_to_9999")
        checksum, position = sql("CHECKSUM TABLE t"), sql("SELECT @@gtid_binlog_pos")
        (tmp_path / "dump.sql").write_text(succeed(*server.client("mariadb-dump"), "test"))
        sql("SET sql_log_bin = 0")
        sql("DROP TABLE t")

        script = re.search(r"(?s)```sql\n(.*?)```", PAGE)[1]
        succeed(*server.client("mariadb"), "test", input=script, cwd=tmp_path)
        assert (sql("CHECKSUM TABLE t"), sql("SELECT @@gtid_binlog_pos")) == (checksum, position)
