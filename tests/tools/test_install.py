# SPDX-License-Identifier: GPL-2.0-only
"""The installed tree, moved elsewhere, as scripts/run starts it."""

import getpass
import os
import signal
import subprocess
from contextlib import contextmanager

import pymysql
import pytest
from installed import free_port

from lib.command import REPOSITORY


def start(prefix, home, port, *options):
    return subprocess.Popen(
        [REPOSITORY / "scripts/run", "--no-build", "--dir", home, "--port", str(port), *options],
        env={**os.environ, "OUTRIDER_BUILD_DIR": str(prefix.parent)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@contextmanager
def running(prefix, home, port):
    """Gives a function that runs SQL through the very command that scripts/run prints."""
    with start(prefix, home, port) as script:
        try:
            client = next(line.strip() for line in script.stdout if "bin/mysql " in line)

            def query(statement):
                command = ["bash", "-c", f"{client} --skip-column-names"]
                return subprocess.check_output(command, input=statement, text=True).strip()

            yield query
        finally:
            script.send_signal(signal.SIGTERM)
            script.communicate(timeout=120)
    assert script.returncode == 0


def test_the_usual_programs_are_there(prefix):
    names = "mysqld mariadbd mysqld_safe mysql mysqldump mysqladmin mysqlbinlog mysqlcheck"
    names += " mariabackup mysql_install_db mysql_upgrade"
    assert [n for n in names.split() if not os.access(prefix / "bin" / n, os.X_OK)] == []
    links = [path for path in prefix.rglob("*") if path.is_symlink()]
    assert [link for link in links if not link.resolve().is_relative_to(prefix)] == []


def test_run_starts_a_private_server_and_keeps_its_data(prefix, tmp_path):
    home, port = tmp_path / "my home", free_port()
    with running(prefix, home, port) as query:
        assert "outrider" in query("SELECT @@version")
        assert query("SELECT @@basedir").rstrip("/") == str(prefix)
        assert query("SELECT @@bind_address, @@log_slow_statistics_time") == "127.0.0.1\t1"
        query("INSTALL SONAME 'ha_archive'; CREATE DATABASE d; CREATE TABLE d.t SELECT 7")

        assert home.stat().st_mode & 0o077 == 0
        for user in ("root", getpass.getuser(), "anyone", "mariadb.sys"):
            with pytest.raises(pymysql.MySQLError, match="denied|not allowed|locked"):
                pymysql.connect(host="127.0.0.1", port=port, user=user)

        second = start(prefix, home, port)
        assert "already running" in second.communicate()[0] and second.returncode == 1

    with running(prefix, home, port) as query:
        assert query("SELECT * FROM d.t") == "7"

    refused = start(prefix, home, port, "--", "--no-such-option")
    assert "no-such-option" in refused.communicate()[0] and refused.returncode == 1
