# SPDX-License-Identifier: GPL-2.0-only
"""The JSON type of 5.7 mode, beyond the statements in cases/json.sql."""

import json
import random

import pytest
from answers import answer, raw_connection
from switching import error_of

NAMES = ["a", "b", "ab", "é", 'q"', "s/", "x y", "\\"]
SCALARS = [None, True, False, 0, 1, -7, 2**63, 1.5, 1e20, "a", "", "],{", '"', "\\", "é" * 40]
CALLS = [
    "JSON_EXTRACT({d}, {w})",
    "JSON_EXTRACT({d}, {p}, {w})",
    "JSON_UNQUOTE(JSON_EXTRACT({d}, {p}))",
    "JSON_LENGTH({d}, {p}), JSON_KEYS({d}, {p}), JSON_DEPTH({d})",
    "JSON_CONTAINS({d}, {e}), JSON_CONTAINS({d}, JSON_EXTRACT({d}, {w}))",
    "JSON_CONTAINS({d}, JSON_EXTRACT({d}, {p}), {q})",
    "JSON_CONTAINS_PATH({d}, 'all', {p}, {w}), JSON_CONTAINS_PATH({d}, 'one', {p}, {w})",
    "JSON_SEARCH({d}, 'all', '_'), JSON_SEARCH({d}, 'one', '%', NULL, {p})",
    "JSON_SET({d}, {p}, 1, {q}, CAST({e} AS JSON))",
    "JSON_REPLACE({d}, {p}, 'x')",
    # Past a [0] that is not in an array, 5.7.20 inserts nothing. Later releases do.
    "IF(INSTR({p}, '[0]'), NULL, JSON_INSERT({d}, {p}, 1))",
    "JSON_ARRAY_APPEND({d}, {p}, 1)",
    "JSON_ARRAY_INSERT({d}, {p}, 1)",
    "JSON_REMOVE({d}, {p})",
    "JSON_MERGE({d}, {e})",
    "CAST({d} AS JSON) < CAST({e} AS JSON), JSON_EXTRACT({d}, {p}) = JSON_EXTRACT({d}, {q})",
]


def random_value(dice, depth=3):
    if not depth or dice.random() < 0.25:
        return dice.choice(SCALARS)
    items = [random_value(dice, depth - 1) for _ in range(dice.randrange(5))]
    return items if dice.random() < 0.5 else dict(zip(dice.sample(NAMES, 5), items, strict=False))


def random_text(dice, value):
    """As clients write it: with any spacing, and with or without escapes."""
    return json.dumps(value, ensure_ascii=dice.random() < 0.5, indent=dice.choice([None, 1]))


def random_path(dice, value, has_wildcards=False):
    path = "$"
    while dice.random() < 0.75:
        if has_wildcards and dice.random() < 0.3:
            path += dice.choice([".*", "[*]", "**.a", "**[1]"])
            continue
        places = list(value) if isinstance(value, dict) else []
        places = places or list(range(len(value))) if isinstance(value, dict | list) else []
        step = dice.choice(places if places and dice.random() < 0.8 else [0, 1, "a"])
        path += f"[{step}]" if isinstance(step, int) else f".{json.dumps(step)}"
        value = value[step] if step in places else value
    return path


def literal(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def test_random_calls_give_57s_answers(site, new_server, seed):
    """Stock stores the documents, so they are not normalised, as earlier releases left them."""
    dice = random.Random(seed)
    values = [random_value(dice) for _ in range(150)]
    texts = [random_text(dice, value) for value in values]
    server = new_server()
    for sql in site.start_mysql(), server.start(["--mysql-compat=OFF"]):
        sql("CREATE TABLE t (id INT PRIMARY KEY, d JSON)")
        for row in enumerate(texts):
            sql("INSERT INTO t VALUES (%s, %s)", *row)
    server.stop()
    server.start(["--mysql-compat=5.7"])

    queries = [
        "SELECT MIN(id), COUNT(*) FROM t WHERE JSON_DEPTH(d) = 1 GROUP BY d ORDER BY 1",
        "SELECT a.id, b.id FROM t a JOIN t b ON a.d = b.d ORDER BY 1, 2",
    ]
    for _ in range(3000):
        row = dice.randrange(len(values))
        call = dice.choice(CALLS).format(
            d=dice.choice(["d", literal(texts[row])]),
            e=literal(dice.choice(texts)),
            p=literal(random_path(dice, values[row])),
            q=literal(random_path(dice, values[row])),
            w=literal(random_path(dice, values[row], has_wildcards=True)),
        )
        queries.append(f"SELECT {call} FROM t WHERE id = {row}")
    with raw_connection(site.mysql, "test") as oracle, raw_connection(server, "test") as ours:
        both = {query: (answer(oracle, query), answer(ours, query)) for query in queries}
    differing = {query: pair for query, pair in both.items() if pair[0] != pair[1]}
    assert not differing, "\n".join(map(str, sorted(differing.items(), key=lambda d: len(str(d)))))
    assert sum(theirs[0] != "error" for theirs, _ in both.values()) > 2500


@pytest.mark.parametrize(
    "call, expected",
    [
        ("""JSON_MERGE_PRESERVE('{"a":1}', '{"a":2}')""", '{"a": [1, 2]}'),
        (
            """JSON_MERGE_PATCH('{"a":1,"b":{"c":1}}', '{"a":null,"b":{"d":{"e":null}},"":2}')""",
            '{"": 2, "b": {"c": 1, "d": {}}}',
        ),
        ("JSON_MERGE_PATCH(NULL, '{}')", None),
        ("JSON_MERGE_PATCH('{}', NULL, '[1]')", "[1]"),
        ("""JSON_PRETTY('{"a":[1,{}]}')""", '{\n  "a": [\n    1,\n    {}\n  ]\n}'),
        ("""JSON_STORAGE_SIZE('{"a":[1,"xy",70000,1.5,true]}')""", 47),
        ("JSON_ARRAYAGG(IF(seq = 2, NULL, JSON_ARRAY(seq))) FROM seq_1_to_3", "[[1], null, [3]]"),
        ("JSON_LENGTH(JSON_ARRAYAGG(seq)) FROM seq_1_to_300000", 300000),
        ("JSON_OBJECTAGG(4 - seq, seq > 1) FROM seq_1_to_3", '{"1": true, "2": true, "3": false}'),
        ("JSON_ARRAYAGG(seq) FROM seq_1_to_3 WHERE seq > 3", None),
        ("JSON_ARRAYAGG(seq) FROM seq_1_to_5 GROUP BY seq % 2 ORDER BY COUNT(*)", "[2, 4]"),
        ("JSON_VALUE(JSON_OBJECT('a', 1), '$.a')", "1"),
        ("j FROM JSON_TABLE('[[1]]', '$[*]' COLUMNS (j JSON PATH '$')) t", "[1]"),
    ],
)
def test_functions_that_5720_lacks(compatible, call, expected):
    """The answers to MySQL's own are those of 8.4."""
    assert compatible.value(f"SELECT {call}") == expected


def test_an_aggregate_is_bounded(compatible):
    query = "SELECT JSON_ARRAYAGG(REPEAT('x', 100000)) FROM seq_1_to_100000"
    assert error_of(compatible, query) == 1301


def test_stock_opens_what_the_type_stored(new_server, new_stock):
    server = new_server()
    with server.running(["--mysql-compat=5.7"]) as sql:
        sql("CREATE TABLE t (d JSON, c JSON AS (CAST(d->>'$.b' AS JSON)) STORED)")
        sql("""INSERT INTO t (d) VALUES ('{"b":"[1]",  "a":1}')""")
        sql("CREATE TABLE made SELECT JSON_ARRAY(1) a")
    sql = new_stock(server.datadir).start()
    sql("""INSERT INTO t (d) VALUES ('{"b":"2"}')""")
    assert sql("SELECT * FROM t") == (('{"a": 1, "b": "[1]"}', "[1]"), ('{"b":"2"}', "2"))
    assert error_of(sql, "INSERT INTO made VALUES ('{')") == 4025


def test_an_index_follows_the_mode_on_a_directory_of_mariadbs(new_server):
    server = new_server()
    with server.running() as sql:
        extracted = "JSON_UNQUOTE(JSON_EXTRACT(d, '$.e'))"
        sql(f"CREATE TABLE t (d JSON, e VARCHAR(9) AS ({extracted}), KEY (e))")
        sql("INSERT INTO t (d) VALUES (%s)", '{"e": 1e2}')
    for mode, value, is_rebuilt in (
        ("5.7", "100", True),
        ("5.7", "100", False),
        ("AUTO", "1e2", True),
    ):
        with server.running([f"--mysql-compat={mode}"]) as sql:
            assert sql("SELECT e FROM t FORCE INDEX (e) WHERE e = %s", value) == ((value,),)
            assert ("Rebuilding" in server.log.read_text()) == is_rebuilt


@pytest.mark.parametrize("version", [1, 2])
def test_an_index_that_mariadbs_functions_filled_is_rebuilt(site, version):
    """Earlier releases computed with those functions, and wrote these versions of the record."""
    site.take_over()
    site.ours.stop()
    with site.ours.running([*site.options, "--mysql-compat=OFF"]) as sql:
        for table, text in ("stale", '{"e": 1e2}'), ("right_", '{"e": 100}'):
            extracted = "JSON_UNQUOTE(JSON_EXTRACT(d, '$.e'))"
            sql(f"CREATE TABLE {table} (d JSON, e VARCHAR(9) AS ({extracted}), KEY (e))")
            sql(f"INSERT INTO {table} (d) VALUES (%s)", text)
    record = site.datadir / "mysql" / "outrider_mysql5.opt"
    record.write_bytes(b"format=%d\nverified=yes\n" % version)

    sql = site.take_over("--super-read-only")
    assert sql("SELECT e, @@super_read_only FROM stale FORCE INDEX (e)") == (("100", 1),)
    log = site.ours.log.read_text()
    assert "Rebuilding `test`.`stale`" in log and "right_" not in log
    assert record.read_bytes() == b"format=3\nverified=yes\n"


def test_an_index_is_verified_again_after_version_1_of_the_note(new_server):
    server = new_server()
    with server.running() as sql:
        sql("CREATE TABLE t (at TIME(1), n INT AS (CAST(at AS SIGNED)), KEY (n))")
        sql("INSERT INTO t (at) VALUES ('00:00:01.6')")
    note = server.datadir / "outrider_computed_as_57"
    note.write_bytes(b"format=1\n")
    with server.running(["--mysql-compat=5.7"]) as sql:
        assert sql("SELECT n FROM t FORCE INDEX (n) WHERE n = 2") == ((2,),)
    assert note.read_bytes() == b"format=2\n"


JSON_BOUNDS = ["5", "5.5", '"5"', '"abc"', "true", "null", "[5]"]
INDEXED_SHAPES = [
    "SELECT id FROM {t} WHERE a {op} {v} ORDER BY id",
    "SELECT MIN(a), MAX(a) FROM {t} WHERE a {op} {v}",
    "SELECT g, MAX(a) FROM {t} WHERE a {op} {v} GROUP BY g",
    "SELECT {v} IN (SELECT a FROM {t})",
    "SELECT id FROM {t} WHERE (a, g) = ({v}, 1) ORDER BY id",
]


@pytest.mark.parametrize("column", ["INT", "DECIMAL(5,1)", "VARCHAR(9) COLLATE utf8mb4_bin"])
def test_an_index_changes_no_comparison_with_json(new_server, column):
    sql = new_server().start(["--mysql-compat=5.7"])
    sql(f"CREATE TABLE plain (id INT, g INT, a {column})")
    sql("INSERT INTO plain SELECT seq, seq % 3, seq % 10 FROM seq_1_to_3000")
    sql("CREATE TABLE indexed (KEY (a), KEY (g, a)) SELECT * FROM plain")
    sql("ANALYZE TABLE indexed")
    queries = {
        shape.format(t="{t}", op=op, v=f"CAST('{bound}' AS JSON)")
        for shape in INDEXED_SHAPES
        for op in ("=", "<", ">=", "<>")
        for bound in JSON_BOUNDS
    }
    assert not [x for x in queries if sql(x.format(t="indexed")) != sql(x.format(t="plain"))]
