# SPDX-License-Identifier: GPL-2.0-only
"""A prepared statement's computed integers are as wide as 5.7's, in its types and its rows."""

import struct

from answers import raw_connection
from pymysql.constants import COMMAND, FIELD_TYPE
from pymysql.protocol import FieldDescriptorPacket

FORMS = {FIELD_TYPE.LONG: "i", FIELD_TYPE.LONGLONG: "q"}
QUERY = "SELECT -1, a, LENGTH(a), a = 7 FROM t"


def packets(connection):
    """Up to the one that ends a list."""
    while not (packet := connection._read_packet()).is_eof_packet():
        yield packet


def prepare(connection, query):
    connection._execute_command(COMMAND.COM_STMT_PREPARE, query)
    number = connection._read_packet().get_all_data()[1:5]
    return number, [column.type_code for column in describe(connection)]


def describe(connection):
    return [FieldDescriptorPacket(packet.get_all_data(), "utf8") for packet in packets(connection)]


def execute(connection, number, has_cursor=False):
    connection._execute_command(
        COMMAND.COM_STMT_EXECUTE, number + struct.pack("<BI", has_cursor, 1)
    )
    connection._read_packet()
    types = [column.type_code for column in describe(connection)]
    if has_cursor:
        # Another result comes between the cursor's description and its rows.
        connection.query("SELECT 1, 2, 3, 4")
        connection._execute_command(COMMAND.COM_STMT_FETCH, number + struct.pack("<I", 9))
    form = "<2x" + "".join(FORMS[code] for code in types)
    return types, [struct.unpack(form, row.get_all_data()) for row in packets(connection)]


def test_the_types_and_the_rows_are_57s(site):
    def observe(server):
        with raw_connection(server, "test") as connection:
            number, types = prepare(connection, QUERY)
            return types, execute(connection, number), execute(connection, number, True)[1]

    with site.on_mysql() as sql:
        sql("CREATE TABLE t (a INT) SELECT 7 a")
        expected = observe(site.mysql)
    site.take_over()
    assert observe(site.ours) == expected
    assert expected[2] == [(-1, 7, 1, 1)]
