# SPDX-License-Identifier: GPL-2.0-only
"""Clients see 5.7, and MariaDB's own tools still work."""

import subprocess

import pymysql
import pytest
from binlogs import run, wait_for
from switching import error_of, is_10


def test_the_handshake_says_57(new_server):
    sql = new_server().start(["--mysql-compat=5.7", "--log-bin"])
    version = "5.7.44-outrider-log"
    assert sql.connection.server_version == version
    assert sql("SELECT VERSION(), @@version") == ((version, version),)


def test_the_version_option_brings_mariadbs_face_back(new_server):
    sql = new_server().start(["--mysql-compat=5.7", "--version=10.11.0-MariaDB"])
    sql("CREATE TABLE t (a VARCHAR(3) CHARSET utf8 DEFAULT 'x')")
    assert sql(
        "SELECT VERSION(), column_default, character_set_name FROM information_schema.columns"
        " WHERE table_schema = 'test'"
    ) == (("10.11.0-MariaDB", "'x'", "utf8mb3"),)


def test_our_tools_know_the_server(new_server):
    server = new_server()
    sql = server.start(["--mysql-compat=5.7"])
    sql("CREATE SEQUENCE s NOCACHE")
    sql("CREATE TABLE t (j JSON) SELECT JSON_ARRAY('é😀', NEXTVAL(s)) j")
    dump = run(*server.client("mariadb-dump"), "--hex-blob", "test")
    assert "CREATE SEQUENCE" in dump.stdout, dump.stderr
    load = run(*server.client("mariadb"), "test", input=dump.stdout)
    assert load.returncode == 0, load.stderr
    assert sql("SELECT j, NEXTVAL(s) FROM t") == (('["é😀", 1]', 2),)

    upgrade = run(*server.client("mariadb-upgrade"), "--force", stdin=subprocess.DEVNULL)
    assert upgrade.returncode == 0, upgrade.stdout + upgrade.stderr


def test_the_cipher_can_be_set_in_the_option_file(new_server):
    sql = new_server().start(["--mysql-compat=5.7", "--block-encryption-mode=aes-256-cbc"])
    assert sql.value("SELECT @@block_encryption_mode") == "aes-256-cbc"


def test_a_cipher_needs_its_vector(compatible):
    compatible("SET block_encryption_mode = 'aes-128-cbc'")
    for rest, code in ("", 1582), (", 'short'", 1882):
        query = f"SELECT AES_ENCRYPT('a', 'k'{rest})"
        if is_10(compatible):
            assert error_of(compatible, query) == code
        else:
            assert compatible.value(query) is None


def test_innodb_rows_count_changes(compatible):
    sql = compatible
    sql("CREATE TABLE t (a INT)")
    names = [f"Innodb_rows_{name}" for name in ("inserted", "updated", "deleted", "read")]
    before = [sql.status(name) for name in names]
    sql("INSERT INTO t VALUES (1), (2), (3)")
    sql("UPDATE t SET a = 9 WHERE a < 3")
    sql("DELETE FROM t WHERE a = 3")
    assert [sql.status(name) - old for name, old in zip(names, before, strict=True)] == [3, 2, 1, 6]


def test_commits_go_on_beside_unread_binlog_events(new_server):
    server = new_server()
    sql = server.start(["--mysql-compat=5.7", "--log-bin", "--binlog-format=STATEMENT"])
    sql("CREATE TABLE t (a LONGTEXT)")
    for _ in range(20):
        sql("INSERT INTO t VALUES (%s)", "x" * 500_000)
    events = len(sql("SHOW BINLOG EVENTS"))
    with server.connect().connection.cursor(pymysql.cursors.SSCursor) as reader:
        reader.execute("SHOW BINLOG EVENTS")
        waiting = "SELECT 1 FROM information_schema.processlist WHERE state = 'Writing to net'"
        wait_for(lambda: sql(waiting))
        sql("INSERT INTO t VALUES ('while it waits')")
        assert len(reader.fetchall()) == events


@pytest.mark.parametrize("mode", ["aes-256-cfb128", "aes-128-cfb1", "aes-192-cfb8", "aes-128-ofb"])
def test_the_ciphers_that_this_build_of_57_lacks(compatible, mode):
    if not is_10(compatible):
        # Later series have their own variable, with other ciphers.
        mode = "aes-256-cbc"
    key, vector = b"k" * (int(mode[4:7]) // 8), b"v" * 16
    expected = subprocess.check_output(
        ["openssl", "enc", f"-{mode.removesuffix('128')}", "-K", key.hex(), "-iv", vector.hex()],
        input=b"secret",
    )
    compatible("SET block_encryption_mode = %s", mode)
    assert (
        compatible.value("SELECT AES_ENCRYPT('secret', %s, %s)", key.decode(), vector.decode())
        == expected
    )
