# SPDX-License-Identifier: GPL-2.0-only
"""The whole switch, on a small shop that uses a little of everything."""

import pymysql
import pytest
from binlogs import run
from switching import CASES, contents, error_of, fingerprint, login, refused_objects

LOGGING = ["--log-bin=bin", "--server-id=1"]
CANNOT_BE_CARRIED = {
    f"Table `shop`.`{name}`" for name in ("ts_general", "ts_general2", "ft_ngram", "cs_gb")
}


@pytest.fixture
def shop(site):
    with site.on_mysql(*LOGGING):
        site.feed_mysql((CASES / "shop.sql").read_text())
    return site


def make_ready(shop):
    shop.follow(shop.check().stdout)
    with shop.on_mysql() as sql:
        return contents(sql, "shop")


def test_the_refusal_lists_every_obstacle_and_changes_nothing(shop):
    report = shop.refusal(*LOGGING, "--log-error=in-the-directory", "--gtid-mode=ON")
    assert refused_objects(report) == {*CANNOT_BE_CARRIED, "Configuration"}

    before = fingerprint(shop.datadir)
    alone = shop.check()
    assert (alone.returncode, refused_objects(alone.stdout)) == (1, CANNOT_BE_CARRIED)
    assert fingerprint(shop.datadir) == before

    with shop.on_mysql() as sql:
        beside_mysql = shop.check()
        assert refused_objects(beside_mysql.stdout) == CANNOT_BE_CARRIED
        assert "not checked yet" in beside_mysql.stdout
        assert sql.value("SELECT COUNT(*) FROM shop.orders") == 3


def test_after_the_listed_statements_everything_carries_over(shop):
    expected = make_ready(shop)
    assert shop.check().returncode == 0
    shop.ours.listen_on_loopback()
    sql = shop.take_over(*LOGGING)
    assert "[ERROR]" not in shop.ours.log.read_text()
    assert contents(sql, "shop") == expected

    sql("USE shop")
    sql("INSERT INTO trg_json (id) VALUES (2)")
    assert sql.value("SELECT v FROM trg_json WHERE id = 2") == "10"
    assert sql("CALL p_arrow()") == (("10",),)
    assert sql("CALL p_words()")[0] == (1, 1)
    assert sql.value("SELECT f_json('{}')") == '{"k": 1}'
    assert sql.value("SELECT id FROM g_vindex FORCE INDEX (v) WHERE v = 40") == 2
    assert sql.value("SELECT id FROM j_gen FORCE INDEX (name) WHERE name = 'bo'") == 2
    assert "STORED NOT NULL" in sql("SHOW CREATE TABLE g_stored")[0][1]
    assert error_of(sql, "INSERT INTO g_stored (id, a) VALUES (3, NULL)") == 1048
    assert error_of(sql, "INSERT INTO g_pk (a) VALUES (1)") == 1062
    assert error_of(sql, "INSERT INTO j_plain VALUES (8, '{')") == 3140
    assert "ALGORITHM=MERGE" in sql("SHOW CREATE VIEW v_merge")[0][1]
    assert not (shop.datadir / "shop" / "ts_system.ibd").exists()
    assert sql("SELECT * FROM sys.my_own") == ((1,),)
    assert sql.value("SELECT sys.sys_get_config('statement_truncate_len', 0)") == "128"

    for user in "app", "sha":
        assert login(shop.ours, user, f"{user}-pw") == f"{user}@%"
    for user, password in ("sha", "wrong"), ("locked", "locked-pw"), ("tls", "tls-pw"):
        with pytest.raises(pymysql.OperationalError):
            login(shop.ours, user, password)

    checked = run(*shop.ours.client("mariadb-check"), "--all-databases")
    assert checked.returncode == 0 and "rror" not in checked.stdout, checked.stdout
    upgrade = run(*shop.ours.client("mariadb-upgrade"), "--check-if-upgrade-is-needed")
    assert upgrade.returncode == 1, upgrade.stdout
    shop.ours.stop()

    sql = shop.take_over()
    assert sql("SELECT @@mysql_compat, @@sync_binlog, @@binlog_format") == (("5.7", 1, "ROW"),)
    assert "Upgrade" not in shop.ours.log.read_text()


@pytest.mark.usefixtures("stock_build")
def test_stock_opens_every_table_afterwards(shop, new_stock):
    expected = make_ready(shop)
    shop.take_over()
    shop.ours.stop()
    stock = new_stock(shop.datadir)
    archive = stock.binaries / "storage" / "archive"
    with stock.running([f"--plugin-dir={archive}", "--plugin-load=ha_archive"]) as sql:
        sql("DROP VIEW shop.v_any, shop.v_castjson")
        del expected["v_any"], expected["v_castjson"]
        assert contents(sql, "shop") == expected


def test_dumps_by_mysqls_own_tool(shop, new_server):
    expected = make_ready(shop)
    dump = ["--routines", "--events", "--hex-blob", "--default-character-set=utf8mb4"]
    with shop.on_mysql(*LOGGING, "--gtid-mode=ON", "--enforce-gtid-consistency"):
        dumped = run(*shop.mysql.own_client("mysqldump"), *dump, "--databases", "shop").stdout
    assert "GTID_PURGED" in dumped and "COMPRESSION=" in dumped

    server = new_server(name="loaded")
    sql = server.start([*shop.options, "--mysql-compat=5.7"])
    loaded = run(*server.client("mariadb"), input=dumped)
    assert loaded.returncode == 0, loaded.stderr
    # A dump has JSON as text, in which 1.10 is a double. 5.7 loads it in the same way.
    expected["j_plain"] = [
        (row, doc and doc.replace('"dec": 1.10', '"dec": 1.1')) for row, doc in expected["j_plain"]
    ]
    assert contents(sql, "shop") == expected

    mysqldump = [shop.prefix / "bin" / "mysqldump", *server.client("")[1:]]
    again = run(*mysqldump, *dump, "--all-databases")
    assert again.returncode == 0, again.stderr
    assert "INSERT INTO `j_plain`" in again.stdout
