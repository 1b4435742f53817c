# SPDX-License-Identifier: GPL-2.0-only
"""Following a live 5.7 primary by file and position."""

import random

import pymysql
import pytest
from binlogs import run, wait_for
from following import PRIMARY, attach, catch_up, start_primary
from random_json import document
from switching import abilities, contents, login, refused_objects

from rig.replication import status

GTIDS = ["--gtid-mode=ON", "--enforce-gtid-consistency"]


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


@pytest.mark.parametrize("mode", ["5.7", "AUTO"])
def test_a_drop_of_views_that_partly_fails(site, new_server, mode):
    """It is logged with its error, which has another number in MariaDB."""
    primary = start_primary(site)
    sql = new_server().start([f"--mysql-compat={mode}", "--server-id=2", "--log-bin"])
    sql("CHANGE MASTER TO MASTER_SSL = 0")
    attach(sql, site, primary)
    primary("CREATE VIEW v AS SELECT 1")
    with pytest.raises(pymysql.MySQLError, match="1051"):
        primary("DROP VIEW v, missing")
    catch_up(sql, primary)
    assert sql("SHOW TABLES") == ()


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


@pytest.mark.parametrize("repository", ["FILE", "TABLE"])
def test_a_replica_goes_on_after_its_server_is_swapped(new_site, repository):
    source, site = new_site("source"), new_site()
    (site.datadir / "auto.cnf").unlink()
    primary = start_primary(source)
    parallel = ["--server-id=2", "--relay-log=relay", "--slave-parallel-workers=2"]
    parallel += [f"--{file}-info-repository={repository}" for file in ("master", "relay-log")]
    with site.on_mysql(*parallel) as sql:
        attach(sql, source, primary)
        primary("CREATE TABLE t (id INT KEY, j JSON)")
        primary("INSERT INTO t VALUES (1, JSON_ARRAY(9.99))")
        primary("CREATE DATABASE other")
        primary("CREATE TABLE other.t (id INT KEY)")
        catch_up(sql, primary)
        # One worker fails after the other has applied a later transaction.
        blocker = site.mysql.connect()
        blocker("BEGIN")
        blocker("INSERT INTO other.t VALUES (1)")
        primary("INSERT INTO other.t VALUES (1)")
        primary("INSERT INTO t VALUES (3, '3')")
        wait_for(lambda: sql("SELECT 1 FROM t WHERE id = 3"))
        blocker("COMMIT")
        wait_for(lambda: status(sql)["Slave_SQL_Running"] == "No")
        sql("DELETE FROM other.t")
    assert refused_objects(site.refusal(*parallel)) == {"Replication"}
    with site.on_mysql(*parallel, "--skip-slave-start") as sql:
        sql("START SLAVE UNTIL SQL_AFTER_MTS_GAPS")
        wait_for(lambda: sql("SELECT 1 FROM other.t"))

    # The old relay log has an event that is not applied yet.
    with site.on_mysql(*parallel) as sql:
        sql("STOP SLAVE SQL_THREAD")
        primary("INSERT INTO t VALUES (2, '2')")
        end = primary("SHOW MASTER STATUS")[0][1]
        wait_for(lambda: status(sql)["Read_Master_Log_Pos"] == end)
    primary("UPDATE t SET j = JSON_ARRAY(j, 1.50)")
    sql = site.take_over(*parallel, "--skip-slave-start")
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


STATEMENTS = [
    "CREATE TABLE parent (id INT KEY)",
    "CREATE TABLE child (id INT REFERENCES parent (id) ON DELETE CASCADE, CHECK (id > 5))",
    "INSERT INTO parent VALUES (1), (2)",
    "INSERT INTO child VALUES (1), (2)",
    "DELETE FROM parent WHERE id = 1",
    "CREATE TABLE versions (a INT /*!50705 DEFAULT 7 */, b INT /*!80000 DEFAULT 8 */)",
    "INSERT INTO versions VALUES ()",
    "SET explicit_defaults_for_timestamp = 1",
    "CREATE TABLE explicit (a INT, b TIMESTAMP)",
    "SET explicit_defaults_for_timestamp = 0",
    "CREATE TABLE implicit (a INT, b TIMESTAMP(6))",
    "INSERT INTO explicit (a) VALUES (1)",
    "INSERT INTO implicit (a) VALUES (1)",
    "CREATE TABLE times (a DATETIME(6), b DATETIME)",
    "INSERT INTO times VALUES (NOW(6), '2020-12-31 23:59:59.7')",
    "XA START 'x'",
    "INSERT INTO parent VALUES (3)",
    "XA END 'x'",
    "XA COMMIT 'x' ONE PHASE",
    "CREATE TABLE pair (a INT, b INT, c INT, PRIMARY KEY (a, b), UNIQUE (b, c))",
    "INSERT INTO pair VALUES (1, 2, 3)",
    "ALTER TABLE pair DROP b",
    f"CREATE TABLE wide ({', '.join(f'c{i} VARCHAR(50)' for i in range(60))}) CHARSET utf8",
    "INSERT INTO wide (c1) VALUES ('a')",
]


@pytest.mark.parametrize("binlog_format", ["STATEMENT", "ROW"])
def test_statements_mean_what_they_meant(site, new_server, binlog_format):
    primary = start_primary(site, f"--binlog-format={binlog_format}")
    sql = new_server().start(["--mysql-compat=5.7", "--server-id=2"])
    attach(sql, site, primary)
    for statement in STATEMENTS:
        primary(statement)
    catch_up(sql, primary)
    assert contents(sql, "test") == contents(primary, "test")


def test_xa_passes_a_filter(site, new_server):
    primary = start_primary(site)
    sql = new_server().start(["--server-id=2", "--replicate-ignore-db=ignored"])
    sql("CHANGE MASTER TO MASTER_SSL = 0")
    attach(sql, site, primary)
    for statement in "CREATE TABLE t (a INT)", "CREATE DATABASE ignored", "USE ignored":
        primary(statement)
    for ending in ["XA COMMIT 'x' ONE PHASE"], ["XA PREPARE 'x'", "XA COMMIT 'x'"]:
        for statement in "XA START 'x'", "INSERT INTO test.t VALUES (1)", "XA END 'x'", *ending:
            primary(statement)
    catch_up(sql, primary)
    assert sql("SELECT a FROM t") == ((1,), (1,))


def test_our_mariadb_binlog_replays_57s_log(site, new_server):
    primary = start_primary(site, "--binlog-format=STATEMENT", "--explicit-defaults-for-timestamp")
    primary("CREATE TABLE t (a TIMESTAMP(6) NULL)")
    primary("INSERT INTO t VALUES (NOW(6))")
    server = new_server()
    sql = server.start(["--mysql-compat=5.7"])
    text = run(server.client("mariadb-binlog")[0], "--no-defaults", site.datadir / "bin.000001")
    replayed = run(*server.client("mariadb"), input=text.stdout)
    assert replayed.returncode == 0, replayed.stderr
    assert contents(sql, "test") == contents(primary, "test")


GRANT_ROWS = [
    "INSERT INTO mysql.user (Host, User, ssl_cipher, x509_issuer, x509_subject)"
    " VALUES ('localhost', 'made', '', '', ''), ('LOCALHOST', 'gone', '', '', '')",
    "UPDATE mysql.user SET authentication_string = PASSWORD('pw'), Repl_client_priv = 'Y'"
    " WHERE User IN ('made', 'gone', 'old', 'void', 'locked')",
    "UPDATE mysql.user SET User = 'renamed', Super_priv = 'N' WHERE User = 'old'",
    "UPDATE mysql.user SET plugin = '' WHERE User = 'void'",
    "UPDATE mysql.user SET account_locked = 'Y' WHERE User = 'locked'",
    "DELETE FROM mysql.user WHERE User = 'gone'",
    "INSERT INTO mysql.db (Host, Db, User, Select_priv) VALUES ('localhost', 'test', 'made', 'Y')",
    "UPDATE mysql.db SET Select_priv = 'N', Delete_priv = 'Y' WHERE User = 'old'",
    "UPDATE mysql.db SET User = 'renamed' WHERE User = 'old'",
    "DELETE FROM mysql.tables_priv WHERE User = 'old'",
    "FLUSH PRIVILEGES",
]


@pytest.mark.parametrize("image", ["FULL", "NOBLOB", "MINIMAL"])
def test_rows_of_the_grant_tables(site, new_server, image):
    primary = start_primary(site, f"--binlog-row-image={image}")
    server = new_server()
    sql = server.start(["--mysql-compat=5.7", "--server-id=2", "--log-bin", "--log-slave-updates"])
    sql("DELETE FROM mysql.global_priv WHERE User = ''")
    sql("DELETE FROM mysql.db")
    attach(sql, site, primary)
    primary("CREATE TABLE probe (a INT)")
    primary("CREATE USER old@localhost, void@localhost, locked@localhost")
    primary("GRANT SUPER ON *.* TO old@localhost")
    primary("GRANT SELECT ON test.* TO old@localhost")
    primary("GRANT UPDATE ON test.probe TO old@localhost")
    for statement in GRANT_ROWS:
        primary(statement)
    catch_up(sql, primary)
    assert abilities(server, "made", "pw")
    for user in "made", "gone", "old", "renamed", "void", "locked":
        for password in "pw", "":
            assert abilities(server, user, password) == abilities(site.mysql, user, password), user
