# SPDX-License-Identifier: GPL-2.0-only
"""A statement that fails before it has prepared each use of a recursive CTE must free it."""

import pymysql
import pytest

SINGLE = "r AS (SELECT n FROM t UNION SELECT n + 1 FROM r WHERE n < 3)"
MUTUAL = (
    "r AS (SELECT n FROM t UNION SELECT n + 1 FROM s WHERE n < 3), s AS (SELECT n FROM r WHERE n)"
)
USES = "a AS (SELECT n, COUNT(*) c FROM r), b AS (SELECT MAX(n) m FROM r) SELECT c, m FROM a, b"


@pytest.mark.parametrize("cte", [SINGLE, MUTUAL], ids=["single", "mutual"])
def test_a_failed_statement_keeps_no_memory(new_server, cte):
    query = f"WITH RECURSIVE {cte}, {USES}"
    with new_server().running() as sql:
        sql("CREATE TABLE t SELECT 1 n")
        sql("SET sql_mode = ONLY_FULL_GROUP_BY")
        sql(f"CREATE PROCEDURE p() {query}")

        def memory_after_failures():
            for statement in query, "CALL p()", f"EXECUTE IMMEDIATE '{query}'":
                with pytest.raises(pymysql.Error, match="Mixing of GROUP columns"):
                    sql(statement)
            return sql.value("SELECT memory_used FROM information_schema.PROCESSLIST")

        used = [memory_after_failures() for _ in range(10)]
        assert used[-1] <= used[2]
        sql("SET sql_mode = ''")
        assert sql(query) == ((3, 3),)
