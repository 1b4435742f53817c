# SPDX-License-Identifier: GPL-2.0-only
"""Work on cached JSON documents in 5.7 mode, beside MySQL, which keeps them in a binary form."""

import json
import random
import time
from contextlib import ExitStack
from typing import Any

from lib.command import Stop

from .context import Context
from .peers import MysqlServer
from .results import Result
from .server import Session

NAME = "json"
# Members and rows, for about 20 MB in each table.
_SIZES = {"1 KB": (8, 20_000), "100 KB": (800, 200)}
_OPTIONS = ["--innodb-buffer-pool-size=1G", "--innodb-log-file-size=512M", "--skip-log-bin"]
_WORK = {
    "extract": "SELECT SUM(LENGTH(doc->>'$.item{member}.name')) FROM docs",
    "filter": "SELECT COUNT(*) FROM docs WHERE doc->'$.item{member}.stock' > 500",
    "store": "INSERT INTO copies SELECT id, doc FROM texts",
}


def _document(dice: random.Random, members: int) -> str:
    def item() -> dict[str, Any]:
        return {
            "name": dice.randbytes(12).hex(),
            "stock": dice.randrange(1000),
            "price": dice.randrange(10_000) / 100,
            "tags": ["red", "large", "sale"],
            "active": True,
        }

    return json.dumps({f"item{number}": item() for number in range(members)})


def _load(sql: Session, members: int, rows: int) -> None:
    dice = random.Random(0)
    sql("DROP TABLE IF EXISTS texts, docs, copies")
    for name, kind in ("texts", "LONGTEXT CHARSET utf8mb4"), ("docs", "JSON"), ("copies", "JSON"):
        sql(f"CREATE TABLE {name} (id INT PRIMARY KEY, doc {kind})")
    sql("BEGIN")
    for row in range(rows):
        sql("INSERT INTO texts VALUES (%s, %s)", row, _document(dice, members))
    sql("INSERT INTO docs SELECT * FROM texts")
    sql("COMMIT")


def _measure(servers: dict[str, Session], result: Result, statement: str, repeats: int) -> None:
    answers = set()
    for repeat in range(repeats + 1):
        for name, sql in servers.items():
            sql("TRUNCATE copies")
            start = time.perf_counter()
            answers.add(tuple(sql(statement)))
            if repeat:
                result.add(name, seconds=time.perf_counter() - start)
    if len(answers) > 1:
        raise Stop(f"the servers' answers differ for {statement}")


def run(context: Context, _: list[str]) -> None:
    if not context.mysql:
        context.progress(NAME, "left out, because it needs --with-mysql")
        return
    name, prefix = next(iter(context.mysql.items()))
    with context.folder() as folder, ExitStack() as running:
        mysql = MysqlServer(context.build_dir, prefix, folder / "mysql")
        ours = context.server("release", folder / "ours")
        servers = {}
        for label, server, options in (name, mysql, []), ("Outrider", ours, ["--mysql-compat=5.7"]):
            server.create()
            servers[label] = running.enter_context(server.running([*_OPTIONS, *options]))
        for size, (members, rows) in _SIZES.items():
            context.progress(NAME, size)
            for sql in servers.values():
                _load(sql, members, rows)
            for work, statement in _WORK.items():
                result = Result(NAME, {"Workload": work, "Documents": size})
                _measure(servers, result, statement.format(member=members // 2), context.repeats)
                context.record(result)
