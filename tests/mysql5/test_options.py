# SPDX-License-Identifier: GPL-2.0-only
"""MySQL's option files start the server and mean what they meant, or are refused."""

import csv
import os
import re
import signal
import subprocess

import pymysql
import pytest
from binlogs import run, wait_for
from switching import AS_ROOT, CASES, error_of, options_in

from rig.server import Session

COMPAT = "--mysql-compat=5.7"
DEFAULTS = (
    "SELECT @@sync_binlog, @@binlog_format, @@secure_file_priv, @@explicit_defaults_for_timestamp,"
    " @@disconnect_on_expired_password, @@sql_mode, @@binlog_error_action"
)


def refused_options(server, options):
    server.launch([COMPAT, *options])
    assert server.wait_for_exit(60) == 1
    return set(re.findall(r"Configuration: option ([a-z0-9-]+)", server.log.read_text()))


def test_the_defaults_are_57s_only_where_asked(site, new_server):
    with site.on_mysql() as sql:
        expected = sql(DEFAULTS)
    sql = site.take_over()
    assert sql(DEFAULTS) == expected
    assert sql.value("SELECT @@rpl_semi_sync_master_wait_point") == "AFTER_SYNC"
    assert error_of(sql, "SELECT 1 INTO OUTFILE 'NULL'") == 1290
    assert sql.value("SELECT LOAD_FILE('/etc/passwd')") is None

    server = new_server()
    with server.running([COMPAT, "--sync-binlog=7"]) as sql:
        assert sql(DEFAULTS)[0] == (7, *expected[0][1:])
    with server.running() as sql:
        assert sql(DEFAULTS)[0][:3] == (0, "MIXED", None)
    server.launch(["--log-timestamps=SYSTEM"])
    assert server.wait_for_exit() != 0


def test_unnamed_logs_keep_their_names(site):
    options = ["--log-bin", "--server-id=1", "--pid-file=mysqld.pid", "--skip-slave-start"]
    query = "SELECT @@log_bin_basename, @@relay_log_basename"
    with site.on_mysql(*options) as sql:
        sql("CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = 1")
        logs = [name for name, _ in sql("SHOW BINARY LOGS")]
        expected = sql(query)
    sql = site.take_over(*options)
    assert [name for name, _ in sql("SHOW BINARY LOGS")][: len(logs)] == logs
    assert sql(query) == expected
    site.ours.stop()

    # Earlier releases went on under the pid file's name.
    site.take_over(*options, "--log-bin=mysqld-bin")
    site.ours.stop()
    assert site.take_over(*options)("SHOW MASTER STATUS")[0][0] == "mysqld-bin.000002"


def test_every_option_of_57_is_taken_at_its_default(site):
    command = [*site.mysql.program(), *AS_ROOT, *site.mysql_options(site.prefix)]
    listing = run(*command, f"--datadir={site.datadir}", "--verbose", "--help").stdout
    table = listing.partition("\n-----")[2].split("\n\n")[0].splitlines()[1:]
    defaults = dict((*line.split(None, 1), "")[:2] for line in table)
    assert len(defaults) > 480
    ours_to_set = re.compile(r"dir$|^(help|verbose|port|socket|bind-address|skip-networking)$")
    options = [
        f"--{name}={value}"
        for name, value in defaults.items()
        if value != "(No default value)" and not ours_to_set.search(name)
    ]
    sql = site.take_over(*options)
    assert sql("SELECT @@sync_binlog, @@innodb_log_file_size") == ((1, 16 << 20),)


def test_nothing_that_matters_is_ignored(new_server):
    unsafe = {
        "disabled-storage-engines": "MyISAM",
        "early-plugin-load": "keyring_file.so",
        "parser-max-mem-size": "99999999",
        "rpl-semi-sync-master-wait-for-slave-count": "2",
        "slave-type-conversions": "ALL_SIGNED",
    }
    with (CASES / "refused-options.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    implemented = re.compile(
        "binlog-error|block-enc|daemonize|enforce-gtid|initialize|max-exec|super-read|secure-file"
    )
    judged_with_the_data = {"ngram", "character-set-server"}
    names = {
        row["option"].partition("=")[0]
        for row in rows
        if row["class"] == "must-not-ignore" and not implemented.match(row["option"])
    } - judged_with_the_data
    options = [f"--loose-{name}={unsafe.get(name, 'ON')}" for name in names]
    assert refused_options(new_server(), options) == names


@pytest.mark.parametrize(
    "name, refused, query, expected",
    [
        (
            "typical-51.cnf",
            set(),
            "SELECT @@table_open_cache, @@character_set_server, @@slow_query_log_file",
            (64, "utf8", "slow.log"),
        ),
        ("typical-55.cnf", set(), "SELECT @@key_buffer_size, @@expire_logs_days", (16 << 20, 10)),
        (
            "typical-56.cnf",
            set(),
            "SELECT @@binlog_annotate_row_events, @@innodb_checksum_algorithm",
            (1, "crc32"),
        ),
        (
            "typical-57.cnf",
            set(),
            "SELECT @@read_only, @@super_read_only, @@max_execution_time,"
            " @@rpl_semi_sync_master_enabled",
            (1, 1, 30000, 1),
        ),
    ],
)
def test_a_typical_file(site, name, refused, query, expected):
    options = options_in(name)
    if refused:
        assert refused_options(site.ours, options) == refused
    kept = [word for word in options if word[2:].split("=")[0].replace("_", "-") not in refused]
    sql = site.take_over(*kept)
    assert sql(query) == (expected,)
    assert sql.status("Mysql_compat_options_translated") > 0
    assert "[ERROR]" not in site.ours.log.read_text()


@pytest.mark.parametrize("option", ["--skip-innodb", "--innodb=OFF"])
def test_innodb_cannot_be_turned_off(site, option):
    query = "SELECT support FROM information_schema.engines WHERE engine = 'InnoDB'"
    with site.on_mysql(option) as sql:
        expected = sql(query)
    assert site.take_over(option)(query) == expected


def test_the_last_setting_counts_and_warns_once(new_server):
    server = new_server()
    twice = ["--log-timestamps=UTC", "--log_timestamps", "UTC"]
    server.start([COMPAT, "--gtid-mode=ON", *twice, "--skip-gtid-mode"])
    assert server.log.read_text().count("Ignoring option log-timestamps") == 1


@pytest.mark.parametrize("action", ["--initialize", "--initialize-insecure"])
def test_initialize_and_daemonize(template_server, tmp_path, cleanup, action):
    data, socket = tmp_path / "data", tmp_path / "s"
    file = tmp_path / "my.cnf"
    file.write_text(
        f"[mysqld]\ndatadir={data}\nskip-networking\nsocket={socket}\npid-file=pid\n"
        "innodb_log_file_size=8M\n[mysqld-5.7]\ntable_cache=77\n"
    )
    (tmp_path / "init.sql").write_text("CREATE USER made;\nGRANT SELECT ON *.* TO made;\n")
    program, _, messages = template_server.program()
    command = [program, f"--defaults-file={file}", messages, *AS_ROOT]
    made = run(*command, action, f"--init-file={tmp_path / 'init.sql'}")
    assert made.returncode == 0, made.stderr
    again = run(*command, action)
    assert again.returncode == 1 and "needs an empty directory" in again.stderr
    assert run(*command, "--daemonize", "--no-such-option").returncode == 1

    subprocess.run([*command, "--daemonize"], check=True, capture_output=True, timeout=120)
    pid = int((data / "pid").read_text())
    cleanup.callback(wait_for, lambda: not (data / "pid").exists())
    cleanup.callback(os.kill, pid, signal.SIGTERM)
    if action == "--initialize":
        password = re.search(r"generated for root@localhost: (.*)", made.stderr)[1]
        with pytest.raises(pymysql.OperationalError, match="1862|1820"):
            pymysql.connect(unix_socket=str(socket), user="root", password=password)
        client = [template_server.client("mariadb")[0], "--no-defaults", f"--socket={socket}"]
        reset = ["--connect-expired-password", "-e", "ALTER USER CURRENT_USER IDENTIFIED BY ''"]
        assert run(*client, "--user=root", f"--password={password}", *reset).returncode == 0
    sql = Session(socket)
    assert sql("SELECT @@mysql_compat, @@table_open_cache") == (("5.7", 77),)
    accounts = sql("SELECT user, host FROM mysql.user ORDER BY BINARY user")
    assert accounts == (("made", "%"), ("mariadb.sys", "localhost"), ("root", "localhost"))
