# SPDX-License-Identifier: GPL-2.0-only
"""Nobody gains or loses access by the swap."""

from binlogs import run
from switching import abilities

GRANTS = {
    "client": "REPLICATION CLIENT",
    "follower": "REPLICATION SLAVE",
    "admin": "SUPER, SELECT, UPDATE",
    "everything": "ALL",
}
LOGGING = ["--log-bin=bin", "--server-id=1"]


def grant_all(sql, prefix):
    for user, privileges in GRANTS.items():
        sql(f"GRANT {privileges} ON *.* TO {prefix}{user}@localhost IDENTIFIED BY 'pw'")


def lifetime(sql, server):
    """What old and new accounts can do, on a read-only server, before and after a REVOKE."""
    grant_all(sql, "new_")
    sql("SET GLOBAL read_only = 1")
    users = [prefix + user for prefix in ("", "new_") for user in GRANTS]
    seen = {user: abilities(server, user, "pw") for user in users}
    for privilege in "SUPER", "REPLICATION SLAVE", "REPLICATION CLIENT":
        for user in users:
            sql(f"REVOKE {privilege} ON *.* FROM {user}@localhost")
            seen[f"{user} without {privilege}"] = abilities(server, user, "pw")
    return seen


def test_administrative_privileges_allow_what_they_did(new_site):
    oracle, site = new_site("oracle"), new_site()
    for each in oracle, site:
        with each.on_mysql() as sql:
            sql("CREATE TABLE probe (a INT)")
            grant_all(sql, "")
    expected = lifetime(oracle.start_mysql(*LOGGING), oracle.mysql)
    assert lifetime(site.take_over(*LOGGING), site.ours) == expected


def test_an_account_that_57_ignores_stays_out(site):
    site.prepare(
        "CREATE TABLE probe (a INT)",
        "CREATE USER void@localhost, old@localhost, broken@localhost, shadowed@localhost",
        "GRANT SELECT ON test.* TO shadowed@'%' IDENTIFIED BY 'pw'",
        "UPDATE mysql.user SET plugin = '' WHERE User IN ('void', 'shadowed') AND Host <> '%'",
        "UPDATE mysql.user SET plugin = 'mysql_old_password' WHERE User = 'old'",
        "UPDATE mysql.user SET authentication_string = 'short' WHERE User = 'broken'",
    )
    logins = [(user, word) for user in ("void", "old", "broken", "shadowed") for word in ("", "pw")]
    with site.on_mysql():
        expected = [abilities(site.mysql, *login) for login in logins]
    sql = site.take_over()
    assert [abilities(site.ours, *login) for login in logins] == expected
    assert sql.value("SELECT COUNT(*) FROM mysql.outrider_ignored_accounts") == 4
    assert "MySQL ignored the account 'void'@'localhost'" in site.ours.log.read_text()


def test_granting_super_gives_the_grantor_nothing(new_server):
    server = new_server()
    sql = server.start(["--mysql-compat=5.7"])
    sql("CREATE USER admin@localhost")
    sql("GRANT SUPER ON *.* TO admin@localhost WITH GRANT OPTION")
    grant = [*server.client("mariadb"), "--user=admin", "-e", "GRANT SUPER ON *.* TO CURRENT_USER"]
    assert run(*grant).returncode == 0
    sql("REVOKE READ_ONLY ADMIN ON *.* FROM admin@localhost")
    assert "Access denied" in run(*grant).stderr
