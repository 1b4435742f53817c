# SPDX-License-Identifier: GPL-2.0-only
"""Following a live 5.7 primary by file and position."""

import random

import pytest
from binlogs import wait_for
from random_json import document
from switching import contents, login, refused_objects

from rig.replication import status

PRIMARY = ["--log-bin=bin", "--server-id=1"]
GTIDS = ["--gtid-mode=ON", "--enforce-gtid-consistency"]


def start_primary(site, *options):
    site.mysql.listen_on_loopback()
    sql = site.start_mysql(*PRIMARY, *options)
    sql("GRANT REPLICATION SLAVE ON *.* TO replica@'127.0.0.1' IDENTIFIED BY 'pw'")
    return sql


def attach(replica, site, primary):
    replica(
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s, MASTER_USER = 'replica',"
        " MASTER_PASSWORD = 'pw', MASTER_LOG_FILE = %s, MASTER_LOG_POS = %s",
        site.mysql.port,
        *primary("SHOW MASTER STATUS")[0][:2],
    )
    replica("START SLAVE")


def catch_up(replica, primary):
    position = primary("SHOW MASTER STATUS")[0][:2]
    assert replica.value("SELECT MASTER_POS_WAIT(%s, %s, 60)", *position) not in (None, -1), status(
        replica
    )


@pytest.mark.parametrize("options", [[], GTIDS, ["--binlog-row-image=MINIMAL"]], ids=str)
def test_json_rows_and_57s_statements(site, new_server, options, seed):
    dice = random.Random(seed)
    primary = start_primary(site, *options)
    server = new_server()
    server.listen_on_loopback()
    sql = server.start(["--mysql-compat=5.7", "--server-id=2", "--super-read-only", "--log-bin"])
    attach(sql, site, primary)

    primary("ALTER DATABASE test CHARACTER SET utf8mb4")
    primary("CREATE TABLE keyed (id INT KEY, a JSON, after VARCHAR(9), b JSON)")
    primary("CREATE TABLE heap (id INT, a JSON, after VARCHAR(9), b JSON)")
    for table in "keyed", "heap":
        for row in range(40):
            primary(f"INSERT {table} VALUES ({row}, {document(dice)}, 'x', {document(dice)})")
        primary(f"UPDATE {table} SET a = {document(dice)}, b = NULL WHERE id % 3 = 0")
        primary(f"DELETE FROM {table} WHERE id % 5 = 0")
    primary(
        "CREATE TABLE made (j JSON, s INT AS (j->'$.n') STORED NOT NULL,"
        " v CHAR(9) AS (j->>'$.s'), KEY (v)) COMPRESSION='zlib'"
    )
    primary("""INSERT made (j) VALUES ('{"n": 1, "s": "a"}'), ('{"n": 2, "s": "b"}')""")
    primary("UPDATE made SET j = JSON_SET(j, '$.s', 'c') WHERE s = 2")
    primary("CREATE USER sha IDENTIFIED WITH sha256_password BY 'pw'")
    primary("SET binlog_format = STATEMENT")
    primary("DELETE FROM made WHERE j->>'$.s' = 'a'")

    catch_up(sql, primary)
    assert contents(sql, "test") == contents(primary, "test")
    assert sql.status("Mysql_compat_json_values_converted") > 160
    assert login(server, "sha", "pw") == "sha@%"


def test_a_table_with_the_name_of_a_view(site, new_server):
    primary = start_primary(site)
    sql = new_server().start(["--mysql-compat=5.7", "--server-id=2"])
    attach(sql, site, primary)
    primary("CREATE VIEW v AS SELECT 1")
    primary("CREATE TABLE IF NOT EXISTS v (a INT)")
    primary("CREATE TABLE t (a INT)")
    primary("CREATE TABLE IF NOT EXISTS v LIKE t")
    catch_up(sql, primary)
    assert contents(sql, "test") == contents(primary, "test")

    sql("CREATE VIEW w AS SELECT 1")
    primary("CREATE TABLE w (a INT)")
    wait_for(lambda: status(sql)["Slave_SQL_Running"] == "No")
    assert "CREATE TABLE w" in status(sql)["Last_SQL_Error"]


@pytest.mark.parametrize(
    "mode, column, reason",
    [("OFF", "JSON", "unknown field type"), ("AUTO", "TINYTEXT", "from type 'json'")],
)
def test_what_stops_a_replica_is_shown(site, new_server, mode, column, reason):
    primary = start_primary(site)
    sql = new_server().start([f"--mysql-compat={mode}", "--server-id=2"])
    primary("CREATE TABLE t (j JSON)")
    sql(f"CREATE TABLE t (j {column})")
    # Outside the 5.7 mode, later series ask for TLS.
    sql("CHANGE MASTER TO MASTER_SSL = 0")
    attach(sql, site, primary)
    primary("INSERT INTO t VALUES ('1')")
    wait_for(lambda: status(sql)["Slave_SQL_Running"] == "No")
    assert reason in status(sql)["Last_SQL_Error"]


def test_a_replica_goes_on_after_its_server_is_swapped(new_site):
    source, site = new_site("source"), new_site()
    (site.datadir / "auto.cnf").unlink()
    primary = start_primary(source)
    replica = ["--server-id=2", "--relay-log=relay"]
    parallel = [*replica, "--slave-parallel-workers=2"]
    with site.on_mysql(*parallel) as sql:
        attach(sql, source, primary)
        primary("CREATE TABLE t (id INT KEY, j JSON)")
        primary("INSERT INTO t VALUES (1, JSON_ARRAY(9.99))")
        catch_up(sql, primary)
    report = site.refusal(*replica)
    assert refused_objects(report) == {"Replication"}
    site.follow(report, *parallel)

    # The old relay log has an event that is not applied yet.
    with site.on_mysql(*replica) as sql:
        sql("STOP SLAVE SQL_THREAD")
        primary("INSERT INTO t VALUES (2, '2')")
        end = primary("SHOW MASTER STATUS")[0][1]
        wait_for(lambda: status(sql)["Read_Master_Log_Pos"] == end)
    primary("UPDATE t SET j = JSON_ARRAY(j, 1.50)")
    sql = site.take_over(*replica, "--skip-slave-start")
    assert status(sql)["Using_Gtid"] == "No"
    sql("START SLAVE")
    catch_up(sql, primary)
    assert contents(sql, "test") == contents(primary, "test")


def test_auto_positioning_is_refused(site):
    options = [*PRIMARY, *GTIDS, "--log-slave-updates", "--skip-slave-start"]
    change = "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = 1, MASTER_AUTO_POSITION = 1"
    site.prepare(change, options=options)
    report = site.refusal()
    assert "MASTER_AUTO_POSITION = 0" in report
    site.follow(report, *options)
    assert site.check().returncode == 0
