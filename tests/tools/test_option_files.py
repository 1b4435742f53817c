# SPDX-License-Identifier: GPL-2.0-only
"""Our option file beside a site's own settings, and in the hands of Debian's programs."""

import os
import shutil

import pytest
from installed import InstalledServer, succeed

from lib import debian_packages
from lib.command import Stop
from lib.tree import Tree

RELAXED = "sync_binlog=0\ninnodb_flush_log_at_trx_commit=2\ninnodb_flush_method=fsync\n"
STRICT = "sync_binlog=1\ninnodb_flush_method=O_DSYNC\n"
# They differ from one start to the next.
VOLATILE = ("socket", "tmpdir", "slave_load_tmpdir", "gtid_", "server_uid")


@pytest.fixture
def server(build_dir, prefix, template_server, tmp_path, cleanup):
    server = InstalledServer(build_dir, prefix, tmp_path / "data")
    cleanup.callback(server.kill)
    server.copy_from(template_server)
    return server


@pytest.fixture(scope="module")
def debians(build_dir, tmp_path_factory):
    """Debian's server and backup tool, unpacked and not installed."""
    folder = tmp_path_factory.mktemp("debians")
    names = ["mariadb-backup", "mariadb-client-core", "mariadb-server-core"]
    try:
        files = debian_packages.download(names, Tree(build_dir).release(), folder)
    except (Stop, FileNotFoundError) as error:
        pytest.skip(f"NOT TESTED: this needs Debian's packages, but {error}")
    for file in files:
        succeed("dpkg-deb", "--extract", file, folder)
    yield folder / "usr"
    shutil.rmtree(folder)


@pytest.mark.parametrize("site", ["", RELAXED, STRICT], ids=["defaults", "relaxed", "strict"])
def test_it_changes_no_durability_setting(server, prefix, site):
    def variables(last_line):
        # /etc/my.cnf, for one, is read before our file.
        server.file.write_text(f"[mysqld]\nlog_bin=log\n{site}{last_line}\n")
        with server.running() as sql:
            return {x for x in sql("SHOW GLOBAL VARIABLES") if not x[0].startswith(VOLATILE)}

    changed = variables(f"!include {prefix}/support-files/outrider.cnf") - variables("")
    assert dict(changed) == {
        "binlog_in_redo": "ON",
        "log_slow_statistics_time": "ON",
        "log_slow_verbosity": "engine",
    }


def test_durable_commits_are_carried_into_a_log_with_no_zeros(server):
    with server.running(["--log-bin=log", "--sync-binlog=1"]) as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY)")
        for key in range(100):
            sql("INSERT INTO t VALUES (%s)", key)
        name, position, *_ = sql("SHOW MASTER STATUS")[0]
        assert (server.datadir / name).stat().st_size == position
        assert sql.status("Binlog_in_redo_groups_carried") > 0


def test_debians_backup_tool_exports_tables(server, debians, tmp_path):
    tool = [debians / "bin" / "mariadb-backup", f"--defaults-file={server.file}"]
    tool.append(f"--target-dir={tmp_path / 'copy'}")
    with server.file.open("a") as file:
        file.write(f"basedir={debians}\nlc_messages_dir={debians}/share/mysql\ntmpdir={tmp_path}\n")
    with server.running(["--log-bin=log", "--sync-binlog=1"]) as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY)")
        sql("INSERT INTO t VALUES (1)")
        succeed(*tool, "--backup", f"--socket={server.socket}", "--user=root")
    succeed(*tool, "--prepare", "--export")
    assert (tmp_path / "copy" / "test" / "t.cfg").exists()


def test_debians_server_and_installer_take_all_our_files(prefix, debians, tmp_path):
    file = tmp_path / "my.cnf"
    shipped = "".join(x.read_text() for x in (prefix / "support-files").glob("outrider*.cnf"))
    (tmp_path / "sequential").mkdir()
    file.write_text(f"{shipped.replace('/srv', str(tmp_path))}\ninnodb_log_file_size=16M\n")
    options = [f"--defaults-file={file}", f"--basedir={debians}", f"--tmpdir={tmp_path}"]
    options += ["--user=root"] if os.geteuid() == 0 else []
    succeed(debians / "bin" / "mariadb-install-db", *options, "--skip-name-resolve")
    succeed(debians / "sbin" / "mariadbd", *options, "--bootstrap", input="CREATE DATABASE d;\n")
    assert (tmp_path / "tables" / "d").is_dir()
