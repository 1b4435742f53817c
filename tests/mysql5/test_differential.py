# SPDX-License-Identifier: GPL-2.0-only
"""5.7 writes random schemas. We take them over, and then follow its changes to them."""

import random
import shutil

import pymysql
from following import PRIMARY, attach, catch_up, start_primary
from random_schema import Schema
from switching import abilities, outcome

SCHEMAS_A_SEED = 25
SYNTAX_ERROR = 1064
QUICK = ["--innodb-flush-log-at-trx-commit=0", "--sync-binlog=0", "--sql-mode="]


def attempt(sql, statements):
    for statement in statements:
        try:
            sql(statement)
        except pymysql.DatabaseError as error:
            assert error.args[0] != SYNTAX_ERROR, statement
    assert sql("SELECT 1")


def tables_of(sql, schema):
    return [f"{schema.name}.{name}" for (name,) in sql(f"SHOW TABLES FROM {schema.name}")]


def rows(sql, table):
    columns = ", ".join(f"CAST({row[0]} AS BINARY)" for row in sql(f"SHOW COLUMNS FROM {table}"))
    found = sql(f"SELECT {columns} FROM {table} USE INDEX ()")
    # Only 5.7 shows the sign of a floating-point zero.
    unsigned = ([b"0" if value == b"-0" else value for value in row] for row in found)
    return sorted(unsigned, key=lambda row: int(row[0]))


def found_by_index(sql, table):
    """How many rows each index finds by their own values."""
    indexes = {}
    for row in sql(f"SHOW INDEX FROM {table}"):
        indexes.setdefault(row[2], []).append(f"b.{row[4]} <=> a.{row[4]}")
    return {
        name: sql.value(
            f"SELECT COUNT(*) FROM {table} a USE INDEX () STRAIGHT_JOIN {table} b"
            f" FORCE INDEX (`{name}`) WHERE {' AND '.join(parts)} AND b.id + 0 = a.id + 0"
        )
        for name, parts in indexes.items()
    }


def differences(schema, theirs, ours):
    oracle, sql = theirs.connect(), ours.connect()
    assert tables_of(sql, schema) == tables_of(oracle, schema)
    for table in tables_of(oracle, schema):
        expected, actual = rows(oracle, table), rows(sql, table)
        faults = [pair for pair in zip(expected, actual, strict=False) if pair[0] != pair[1]][:1]
        if len(actual) != len(expected):
            faults.append(f"{len(actual)} rows of {len(expected)}")
        faults += [item for item in found_by_index(sql, table).items() if item[1] != len(actual)]
        # This also looks for rows in the wrong partition.
        faults += [row for row in sql(f"CHECK TABLE {table} EXTENDED") if row[3] != "OK"]
        if faults:
            yield f"{faults} in {oracle(f'SHOW CREATE TABLE {table}')[0][1]}"
    call = f"SELECT {schema.name}.f('all')"
    if outcome(sql, call) != outcome(oracle, call):
        yield call
    expected, actual = (abilities(server, schema.name, "pw") for server in (theirs, ours))
    if actual != expected:
        yield f"{schema.name} can {actual}, and could {expected}"
    for session in oracle, sql:
        session.connection.close()


def test_random_schemas(new_site, seed):
    dice = random.Random(seed)
    source, site = new_site("source"), new_site()
    primary = start_primary(source, *QUICK)
    collations = [row[0] for row in primary("SHOW COLLATION WHERE Charset <> 'gb18030'")]
    schemas = [Schema(dice, f"s{i}", sorted(collations)) for i in range(SCHEMAS_A_SEED)]
    primary("CREATE TABLE probe (a INT)")
    for schema in schemas:
        attempt(primary, schema.create())
    assert sum(len(tables_of(primary, schema)) for schema in schemas) > len(schemas)

    source.mysql.stop()
    shutil.rmtree(site.datadir)
    shutil.copytree(source.datadir, site.datadir)
    primary = source.start_mysql(*PRIMARY, *QUICK)
    sql = site.take_over(*QUICK, "--server-id=2", "--log-bin=bin")

    def compare():
        faults = [x for schema in schemas for x in differences(schema, source.mysql, site.ours)]
        assert not faults, "\n".join(faults)

    compare()
    attach(sql, source, primary)
    for schema in schemas:
        attempt(primary, schema.changes())
    later = [Schema(dice, f"later{i}", sorted(collations)) for i in range(SCHEMAS_A_SEED // 5)]
    for schema in later:
        attempt(primary, schema.create())
    catch_up(sql, primary)
    schemas += later
    compare()
    assert "[ERROR]" not in site.ours.log.read_text()
