# SPDX-License-Identifier: GPL-2.0-only
"""What one recovery leaves, the next must accept."""

import signal
from contextlib import contextmanager, nullcontext

import pymysql
import pytest
from binlogs import in_background, wait_for
from tracing import held_at, traced


@pytest.mark.parametrize("page_kib", [1, 8])
def test_a_compressed_file_that_recovery_made_survives_another_crash(new_server, page_kib):
    server = new_server()
    sql = server.start()
    sql(f"CREATE TABLE t (id INT PRIMARY KEY) ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE={page_kib}")
    sql("INSERT INTO t VALUES (1)")
    server.kill()
    # A power cut can leave a new file empty.
    file = server.datadir / "test" / "t.ibd"
    file.write_bytes(b"")

    sql = server.start()
    sql("FLUSH TABLES t FOR EXPORT")
    sql("UNLOCK TABLES")
    sql("INSERT INTO t VALUES (2)")
    server.kill()
    assert file.stat().st_size == 64 * 1024

    assert server.start()("SELECT id FROM t") == ((1,), (2,))


def create_table(sql, kind, folder):
    options = {
        "plain": "",
        "remote": f"DATA DIRECTORY='{folder}'",
        "partitioned": "PARTITION BY HASH (id) PARTITIONS 2",
    }[kind]
    sql(f"CREATE TABLE t (id INT PRIMARY KEY) STATS_PERSISTENT=0 {options}")
    sql("INSERT INTO t VALUES (1), (2)")


def innodb_files(server, folder):
    files = [*server.datadir.glob("test/*.i[bs][dl]"), *folder.glob("test/*")]
    return sorted(file.name for file in files)


@contextmanager
def killed_at(server, statement, call, path, occurrence=1):
    """The block runs while the statement is held."""
    with held_at(server, call, path, occurrence) as wait_until_held:
        session = in_background(server, statement)
        wait_until_held()
        yield
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    session.join()


COPY = "ALTER TABLE t ADD added INT DEFAULT 7, ALGORITHM=COPY"


@pytest.mark.parametrize(
    "kind, file",
    [
        ("plain", "./test/t.ibd"),
        ("remote", "{folder}/test/t.ibd"),
        ("partitioned", "./test/t#P#p1.ibd"),
    ],
)
def test_a_second_crash_while_recovery_finishes_an_alter(new_server, tmp_path, kind, file):
    server = new_server()
    file = file.format(folder=tmp_path)
    create_table(server.start(), kind, tmp_path)
    files = innodb_files(server, tmp_path)
    with killed_at(server, COPY, "rename", file):
        pass

    # Recovery dies as it is about to move the old file out of the copy's way.
    call = "rename" if kind == "partitioned" else "unlink"
    dying = ["-P", file, "-e", f"inject={call}:error=EIO:signal=KILL"]
    server.launch(under=["strace", "-f", "-o", "/dev/null", *dying])
    assert server.wait_for_exit(60) == -signal.SIGKILL

    assert server.start()("SELECT * FROM t ORDER BY id") == ((1, 7), (2, 7))
    assert innodb_files(server, tmp_path) == files


@pytest.mark.parametrize(
    "statement, call, file",
    [
        ("RENAME TABLE t TO u", "rename", "./test/t#P#p1.ibd"),
        ("RENAME TABLE t TO u", "rename", "./test/t.frm"),
        ("ALTER TABLE t REBUILD PARTITION p1", "unlink", "./test/t#P#p1.ibd"),
    ],
)
def test_a_crash_among_the_files_of_partitions(new_server, tmp_path, statement, call, file):
    server = new_server()
    create_table(server.start(), "partitioned", tmp_path)
    files = innodb_files(server, tmp_path)
    with killed_at(server, statement, call, file):
        pass
    assert server.start()("SELECT * FROM t ORDER BY id") == ((1,), (2,))
    assert innodb_files(server, tmp_path) == files


@pytest.mark.parametrize("kind, file", [("plain", "t.ibd"), ("partitioned", "t#P#p0.ibd")])
def test_a_crash_in_a_drop_leaves_the_name_free(new_server, tmp_path, kind, file):
    server = new_server()
    create_table(server.start(), kind, tmp_path)
    with killed_at(server, "DROP TABLE t", "unlink", f"./test/{file}"):
        pass
    sql = server.start()
    assert innodb_files(server, tmp_path) == []
    create_table(sql, kind, tmp_path)


REBUILD = "ALTER TABLE t FORCE, ALGORITHM=INPLACE"


@pytest.mark.parametrize(
    "kind, statement, call, file, occurrence",
    [
        ("remote", "RENAME TABLE t TO a", "unlink", "./test/t.isl", 1),
        ("remote", "RENAME TABLE t TO z", "unlink", "./test/t.isl", 1),
        ("remote", "TRUNCATE t", "unlink", "./test/t.isl", 1),
        ("plain", "TRUNCATE t", "openat", "./test/t.ibd", 1),
        ("plain", "TRUNCATE t", "fallocate", "{datadir}/test/t.ibd", 1),
        ("plain", REBUILD, "newfstatat", "./test/t.ibd", 2),
        ("remote", REBUILD, "unlink", "./test/t.isl", 1),
    ],
)
def test_a_checkpoint_between_a_rename_and_its_commit(
    new_server, tmp_path, kind, statement, call, file, occurrence
):
    server = new_server()
    sql = server.start()
    create_table(sql, kind, tmp_path)
    files = innodb_files(server, tmp_path)
    sql("SET GLOBAL innodb_log_checkpoint_now = ON")
    with killed_at(server, statement, call, file.format(datadir=server.datadir), occurrence):
        sql("SET GLOBAL innodb_max_dirty_pages_pct_lwm = 0, innodb_max_dirty_pages_pct = 0")
        # A new file's first pages stay latched, so the checkpoint stops short of them.
        lsn = sql.status("Innodb_lsn_current")
        wait_for(lambda: sql.status("Innodb_lsn_last_checkpoint") >= lsn - 400)

    with server.running() as sql:
        assert sql("SELECT * FROM t") == ((1,), (2,))
    assert "Found the file of 'test/t'" in server.log.read_text()
    assert innodb_files(server, tmp_path) == files


def test_a_rename_that_is_rolled_back_keeps_its_link(new_server, tmp_path):
    server = new_server()
    create_table(server.start(), "remote", tmp_path)
    with killed_at(server, "RENAME TABLE t TO u", "unlink", "./test/t.isl"):
        pass
    with server.running():
        pass
    assert server.start()("SELECT * FROM t") == ((1,), (2,))
    assert innodb_files(server, tmp_path) == ["t.ibd", "t.isl"]


@pytest.mark.parametrize(
    "kind, statement, file",
    [
        ("plain", "RENAME TABLE t TO u", "./test/t.ibd"),
        ("plain", "RENAME TABLE t TO u, other TO t, u TO other", "./test/t.ibd"),
        ("plain", "RENAME TABLE other TO u, t TO other, u TO t", "./test/t.ibd"),
        ("plain", "TRUNCATE t", "./test/t.ibd"),
        ("plain", REBUILD, "./test/t.ibd"),
        ("remote", "RENAME TABLE t TO u", "{folder}/test/t.ibd"),
        ("partitioned", "RENAME TABLE t TO u", "./test/t#P#p1.ibd"),
    ],
)
def test_a_logged_rename_of_an_unwritten_file_and_two_crashes(
    new_server, tmp_path, kind, statement, file
):
    server = new_server()
    sql = server.start()
    sql("CREATE TABLE other (id INT PRIMARY KEY) STATS_PERSISTENT=0 SELECT 3 AS id")
    create_table(sql, kind, tmp_path)
    files = innodb_files(server, tmp_path)
    file = file.format(folder=tmp_path)
    before_the_rename = sql.status("Innodb_lsn_current")
    with killed_at(server, statement, "rename", file):
        assert not any((server.datadir / file).read_bytes())

    # The file gets its first page, and no checkpoint passes the rename's record.
    sql = server.start()
    sql("INSERT INTO t VALUES (4)")
    sql("FLUSH TABLES t FOR EXPORT")
    sql("UNLOCK TABLES")
    assert sql.status("Innodb_lsn_last_checkpoint") < before_the_rename
    server.kill()

    with server.running():
        pass
    assert innodb_files(server, tmp_path) == files
    sql = server.start()
    assert sql("SELECT id FROM t ORDER BY id") == ((1,), (2,), (4,))
    assert sql("SELECT id FROM other") == ((3,),)


@pytest.mark.parametrize("is_written", [False, True])
@pytest.mark.parametrize("would_fail_again", [False, True])
def test_a_rename_that_failed_is_not_replayed(new_server, is_written, would_fail_again):
    server = new_server()
    sql = server.start()
    create_table(sql, "plain", None)
    if is_written:
        sql("FLUSH TABLES t FOR EXPORT")
        sql("UNLOCK TABLES")
    full_disk = traced(server, "-P", "./test/t.ibd", "-e", "inject=rename:error=ENOSPC")
    # On the disk, each of these characters takes five.
    name = "-" * 52 if would_fail_again else "u"
    with nullcontext() if would_fail_again else full_disk, pytest.raises(pymysql.MySQLError):
        sql(f"RENAME TABLE t TO `{name}`")
    sql("INSERT INTO t VALUES (3)")
    server.kill()

    with server.running():
        pass
    assert server.start()("SELECT id FROM t ORDER BY id") == ((1,), (2,), (3,))


@pytest.mark.parametrize(
    "afterwards", ["CREATE TABLE other.u (id INT) ENGINE=InnoDB", "DROP DATABASE other"]
)
def test_a_rename_that_was_undone_is_not_replayed(new_server, afterwards):
    server = new_server()
    sql = server.start()
    create_table(sql, "plain", None)
    sql("FLUSH TABLES t FOR EXPORT")
    sql("UNLOCK TABLES")
    sql("CREATE DATABASE other")
    sql("RENAME TABLE t TO other.u")
    sql("RENAME TABLE other.u TO t")
    sql(afterwards)
    server.kill()
    assert server.start()("SELECT id FROM t ORDER BY id") == ((1,), (2,))
