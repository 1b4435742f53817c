# SPDX-License-Identifier: GPL-2.0-only
"""Each kind of obstacle is named, with a statement that removes it, before any write."""

import random
import shutil

import pytest
from binlogs import fill_up, in_background, overwrite
from switching import refused_objects

KEYRING = ["--early-plugin-load=keyring_file.so", "--loose-keyring-file-data=keyring"]
TABLE = "Table `test`.`t`"
# For a = 0 the point is on the edge, which only MariaDB counts as inside.
IN_SQUARE = "ST_Contains(ST_GeomFromText('POLYGON((0 0,2 0,2 2,0 2,0 0))'), POINT(a, 1))"
OBSTACLES = {
    "partition in a general tablespace": (
        TABLE,
        "CREATE TABLESPACE s ADD DATAFILE 's.ibd'",
        "CREATE TABLE t (a INT) PARTITION BY HASH (a) (PARTITION p TABLESPACE s, PARTITION q)",
    ),
    "gb18030 column": (TABLE, "CREATE TABLE t (a CHAR(2) CHARSET gb18030)"),
    "gb18030 database": ("Database `d-1`", "CREATE DATABASE `d-1` CHARSET gb18030"),
    "function in a routine": (
        "Procedure `test`.`p`",
        "CREATE PROCEDURE p() SELECT ST_GeoHash(1, 2, 3)",
    ),
    "variable in an event": (
        "Event `test`.`e`",
        "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO SET @a = @@offline_mode",
    ),
    "reserved word in a trigger": (
        "The triggers of `test`.`t`",
        "CREATE TABLE t (a INT)",
        "CREATE TRIGGER test.`a b` BEFORE INSERT ON t FOR EACH ROW"
        " SET @a = (SELECT 1 delete_domain_id)",
    ),
    "table in a view": (
        "View `test`.`v`",
        "CREATE VIEW v AS SELECT * FROM performance_schema.global_variables",
    ),
    "system column in a view": (
        "View `test`.`v` after the upgrade",
        "CREATE VIEW v AS SELECT password_last_changed FROM mysql.user",
    ),
    "foreign key to a system table": (
        "The foreign key `zone` of `test`.`t`",
        "CREATE TABLE t (a INT UNSIGNED,"
        " CONSTRAINT zone FOREIGN KEY (a) REFERENCES mysql.time_zone (Time_zone_id))",
    ),
    "generated value": (
        TABLE,
        f"CREATE TABLE t (a INT, b INT AS ({IN_SQUARE}) STORED)",
        "INSERT INTO t (a) VALUES (0)",
    ),
    "installed plugin": (
        "Plugin validate_password",
        "INSTALL PLUGIN validate_password SONAME 'validate_password.so'",
    ),
    "account": (
        "Account 'u'@'%'",
        "INSTALL PLUGIN auth_socket SONAME 'auth_socket.so'",
        "CREATE USER u IDENTIFIED WITH auth_socket AS 'other'",
    ),
    "hosts that differ in case": (
        "Accounts 'app'@'WEB1' and 'web1'",
        "CREATE USER app@web1, app@other",
        "UPDATE mysql.user SET Host = 'WEB1' WHERE Host = 'other'",
    ),
    "virtual values that become equal": (
        TABLE,
        f"CREATE TABLE t (a INT, v INT AS ({IN_SQUARE}), UNIQUE (v))",
        "INSERT INTO t (a) VALUES (0), (1)",
    ),
    "row with no partition": (
        TABLE,
        "CREATE TABLE t (a TIME) PARTITION BY LIST (EXTRACT(HOUR FROM a))"
        " (PARTITION p VALUES IN (30))",
        "INSERT INTO t VALUES ('30:00:00')",
    ),
    "auto-position without gtid_mode": (
        "Replication",
        "SET GLOBAL master_info_repository = 'TABLE', relay_log_info_repository = 'TABLE'",
        "SET GLOBAL gtid_mode = OFF_PERMISSIVE",
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = 1, MASTER_AUTO_POSITION = 1",
    ),
}
AS_REPLICA = ["--server-id=2", "--skip-slave-start"]


@pytest.mark.parametrize("kind", OBSTACLES)
def test_an_obstacle_and_its_remedy(site, kind):
    name, *statements = OBSTACLES[kind]
    site.prepare(*statements, options=AS_REPLICA)
    report = site.refusal()
    assert refused_objects(report) == {name}, report
    tables = ["--master-info-repository=TABLE", "--relay-log-info-repository=TABLE"]
    site.follow(report, *AS_REPLICA, *(tables if name == "Replication" else []))
    assert site.check().returncode == 0


def test_encryption(site):
    site.prepare(
        "CREATE TABLE t (a INT) ENCRYPTION='Y'", "INSERT INTO t VALUES (7)", options=KEYRING
    )
    report = site.refusal(*KEYRING)
    assert refused_objects(report) == {TABLE, "Configuration"}
    site.follow(report, *KEYRING)
    assert site.take_over()("SELECT * FROM t") == ((7,),)


def test_page_compression(site):
    site.prepare("CREATE TABLE t (a INT) COMPRESSION='zlib'")
    # This build of MySQL cannot punch holes, so it compresses nothing.
    overwrite(site.datadir / "test" / "t.ibd", 4 * 16384 + 24, bytes([0, 14]))
    assert "COMPRESSION = 'None'; OPTIMIZE TABLE" in site.refusal()


def test_a_crashed_redo_log_beside_other_obstacles(site):
    sql = site.start_mysql()
    sql("CREATE TABLE t (a CHAR(2)) CHARSET gb18030")
    sql("INSERT INTO t VALUES ('a')")
    site.ours.launch(site.options)
    assert site.ours.wait_for_exit() == 1 and "MySQL still runs" in site.ours.log_tail()
    site.mysql.kill()
    assert refused_objects(site.refusal()) == {TABLE, "The redo log"}
    assert site.start_mysql()("SELECT * FROM t") == (("a",),)


@pytest.mark.parametrize("change", ["INSERT INTO t VALUES ('1')", "UPDATE t SET a = '1'"])
def test_a_prepared_xa_transaction(site, change):
    with site.on_mysql() as sql:
        sql("CREATE TABLE t (a JSON) SELECT '0' a")
        in_background(site.mysql, "XA START 'x'", change, "XA END 'x'", "XA PREPARE 'x'").join()
    assert "XA COMMIT" in site.refusal()
    site.prepare("XA COMMIT 'x'")
    assert ("1",) in site.take_over()("SELECT * FROM t")


@pytest.mark.parametrize("option", ["--no-such-option=1", "--ssl-cert=missing.pem", "--sql-mode=X"])
def test_an_option_that_only_the_server_can_judge(site, option):
    report = site.refusal(option)
    assert refused_objects(report) == {"The server does not start with these options"}
    assert any(part in report for part in ("no-such-option", "missing.pem", "'X'"))


@pytest.mark.parametrize("column", ["JSON", "INT KEY"])
def test_no_room_for_a_copy(new_site, new_disk, column):
    disk = new_disk(size_mib=200)
    site = new_site(parent=disk.files)
    site.prepare(f"CREATE TABLE t (a {column})")
    if column != "JSON":
        # Only CHECK TABLE FOR UPGRADE asks for a copy of a table from before MySQL 5.0.3.
        overwrite(site.datadir / "test" / "t.frm", 33, b"\0")
    assert "The folder" in site.refusal("--innodb-log-file-size=100M")
    fill_up(disk.files)
    assert "it must be copied, and the disk has no room" in site.refusal()


def test_a_table_that_stays_needs_no_room(new_site, new_disk):
    disk = new_disk(size_mib=200)
    site = new_site(parent=disk.files)
    site.prepare("CREATE TABLE t (a INT AUTO_INCREMENT KEY)", "INSERT INTO t VALUES ()")
    fill_up(disk.files)
    assert "it must be copied" not in site.refusal()


@pytest.mark.parametrize("growth", ["", ":autoextend:max:80M"])
def test_no_room_in_the_system_tablespace(site, growth):
    shutil.rmtree(site.datadir)
    layout = [f"--innodb-data-file-path=ibdata1:76M{growth}", "--innodb-file-per-table=0"]
    site.mysql.create([*site.mysql_options(site.prefix), *layout])
    row = "INSERT INTO t VALUES (JSON_ARRAY(REPEAT('x', 500000)))"
    site.prepare("CREATE TABLE t (a JSON)", *[row] * 70, "ANALYZE TABLE t", options=layout)
    assert "the system tablespace has no room" in site.refusal(*layout)


def test_the_upgrade_of_the_system_tables_is_rehearsed(site):
    site.prepare(
        "ALTER TABLE mysql.db MODIFY Db CHAR(70) NOT NULL",
        # The upgrade cuts these two names to the same 64 letters.
        "INSERT INTO mysql.db (Host, Db, User)"
        " VALUES ('h', REPEAT('d', 69), 'u'), ('h', REPEAT('d', 70), 'u')",
    )
    assert refused_objects(site.refusal()) == {"The system tables"}


def test_the_upgrade_of_innodbs_system_tables_is_rehearsed(site):
    site.prepare(
        "ALTER TABLE mysql.servers MODIFY Username CHAR(140) NOT NULL UNIQUE",
        "INSERT INTO mysql.servers (Server_name, Username)"
        " VALUES ('a', REPEAT('u', 139)), ('b', REPEAT('u', 140))",
    )
    assert refused_objects(site.refusal()) == {"The system tables"}


def test_a_name_cannot_forge_a_line_or_a_statement(site):
    site.prepare("CREATE TABLE `a``\n[ERROR] x'\\` (a JSON, b CHAR(1) CHARSET gb18030)")
    report = site.refusal()
    assert refused_objects(report) == {"Table `test`.`a``\\x0a[ERROR] x'\\`"}
    site.prepare("ALTER TABLE `a``\n[ERROR] x'\\` DROP b")
    assert site.take_over()("SELECT * FROM `a``\n[ERROR] x'\\`") == ()


def test_damaged_definitions(site, seed):
    dice = random.Random(seed)
    columns = "a INT KEY, j JSON, e ENUM('x'), v INT AS (a + 1), s TEXT, KEY (v), FULLTEXT (s)"
    site.prepare(*(f"CREATE TABLE t{i} ({columns})" for i in range(30)))
    for i in range(30):
        file = site.datadir / "test" / f"t{i}.frm"
        image = bytearray(file.read_bytes())
        used = [at for at, byte in enumerate(image) if byte not in b"\0 "]
        for at in dice.sample(used, 4):
            image[at] = dice.randrange(256)
        file.write_bytes(image[: dice.randrange(len(image))] if i < 5 else image)
    refused = refused_objects(site.refusal())
    assert refused >= {f"Table `test`.`t{i}`" for i in range(5)}
    assert all(name.startswith("Table `test`") for name in refused)


def test_damaged_json(site, seed):
    dice = random.Random(seed)
    value = "JSON_OBJECT('a', JSON_ARRAY(1, 2.50, NOW(), 'é', 1e9, x'00'), 'b', JSON_OBJECT())"
    creations = [f"CREATE TABLE t{i} ENGINE=MyISAM SELECT {value} j" for i in range(60)]
    site.prepare(*creations)
    for i in range(60):
        file = site.datadir / "test" / f"t{i}.MYD"
        # The value begins with: an object, two members.
        start = file.read_bytes().index(b"\0\2\0", 7)
        damage = (0, b"\x0e") if i == 0 else (dice.randrange(90), dice.randbytes(1))
        overwrite(file, start + damage[0], damage[1])
    report = site.refusal()
    assert "Table `test`.`t0`: in row 1: Column `j` holds a damaged JSON value" in report
    assert "ended the check" not in report
