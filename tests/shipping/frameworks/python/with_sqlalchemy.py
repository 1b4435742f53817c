# SPDX-License-Identifier: GPL-2.0-only
from datetime import datetime

import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy.dialects import mysql
from steps import PHASE, PORT, step

URL = f"mysql+pymysql://app:app@127.0.0.1:{PORT}/app?charset=utf8mb4"
connection = sa.create_engine(URL, isolation_level="AUTOCOMMIT").connect()
metadata = sa.MetaData()
item = sa.Table(
    "item",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("code", mysql.VARCHAR(20, charset="utf8"), nullable=False, server_default="new"),
    sa.Column("doc", sa.JSON),
    sa.Column("at", mysql.DATETIME(fsp=6), server_default=sa.text("CURRENT_TIMESTAMP(6)")),
    sa.Column("price", sa.Numeric(8, 2), server_default=sa.text("'1.50'")),
    sa.Column("stock", sa.Integer, server_default="3"),
    sa.Column("state", sa.Enum("new", "old"), server_default="new"),
    sa.Column("n", sa.Integer, sa.Computed("doc->'$.n'"), index=True),
    sa.Column("total", sa.Numeric(10, 2), sa.Computed("price * stock", persisted=True)),
    mysql_charset="utf8mb4",
)
CAFE = {"name": "café", "url": "a/b", "n": 10, "ok": True, "tags": ["x", "é"]}
doc = item.c.doc
migration = MigrationContext.configure(
    connection, opts={"compare_type": True, "compare_server_default": True}
)


def insert(document):
    row = item.insert().values(doc=document, at=datetime(2020, 2, 29, 23, 59, 59, 654321))
    return connection.execute(row).inserted_primary_key


def select(*columns, where=True, order=item.c.id):
    return connection.execute(sa.select(*columns).where(where).order_by(order)).all()


def change(value):
    return connection.execute(item.update().values(doc=value)).rowcount


def add_a_column():
    Operations(migration).add_column("item", sa.Column("more", sa.JSON))
    Operations(migration).alter_column("item", "more", new_column_name="m", existing_type=sa.JSON)
    return sa.inspect(connection).get_columns("item")[-1]


def create():
    metadata.create_all(connection)
    insert(CAFE)
    insert({"name": "Tea", "n": 9, "ok": False, "p": 1.5})


def use():
    dialect = connection.dialect
    step("migrations", lambda: compare_metadata(migration, metadata))
    step("server", lambda: (dialect.is_mariadb, dialect.server_version_info[:2]))
    for index, column in enumerate(item.columns.keys()):
        step(f"column {column}", lambda i=index: sa.inspect(connection).get_columns("item")[i])
    step("options", lambda: sa.inspect(connection).get_table_options("item"))
    step("checks", lambda: sa.inspect(connection).get_check_constraints("item"))
    step("insert", lambda: insert({"n": 100, "name": "café", "a": 1}))
    step("read", lambda: select(item))
    step("elements", lambda: select(doc["name"], doc["ok"].as_boolean(), doc["p"].as_float()))
    step("string equals", lambda: select(item.c.id, where=doc["name"].as_string() == "café"))
    step("whole equals", lambda: select(item.c.id, where=doc == sa.cast(CAFE, sa.JSON)))
    step("order", lambda: select(item.c.id, order=doc["n"]))
    step("append", lambda: change(sa.func.json_array_append(doc, "$.tags", "c")))
    step("set", lambda: change(sa.func.json_set(doc, "$.at", item.c.at, "$.p", item.c.price)))
    step("read again", lambda: select(doc))
    step("schema change", add_a_column)


{"create": create, "use": use}[PHASE]()
