# SPDX-License-Identifier: GPL-2.0-only
"""The upgrade ends whole, or says that it did not and goes on at the next start."""

import fcntl
import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest
from binlogs import overwrite, run, wait_for
from switching import contents, login

WORK = [
    "CREATE USER ops IDENTIFIED BY 'pw'",
    "GRANT SUPER, CREATE, FILE ON *.* TO ops",
    "CREATE USER reader",
    "GRANT SELECT ON test.* TO reader",
    "CREATE PROCEDURE p() SELECT 1",
    *(f"CREATE TABLE t{i} (a INT KEY, j JSON, v INT AS (j->'$[0]'), KEY (v))" for i in range(8)),
    *(f"INSERT INTO t{i} (a, j) VALUES (1, JSON_ARRAY(4, 9.99))" for i in range(8)),
    "CREATE TABLE parts (a INT) PARTITION BY HASH (a) PARTITIONS 2",
]


def state(sql):
    grants = [sql(f"SHOW GRANTS FOR {user}") for user in ("ops", "reader")]
    return contents(sql, "test"), grants, sql("CALL p()")


def is_free(site):
    """Whether the process that upgrades has followed its killed starter."""
    with (site.datadir / "ibdata1").open("r+b") as file, suppress(OSError):
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def test_an_interrupted_upgrade_is_finished_by_the_next_start(new_site):
    undisturbed, site = new_site("undisturbed"), new_site()
    for each in undisturbed, site:
        each.prepare(*WORK)
    expected = state(undisturbed.take_over())

    system = site.datadir / "mysql"
    moments = [
        lambda: (site.datadir / "outrider_mysql5").exists(),
        lambda: (system / "db.MAI").exists(),
        lambda: (system / "global_priv.frm").exists(),
        lambda: "copying `test`.`t3`" in site.ours.log.read_text(),
    ]
    for has_come in moments:
        site.ours.launch(site.options)
        deadline = time.monotonic() + 120
        while not has_come():
            assert time.monotonic() < deadline, site.ours.log_tail()
            time.sleep(0.001)
        site.ours.kill()
        wait_for(lambda: is_free(site))
        assert "upgrading" in (site.datadir / "outrider_mysql5").read_text()
    (site.datadir / "test" / "parts.par").write_bytes(b"")

    assert state(site.take_over()) == expected
    assert not list(system.glob("before-upgrade*"))


def test_a_kill_while_the_redo_log_is_replaced(site):
    """MySQL's checkpoint is in its second file."""
    with site.on_mysql() as sql:
        sql("CREATE TABLE t (a LONGBLOB)")
        while int.from_bytes((site.datadir / "ib_logfile0").read_bytes()[528:536]) < 9 << 20:
            sql("INSERT INTO t VALUES (REPEAT('x', 200000))")
            time.sleep(0.1)
        count = sql.value("SELECT COUNT(*) FROM t")
    site.ours.launch([*site.options, "--innodb-log-file-size=500M"])
    wait_for((site.datadir / "ib_logfile101").exists)
    site.ours.kill()
    wait_for(lambda: is_free(site))
    assert site.take_over().value("SELECT COUNT(*) FROM t") == count
    assert [path.name for path in site.datadir.glob("ib_logfile*")] == ["ib_logfile0"]


def test_an_upgrade_that_leaves_a_table_unreadable_fails(site):
    site.prepare(*WORK)
    site.ours.launch(site.options)
    wait_for(lambda: (site.datadir / "mysql" / "before-upgrade").exists())
    definition = site.datadir / "test" / "t7.frm"
    whole = definition.read_bytes()
    definition.write_bytes(whole[:100])
    assert site.ours.wait_for_exit() == 1
    assert "[ERROR] Table `test`.`t7`" in site.ours.log_tail()

    definition.write_bytes(whole)
    assert site.take_over()("SELECT * FROM t7") == ((1, "[4, 9.99]", 4),)


def test_a_copy_needs_no_room_in_tmpdir(new_site, new_disk):
    disk = new_disk(size_mib=32)
    site = new_site()
    double = "INSERT INTO t (j, s) SELECT j, REPEAT(MD5(RAND()), 20) FROM t"
    site.prepare(
        "CREATE TABLE t (id SERIAL, j JSON, s VARCHAR(700), KEY (s))",
        "INSERT INTO t (j) VALUES ('1')",
        *[double] * 15,
    )
    sql = site.take_over(f"--tmpdir={disk.files}")
    assert sql.value("SELECT COUNT(*) FROM t") == 2**15


def test_an_older_table_that_57_has_stamped(site):
    site.prepare("CREATE TABLE t (a INT) ENGINE = MyISAM", "INSERT INTO t VALUES (7)")
    file = site.datadir / "test" / "t.frm"
    # 5.1's extras end after the engine's name and an empty partitioning.
    overwrite(file, 55, (2 + 2 + len("MyISAM") + 6).to_bytes(4, "little"))
    with site.on_mysql() as sql:
        assert sql("CHECK TABLE t")[0][3] == "OK"
    assert site.take_over()("SELECT * FROM t") == ((7,),)


def test_a_restored_backup_keeps_the_mode(site, tmp_path):
    site.prepare("CREATE TABLE t (j JSON)", """INSERT INTO t VALUES ('{"n": 9}'), ('{"n": 100}')""")
    site.take_over()
    backup = [site.ours.binaries / "extra" / "mariabackup" / "mariadb-backup", "--no-defaults"]
    target = f"--target-dir={tmp_path / 'backup'}"
    for step in ["--backup", f"--socket={site.ours.socket}", "--user=root"], ["--prepare"]:
        result = run(*backup, *step, target)
        assert result.returncode == 0, result.stderr
    site.ours.stop()
    shutil.rmtree(site.datadir)
    (tmp_path / "backup").rename(site.datadir)
    sql = site.take_over()
    assert sql("SELECT MAX(j->'$.n'), @@secure_file_priv FROM t") == (("100", "NULL"),)


@pytest.mark.parametrize(
    "name, stored",
    [
        ("outrider_mysql5", b"format=1\nstate=ready\n"),
        ("mysql/outrider_mysql5.opt", b"format=1\nverified=yes\n"),
    ],
)
def test_either_marker_of_version_1_keeps_the_mode(site, name, stored):
    site.take_over()
    site.ours.stop()
    for marker in list(site.datadir.rglob("outrider_mysql5*")):
        marker.unlink()
    assert site.take_over().value("SELECT @@mysql_compat") != "5.7"
    site.ours.stop()
    (site.datadir / name).write_bytes(stored)
    assert site.take_over().value("SELECT @@mysql_compat") == "5.7"


def test_a_marker_from_a_newer_release_is_refused(site):
    site.take_over()
    site.ours.stop()
    (site.datadir / "outrider_mysql5").write_text("format=2\nstate=ready\n")
    assert "newer Outrider" in site.refusal()


def test_the_switch_leaves_the_directory_to_upstream(site):
    sql = site.take_over("--mysql-compat=OFF")
    assert sql("SELECT @@sync_binlog, @@mysql_compat") == ((0, "OFF"),)
    assert not (site.datadir / "outrider_mysql5").exists()


def test_files_in_other_folders_and_older_checksums(site, tmp_path):
    shutil.rmtree(site.datadir)
    for folder in "system", "redo", "undo", "far":
        (tmp_path / folder).mkdir()
    layout = [
        *("--innodb-data-home-dir=../system", f"--innodb-log-group-home-dir={tmp_path}/redo"),
        *("--innodb-undo-directory=../undo", "--innodb-undo-tablespaces=2"),
        *("--innodb-checksum-algorithm=innodb", "--innodb-page-size=8k", "--symbolic-links=0"),
    ]
    site.mysql.create([*site.mysql_options(site.prefix), *layout])
    site.prepare(
        f"CREATE TABLE far (j JSON) DATA DIRECTORY = '{tmp_path}/far'",
        "CREATE TABLE zip (a INT) KEY_BLOCK_SIZE = 2",
        "CREATE TABLE isam (j JSON) ENGINE = MyISAM",
        "CREATE TABLE hole (a INT) ENGINE = BLACKHOLE",
        *(f"INSERT INTO {table} VALUES ('1')" for table in ("far", "zip", "isam")),
        options=layout,
    )
    one = [("1",)]
    expected = {"far": one, "zip": [(1,)], "isam": one, "hole": []}
    assert contents(site.take_over(*layout), "test") == expected
    assert (tmp_path / "far" / "test" / "far.ibd").exists()


def test_certificates_in_the_directory_are_used(site):
    site.prepare("CREATE USER tls IDENTIFIED WITH mysql_native_password BY 'pw' REQUIRE SSL")
    key, certificate = site.datadir / "server-key.pem", site.datadir / "server-cert.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    assert run("openssl", *request, "-keyout", key, "-out", certificate).returncode == 0
    shutil.copy(certificate, site.datadir / "ca.pem")
    site.ours.listen_on_loopback()
    sql = site.take_over()
    sql("CREATE USER sha IDENTIFIED WITH sha256_password BY 'pw'")
    for user in "tls", "sha":
        assert login(site.ours, user, "pw", ssl={"ca": certificate, "check_hostname": False})


def test_started_by_root_for_another_user(site):
    if os.geteuid() != 0:
        pytest.skip("NOT TESTED: this needs root")
    site.prepare(*WORK)
    with tempfile.TemporaryDirectory() as folder:
        data = shutil.copytree(site.datadir, Path(folder, "data"))
        assert run("chown", "-R", "nobody", folder).returncode == 0
        options = ["--user=nobody", f"--datadir={data}", "--skip-networking", "--socket=socket"]
        Path(folder, "stop.sql").write_text("SHUTDOWN;\n")
        started = run(*site.ours.program(), *options, f"--init-file={folder}/stop.sql", timeout=200)
        assert "ready" in (data / "outrider_mysql5").read_text(), started.stderr
        assert {path.owner() for path in data.rglob("*")} == {"nobody"}
