# SPDX-License-Identifier: GPL-2.0-only
"""A data directory on which MySQL 5.7 and we take turns."""

import hashlib
import json
import os
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pymysql
import pytest
from binlogs import run

from rig.peers import MysqlServer
from rig.server import Server

CASES = Path(__file__).parent / "cases"
AS_ROOT = ["--user=root"] if os.geteuid() == 0 else []


class Site:
    def __init__(self, build_dir, variant, prefix, datadir, logs):
        self.datadir = datadir
        self.prefix = prefix
        self.mysql = MysqlServer(build_dir, prefix, datadir, logs / f"{datadir.name}-mysql.log")
        self.ours = Server(build_dir, variant, datadir, logs / f"{datadir.name}-ours.log")
        plugins = logs / f"{datadir.name}-plugins"
        plugins.mkdir()
        for engine in "archive", "blackhole", "federatedx":
            library = f"ha_{engine}.so"
            (plugins / library).symlink_to(self.ours.binaries / "storage" / engine / library)
        self.options = [f"--plugin-dir={plugins}", "--innodb-log-file-size=8M"]

    @staticmethod
    def mysql_options(prefix):
        return [
            f"--lc-messages-dir={prefix / 'share' / 'mysql'}",
            f"--plugin-dir={prefix / 'lib' / 'plugin'}",
            "--innodb-log-file-size=8M",
        ]

    def start_mysql(self, *options):
        return self.mysql.start([*self.mysql_options(self.prefix), *options])

    @contextmanager
    def on_mysql(self, *options):
        yield self.start_mysql(*options)
        self.mysql.stop()

    def prepare(self, *statements, options=()):
        with self.on_mysql(*options) as sql:
            for statement in statements:
                sql(statement)

    def feed_mysql(self, script):
        result = run(
            *self.mysql.own_client("mysql"), "--default-character-set=utf8mb4", input=script
        )
        assert result.returncode == 0, result.stderr

    def take_over(self, *options):
        return self.ours.start([*self.options, *options])

    def check(self, *options):
        command = [*self.ours.program(), *AS_ROOT, f"--datadir={self.datadir}", *self.options]
        return run(*command, *options, "--mysql-compat-check", stdin=subprocess.DEVNULL)

    def refusal(self, *options):
        """Requires that a start fails and changes nothing. Returns what it printed."""
        before = fingerprint(self.datadir)
        self.ours.launch([*self.options, *options])
        assert self.ours.wait_for_exit(120) == 1
        assert fingerprint(self.datadir) == before
        return self.ours.log.read_text()

    def follow(self, report, *options):
        """Runs the statements that a report asks for."""
        with self.on_mysql(*options) as sql:
            for remedy in re.findall(r"On MySQL, first run: (.*;)", report):
                for statement in remedy.split(";")[:-1]:
                    sql(statement.replace("<password>", "new"))


def options_in(name):
    return [f"--{line}" for line in (CASES / name).read_text().split()[1:]]


def fingerprint(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and hashlib.md5(path.read_bytes()).digest())
        for path in [folder, *folder.rglob("*")]
    }


def refused_objects(report):
    return set(re.findall(r"^\[ERROR\] (.*?): ", report, re.MULTILINE))


def same_value(value):
    """5.7 leaves some control characters raw in JSON, which we escape."""
    if isinstance(value, str) and re.search("[\n\x1f]", value):
        return value.replace("\n", "\\n").replace("\x1f", "\\u001f")
    return value


def rows_of(sql, query):
    return sorted((tuple(map(same_value, row)) for row in sql(query)), key=repr)


def contents(sql, database):
    tables = sql(f"SHOW TABLES FROM `{database}`")
    return {name: rows_of(sql, f"SELECT * FROM `{database}`.`{name}`") for (name,) in tables}


def is_10(sql):
    """Whether the series is 10.11, whichever version the server shows."""
    return sql("SHOW STATUS LIKE 'Outrider_upstream_release'")[0][1].startswith("10.")


def error_of(sql, statement):
    with pytest.raises(pymysql.MySQLError) as caught:
        sql(statement)
    return caught.value.args[0]


def outcome(sql, statement):
    """The rows as text, or that there was an error. answers.py also tells errors apart."""
    try:
        return json.dumps(sql(statement), default=str)
    except pymysql.MySQLError:
        return "error"


def login(server, user, password, **options):
    """Over TCP, where a password is not sent in clear."""
    connection = pymysql.connect(
        host="127.0.0.1", port=server.port, user=user, password=password, **options
    )
    with connection, connection.cursor() as cursor:
        cursor.execute("SELECT CURRENT_USER()")
        return cursor.fetchone()[0]


PROBES = [
    "SHOW SLAVE STATUS",
    "SHOW SLAVE HOSTS",
    "SHOW MASTER STATUS",
    "SHOW BINARY LOGS",
    "SHOW BINLOG EVENTS LIMIT 1",
    "SHOW RELAYLOG EVENTS LIMIT 1",
    "SHOW ENGINE INNODB STATUS",
    "SET GLOBAL max_connections = @@max_connections",
    "SET GLOBAL sync_binlog = @@sync_binlog",
    "SET GLOBAL read_only = @@read_only",
    "SET sql_log_bin = 0",
    "PURGE BINARY LOGS BEFORE '2000-01-01'",
    "FLUSH LOCAL USER_RESOURCES",
    "SELECT * FROM test.probe",
    "UPDATE test.probe SET a = 1 WHERE FALSE",
    "DELETE FROM test.probe WHERE FALSE",
    "SELECT COUNT(*) FROM mysql.db",
    "CREATE TEMPORARY TABLE test.scratch (a INT)",
    "LOCK TABLES test.probe READ",
]
DENIALS = {1044, 1045, 1142, 1143, 1227, 1290, 1820}


def abilities(server, user, password):
    """The probes that an account may run, or None if it cannot log in."""
    try:
        connection = pymysql.connect(
            unix_socket=str(server.socket), user=user, password=password, autocommit=True
        )
    except pymysql.MySQLError:
        return None
    allowed = set(PROBES)
    with connection, connection.cursor() as cursor:
        for probe in PROBES:
            try:
                cursor.execute(probe)
            except pymysql.MySQLError as error:
                if error.args[0] in DENIALS:
                    allowed.remove(probe)
    return allowed
