# SPDX-License-Identifier: GPL-2.0-only
"""Seeded random tables, and queries on them."""

ROWS = 6000

# name: (type, SQL for the value of row `seq`, Python for a plausible literal)
COLUMNS = {
    "a": ("INT", "IF(seq % 17, CRC32(seq) % 3000, NULL)", lambda r: r.randrange(3000)),
    "b": ("SMALLINT NOT NULL", "CRC32(MD5(seq)) % 12", lambda r: r.randrange(12)),
    "c": ("INT NOT NULL", f"CRC32(SHA1(seq)) % {ROWS}", lambda r: r.randrange(ROWS)),
    "s": (
        "VARCHAR(90)",
        "IF(seq % 23, CONCAT(HEX(CRC32(seq + 1) % 900), REPEAT('é', seq % 2 * 60)), NULL)",
        lambda r: f"'{r.randrange(900):X}'",
    ),
    "f": ("CHAR(8) NOT NULL", "HEX(CRC32(seq + 2) % 2000)", lambda r: f"'{r.randrange(2000):X}'"),
}
LITERALS = {"id": lambda r: r.randrange(ROWS), **{name: c[2] for name, c in COLUMNS.items()}}


class Table:
    def __init__(self, random, name):
        self.random, self.name = random, name
        self.keys = {f"k{n}": random.sample(list(COLUMNS), random.randint(1, 3)) for n in range(4)}
        primary = random.choice([["id"], ["id"], ["b", "id"], ["f", "id"], None])
        definitions = ["id INT NOT NULL", *(f"{n} {c[0]}" for n, c in COLUMNS.items()), "pad TEXT"]
        definitions += [f"KEY {key} ({self._parts(parts)})" for key, parts in self.keys.items()]
        if primary:
            definitions.append(f"PRIMARY KEY ({self._parts(primary)})")
            self.keys["`PRIMARY`"] = primary
        row_format = random.choice(["DYNAMIC", "COMPACT", "REDUNDANT", "COMPRESSED"])
        charset = random.choice(["latin1", "utf8mb4"])
        partitions = random.choice(["", "PARTITION BY HASH (id) PARTITIONS 3"])
        if not primary:
            # Upstream would merge equal keys of the partitions in no repeatable order.
            partitions = ""
        self.definition = (
            f"CREATE TABLE {name} ({', '.join(definitions)}) ROW_FORMAT={row_format}"
            f" CHARSET={charset} STATS_AUTO_RECALC=0 {partitions}"
        )

    def _parts(self, columns):
        return ", ".join(
            column
            + ("(2)" if column in "sf" and self.random.random() < 0.3 else "")
            + self.random.choice(["", "", " DESC"])
            for column in columns
        )

    def create(self, sql):
        sql(self.definition)
        values = ", ".join(column[1] for column in COLUMNS.values())
        for rows in ("seq_0_to_0", f"seq_1_to_{ROWS - 1}"):
            sql(
                f"INSERT INTO {self.name} SELECT seq, {values}, "
                " REPEAT(MD5(seq), IF(seq % 41, seq % 16, 300))"
                f" FROM {rows} ORDER BY MD5(seq)"
            )
        sql(f"ANALYZE TABLE {self.name}")

    def _literals(self, column, count):
        return [str(LITERALS[column](self.random)) for _ in range(count)]

    def _predicate(self, column, alias):
        random, name = self.random, f"{alias}.{column}"
        one, other = self._literals(column, 2)
        many = self._literals(column, random.choice([3, 40, 250]))
        pairs = zip(many[:12:2], many[1:12:2], strict=False)
        return random.choice(
            [
                f"{name} = {one}",
                f"{name} {random.choice(['<', '<=', '>', '>=', '<>'])} {one}",
                f"{name} BETWEEN LEAST({one}, {other}) AND GREATEST({one}, {other})",
                f"{name} IN ({', '.join(many)})",
                f"{name} IN ({', '.join(many)})",
                f"({name} IS NULL OR {name} = {one})",
                f"({' OR '.join(f'{name} > {low} AND {name} <= {high}' for low, high in pairs)})",
            ]
        )

    def access(self, alias="x", force=0.7):
        """Returns an index hint, a condition that the index can serve, and an order."""
        random = self.random
        key, parts = random.choice(list(self.keys.items()))
        used = parts[: random.randint(1, len(parts))]
        condition = " AND ".join(self._predicate(column, alias) for column in used[:2])
        if random.random() < 0.3:
            condition += f" AND CRC32({alias}.{parts[-1]}) % {random.choice([2, 3, 20])} = 0"
        hint = f"FORCE INDEX ({key})" if random.random() < force else ""
        if not hint and random.random() < 0.5:
            other = self._predicate(random.choice(list(LITERALS)), alias)
            condition = f"({condition}) {random.choice(['AND', 'OR'])} {other}"
        order = random.choice(["", "", "", f"{parts[0]}", f"{parts[0]} DESC", "c + 0"])
        return hint, condition, order and f"ORDER BY {alias}.{order}"

    def select(self, force=0.7):
        hint, condition, order = self.access(force=force)
        columns = self.random.choice(
            ["x.id, x.pad", "x.id, x.pad", "x.id", "COUNT(*), SUM(x.c)", "MIN(x.a)", "DISTINCT x.b"]
        )
        # Ties in a sorted temporary table fall by memory address. DISTINCT makes one, and so
        # does a long IN list that becomes a subquery.
        if columns.startswith("DISTINCT"):
            order = ""
        elif order and condition.count(",") >= 29:
            order += ", x.id"
        limit = self.random.choice(["", "", "", "LIMIT 5", "LIMIT 300"])
        return f"SELECT {columns} FROM {self.name} x {hint} WHERE {condition} {order} {limit}"

    def join(self, inner):
        random = self.random
        hint, condition, _ = self.access()
        key, parts = random.choice(list(inner.keys.items()))
        used = parts[: random.randint(1, len(parts))]
        sources = {"id": "c", "c": random.choice(["c", "id", "a", "c + 1"])}
        on = " AND ".join(f"y.{column} = x.{sources.get(column, column)}" for column in used)
        return (
            f"SELECT STRAIGHT_JOIN x.id, y.id, LENGTH(y.pad) FROM {self.name} x {hint}"
            f" {random.choice(['JOIN', 'LEFT JOIN'])} {inner.name} y FORCE INDEX ({key}) ON {on}"
            f" WHERE {condition} LIMIT {random.choice([5, 1500])}"
        )

    def _match(self, alias, outer):
        """Returns an index hint, and a condition that looks rows up from earlier tables."""
        random = self.random
        key, parts = random.choice(list(self.keys.items()))
        terms = []
        # Column b has too few values to end a key with.
        for column in parts[: max(random.randint(1, len(parts)), 1 + (parts[0] == "b"))]:
            source = {"id": "c", "c": random.choice(["c", "id", "a"])}.get(column, column)
            value = f"{random.choice(outer)}.{source}"
            if terms and random.random() < 0.3:
                (value,) = self._literals(column, 1)
            terms.append(f"{alias}.{column} = {value}")
        if random.random() < 0.5:
            terms.append(self._filter(alias, random.choice(outer)))
        return f"FORCE INDEX ({key})", " AND ".join(terms)

    def _filter(self, alias, outer):
        random = self.random
        return random.choice(
            [
                self._predicate(random.choice(list(COLUMNS)), alias),
                f"{alias}.s {random.choice(['LIKE', 'NOT LIKE'])} '{random.randrange(16):X}%'",
                f"{alias}.c % 5 = 1",
                f"{alias}.b NOT BETWEEN 2 AND 3 + 4",
                f"({alias}.a < {outer}.a OR {alias}.f = {outer}.f)",
                f"{alias}.pad LIKE '%a'",
                # Each of these warns.
                f"{alias}.c > '{random.randrange(ROWS)}x'",
                f"({alias}.a < 1 / 0 OR {alias}.b < 9)",
            ]
        )

    def chain(self, tables):
        random = self.random
        hint, condition, order = self.access()
        text, outer = f"{self.name} x {hint}", ["x"]
        for alias in "yzw"[: random.randint(2, 3)]:
            table, kind = random.choice(tables), random.choice(["JOIN", "LEFT JOIN"])
            hint, match = table._match(alias, outer)
            text += f" {kind} {table.name} {alias} {hint} ON {match}"
            outer.append(alias)
        columns = ", ".join(f"{alias}.id, LENGTH({alias}.pad)" for alias in outer)
        return (
            f"SELECT STRAIGHT_JOIN {columns} FROM {text} WHERE {condition}"
            f" AND {self._filter('x', 'x')} {order and f'{order}, x.id'} {self._limit()}"
        )

    def _limit(self):
        return f"LIMIT {self.random.choice([5, 400])} ROWS EXAMINED 8000"

    def subquery(self, inner):
        random = self.random
        hint, condition, _ = self.access()
        inner_hint, match = inner._match("y", ["x"])
        rows = f"FROM {inner.name} y {inner_hint} WHERE {match}"
        test = random.choice(
            [
                f"EXISTS (SELECT 1 {rows})",
                f"NOT EXISTS (SELECT 1 {rows})",
                f"x.a > (SELECT MIN(y.a) {rows})",
                f"x.b IN (SELECT y.b {rows})",
                f"(x.c IN (SELECT y.id FROM {inner.name} y) OR x.b = 1)",
            ]
        )
        return (
            f"SELECT x.id, (SELECT MAX(LENGTH(y.pad)) {rows}) FROM {self.name} x {hint}"
            f" WHERE {condition} AND {test} {self._limit()}"
        )

    def _new_row(self):
        row = {name: literal(self.random) for name, literal in LITERALS.items()}
        return {**row, "id": self.random.randrange(2 * ROWS)}

    def _new_values(self, names):
        random, row = self.random, self._new_row()
        if random.random() < 0.1:
            oddities = ["NULL", "DEFAULT", "'12x'", "1e30", "0x41", "@n := @n + 1", "NOW()", "-(3)"]
            row[random.choice(list(COLUMNS))] = random.choice(oddities)
        return f"({', '.join(str(row[name]) for name in names)})"

    def insert(self):
        random = self.random
        names = random.sample(list(LITERALS), len(LITERALS))
        rows = ", ".join(self._new_values(names) for _ in range(random.choice([1, 3, 150])))
        verb, ending = random.choice(
            [
                ("INSERT", ""),
                ("INSERT IGNORE", ""),
                ("REPLACE", ""),
                ("INSERT IGNORE", "ON DUPLICATE KEY UPDATE c = VALUES(c), pad = 'again'"),
            ]
        )
        return f"{verb} INTO {self.name} ({', '.join(names)}) VALUES {rows} {ending}"

    def lines(self):
        """For LOAD DATA, with some that are too short or too long."""
        endings = [["p"], ["p"], ["p"], ["\\N"], [], ["'a,\nb'", "more"]]
        rows = ([*self._new_row().values(), *self.random.choice(endings)] for _ in range(200))
        return "".join(",".join(map(str, row)) + "\n" for row in rows)

    def plain_change(self):
        """One whose effect and order do not depend on the plan."""
        random = self.random
        _, condition, _ = self.access(alias=self.name, force=1)
        rows = f"WHERE {condition} AND id % 9 = {random.randrange(9)} ORDER BY id, c, f, b, a, s"
        targets = ["a = a + 1", "c = CRC32(c) % 6000", "s = REVERSE(s)", "pad = 'new'"]
        if random.random() < 0.3:
            return f"DELETE FROM {self.name} {rows}"
        return f"UPDATE {self.name} SET {', '.join(random.sample(targets, 2))} {rows}"

    def change(self):
        hint, condition, _ = self.access()
        if self.random.random() < 0.5:
            return f"DELETE x FROM {self.name} x {hint} WHERE {condition} AND x.id % 9 = 0"
        target = self.random.choice(["x.pad = 'new'", "x.a = x.a + 1"])
        return f"UPDATE {self.name} x {hint} SET {target} WHERE {condition} AND x.id % 9 = 0"


def optimizer_settings(random):
    flags = ["mrr", "mrr_sort_keys", "index_condition_pushdown", "rowid_filter", "semijoin"]
    switch = ",".join(f"{flag}={random.choice(['on', 'off'])}" for flag in flags)
    return (
        f"SET optimizer_switch = '{switch}', join_cache_level = {random.choice([0, 2, 6, 8])},"
        f" in_predicate_conversion_threshold = {random.choice([30, 1000])},"
        f" mrr_buffer_size = {random.choice([8192, 262144])},"
        f" join_buffer_size = {random.choice([8192, 262144])},"
        f" sort_buffer_size = {random.choice([65536, 2097152])}"
    )


def work_done(sql):
    """The session's handler and plan counters, which tell how a statement was run."""
    names = "^(Handler_(read|icp|mrr|update|delete)|Select_|Sort_)"
    counters = sql(f"SHOW SESSION STATUS WHERE Variable_name RLIKE '{names}'")
    return [counter for counter in counters if counter[1] != "0"]
