# SPDX-License-Identifier: GPL-2.0-only
"""The parts of scripts/lockstep that need no server."""

import pytest
from lockstep.answer import Answer, Column, Result
from lockstep.comparison import Kind, compare
from lockstep.divergence import Divergence
from lockstep.exclusions import reason_to_leave_out
from lockstep.reader import Reader


@pytest.fixture
def read(tmp_path):
    def texts(source, name="a.test"):
        (tmp_path / name).write_text(source)
        return [each.text for each in Reader(tmp_path).statements(tmp_path / name)]

    return texts


@pytest.mark.parametrize(
    ("source", "statements"),
    [
        ("# it's;\n--echo don't;\n--error 1\nSELECT\n 1; DO 2; # 3;\n", ["SELECT\n 1", "DO 2"]),
        (r"""DO ';', 'a\';', "'", `;`;DO 2""", [r"""DO ';', 'a\';', "'", `;`""", "DO 2"]),
        ("DO /* it's; */ 1; DO 2;", ["DO /* it's; */ 1", "DO 2"]),
        ("delimiter |;\nDO 1; DO 2|\ndelimiter ;|\nDO 3;", ["DO 1; DO 2", "DO 3"]),
        ("--delimiter //\nDO 1; DO 2//", ["DO 1; DO 2"]),
        ("connect (a,b); echo x; remove_file y; disable_warnings; send DO 1; reap;", ["DO 1"]),
        ("perl;\nprint 1;\nEOF\n--write_file f END\nDO 1;\nEOF\nEND\nDO 2;", ["DO 2"]),
        ("let $n= 1;\n--let $m= $n+1\neval DO $m, '\\$';DO '$n';", ["DO 1+1, '$'", "DO '$n'"]),
        ("let $n= `SELECT 1`; eval DO $n; eval DO $UNSET; DO 2;", ["DO 2"]),
        ("let $a= 1; if ($a) { DO 1; if (!$a) { DO 2; } DO 3; } DO 4;", ["DO 1", "DO 3", "DO 4"]),
        ("let $a= x; if ($a != x) { DO 1; }\nif (`SELECT f(1)`)\n{\nDO 2;\n}\nDO 3;", ["DO 3"]),
        ("let $i= 9; while ($i) { DO 1; dec $i; }", ["DO 1"]),
    ],
)
def test_reading_a_test(read, source, statements):
    assert read(source) == statements


def test_reading_plain_sql(read):
    source = "-- let us see\n-- query plans\nDELIMITER //\nDO 1; DO 2//\nDELIMITER ;\nDO 3;"
    assert read(source, "a.sql") == ["DO 1; DO 2", "DO 3"]


def test_an_include_keeps_its_own_place(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include" / "body.inc").write_text("\n\neval DO $n;")
    (tmp_path / "include" / "have_it.inc").write_text("DO 0;")
    test = tmp_path / "a.test"
    test.write_text("--source include/have_it.inc\nlet $n=1;\nsource include/body.inc;\nDO 2;")
    found = [(each.text, each.file.name, each.line) for each in Reader(tmp_path).statements(test)]
    assert found == [("DO 1", "body.inc", 3), ("DO 2", "a.test", 4)]


@pytest.mark.parametrize(
    "statement",
    [
        "CHANGE MASTER TO MASTER_PORT = 1",
        "CHANGE /* hidden */ MASTER TO MASTER_PORT = 1",
        "CREATE SERVER s FOREIGN DATA WRAPPER mysql OPTIONS (PORT 1)",
        "CREATE TABLE t (a INT) ENGINE=FEDERATED",
        "CREATE TABLE t (a INT) DATA DIRECTORY 'x'",
        "PREPARE s FROM 'SELECT 1 INTO OUTFILE \"x\"'",
        "SELECT LOAD_FILE('x')",
        "LOAD DATA INFILE 'x' INTO TABLE t",
        "SET @a = 1, GLOBAL read_only = 1",
        "SET @@global.read_only = 1",
        "DELETE FROM `mysql`.`user`",
        "DROP DATABASE mysql",
        "SHUTDOWN",
        "COMMIT RELEASE",
        "SELECT SLEEP(9)",
        "INSERT t VALUES (UUID())",
        "SET timestamp = DEFAULT",
        "EXPLAIN SELECT 1",
        "SHOW STATUS",
    ],
)
def test_left_out(statement):
    assert reason_to_leave_out(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT NOW(), operand(1)",
        "SET sql_mode = @@global.sql_mode",
        "SHOW CREATE TABLE t",
        "SELECT column_type FROM information_schema.columns WHERE table_name = 't'",
    ],
)
def test_not_left_out(statement):
    assert reason_to_leave_out(statement) is None


def rows(*values, names="ab", family="text", type="VAR_STRING"):
    columns = tuple(Column(name, family, type) for name in names)
    return Answer((Result(columns, tuple(map(tuple, values))),))


@pytest.mark.parametrize(
    ("statement", "mysql", "ours", "kind"),
    [
        ("SELECT a, b FROM t", rows("1x", "2y"), rows("2y", "1x"), None),
        ("SELECT a, b FROM t ORDER BY a", rows("1x", "2y"), rows("2y", "1x"), Kind.ORDER),
        ("SELECT a, b FROM t ORDER BY t.a DESC", rows("1x", "1y"), rows("1y", "1x"), None),
        ("SELECT a, b FROM t ORDER BY 1, c", rows("1x", "1y"), rows("1y", "1x"), Kind.ORDER),
        ("SELECT * FROM (SELECT * FROM t ORDER BY a) d", rows("1x", "2y"), rows("2y", "1x"), None),
        ("SELECT a, ' order by a' FROM t", rows("1x", "2y"), rows("2y", "1x"), None),
        ("SELECT a, b FROM t LIMIT 1", rows("1x"), rows("2y"), None),
        ("SELECT a, b FROM t ORDER BY a LIMIT 1", rows("1x"), rows("2y"), Kind.VALUES),
        ("SELECT a, b FROM t", rows("1x", "1x", "2y"), rows("1x", "2y", "2y"), Kind.VALUES),
        ("SELECT a, b FROM t", rows("1x"), rows(), Kind.VALUES),
        ("SELECT a, b FROM t", rows(["1", None]), rows(["1", "NULL"]), Kind.VALUES),
        ("SELECT * FROM t", rows("1x"), rows("1", names="a"), Kind.VALUES),
        ("SELECT * FROM t", rows("1x", family="json", type="JSON"), rows("1x"), Kind.TYPE),
        ("SELECT * FROM t", rows("1x", type="BLOB"), rows("1x"), Kind.WIDTH),
        ("DELETE FROM t", Answer(affected=0), Answer(affected=3), Kind.VALUES),
        ("ALTER TABLE t FORCE", Answer(affected=0), Answer(affected=3), None),
        ("DO f()", Answer(error=1, message="a"), Answer(error=1, message="b"), None),
        ("DO f()", Answer(error=1), Answer(error=2), Kind.ERROR),
        ("DO f()", Answer(error=1), Answer(), Kind.ACCEPTED),
        ("DO f()", Answer(), Answer(error=2), Kind.REFUSED),
    ],
)
def test_comparison(statement, mysql, ours, kind):
    difference = compare(statement, mysql, ours)
    assert (difference and difference.kind) == kind


def test_the_cause_names_the_function_of_the_column_that_differs():
    names = ["abs(a)", "round(b)"]
    mysql, ours = rows(["1", "2.0"], names=names), rows(["1", "2"], names=names)
    difference = compare("SELECT abs(a), round(b) FROM t", mysql, ours)
    assert difference.cause == "ROUND(): the same number in other digits"


def after(*statements):
    """A statement that begins with ! has done different things on the two servers."""
    divergence = Divergence()
    for each in "CREATE TABLE t (a INT)", "CREATE TABLE u (a INT)", *statements:
        text = each.lstrip("!")
        alike = text == each and not divergence.affects(text)
        divergence.record(text, alike=alike, succeeded=True)
    return divergence


@pytest.mark.parametrize(
    ("history", "query", "follows"),
    [
        (["!INSERT INTO t SELECT * FROM u"], "SELECT * FROM t", True),
        (["!INSERT INTO t SELECT * FROM u"], "SELECT * FROM u", False),
        (["!SELECT * FROM t"], "SELECT * FROM t", False),
        (["!UPDATE t SET a = 1", "INSERT u SELECT * FROM t"], "SELECT * FROM u", True),
        (["!DELETE FROM t", "DROP TABLE t", "CREATE TABLE t (a INT)"], "SELECT * FROM t", False),
        (["!DELETE FROM t", "RENAME TABLE t TO w"], "SELECT * FROM w", True),
        (["CREATE VIEW v AS SELECT * FROM t", "!DELETE FROM t"], "SELECT * FROM v", True),
        (["CREATE PROCEDURE p() DELETE FROM t", "!CALL p()"], "SELECT * FROM t", True),
        (["PREPARE s FROM 'SELECT * FROM t'", "!EXECUTE s"], "SELECT * FROM t", False),
        (["!SET @a = f()"], "SELECT @a", True),
        (["!SET @a = f()", "SET @a = 1"], "SELECT @a", False),
    ],
)
def test_what_follows_from_a_difference(history, query, follows):
    assert after(*history).affects(query) == follows
