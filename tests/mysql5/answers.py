# SPDX-License-Identifier: GPL-2.0-only
"""What a client sees of a statement, in a form that can be compared between servers."""

import pymysql
from pymysql.constants import FIELD_TYPE
from switching import CASES

WHOLE = {FIELD_TYPE.TINY, FIELD_TYPE.SHORT, FIELD_TYPE.LONG, FIELD_TYPE.LONGLONG}
TEXT = {FIELD_TYPE.VAR_STRING, FIELD_TYPE.STRING, *range(FIELD_TYPE.TINY_BLOB, FIELD_TYPE.BLOB + 1)}


def raw_connection(server, database=None):
    """Its values arrive as the bytes that the server sent."""
    return pymysql.connect(
        unix_socket=str(server.socket),
        user="root",
        database=database,
        autocommit=True,
        conv={},
        use_unicode=False,
    )


def family(code):
    """Drivers make the same kind of object of each type in a family."""
    return "integer" if code in WHOLE else "text" if code in TEXT else code


def answer(connection, statement):
    """The rows with their types, the count of changed rows, or the error's number."""
    with connection.cursor() as cursor:
        try:
            changed = cursor.execute(statement)
        except pymysql.MySQLError as error:
            assert connection.open, statement
            return "error", error.args[0]
        if not cursor.description:
            return "changed", changed
        return [family(column[1]) for column in cursor.description], cursor.fetchall()


def read_cases(name):
    """A file's statements that make its objects, and its cases."""
    parts = (CASES / name).read_text().split("-- CASES")
    return [[line for line in part.splitlines() if line[:2] not in ("", "--")] for part in parts]


def answers(server, cases):
    """Each case runs in a new session and is rolled back. It may leave objects named x."""
    found = {}
    for case in cases:
        with raw_connection(server, "shop") as connection:
            connection.autocommit(False)
            found[case] = [answer(connection, statement) for statement in case.split(" ; ")]
            connection.rollback()
            for kind in "TABLE", "VIEW", "PROCEDURE", "USER":
                answer(connection, f"DROP {kind} IF EXISTS x")
    return found
