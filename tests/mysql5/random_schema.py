# SPDX-License-Identifier: GPL-2.0-only
"""Random databases and accounts, and changes to them. 5.7 may refuse any statement."""

LATIN = "aAbBzZ09 _\téÉßøłč\xa0"
SCRIPTS = {
    "euckr": "가각갂힣똠漢ㄱ",
    "big5 gbk gb2312": "中文漢字一龍",
    "sjis cp932 ujis eucjpms": "あアｱ日本語ー",
    "cp1251 cp866 koi8r koi8u": "аЯёЁїж",
    "greek": "αΩάς",
    "hebrew": "אבת",
    "tis620": "กเไ่ฮ",
    "utf8 ucs2": "가中あаαİıǅ\u0301",
    "utf8mb4 utf16 utf16le utf32": "가中あаαİı\u0301😀😁",
}
PRIVILEGES = [
    *("SELECT", "UPDATE", "DELETE", "LOCK TABLES", "CREATE TEMPORARY TABLES", "PROCESS"),
    *("RELOAD", "SUPER", "REPLICATION CLIENT", "REPLICATION SLAVE"),
]
OF_A_DATABASE = PRIVILEGES[:5]


class Column:
    """The family says which expressions, indexes and partitionings it can have."""

    def __init__(self, dice, name, collations):
        self.dice, self.name = dice, name
        kind = dice.choice([self.integer, self.text] * 3 + [self.temporal] * 4 + [self.other] * 2)
        self.family, self.type, self.value = kind(collations)

    def integer(self, _):
        size, bits = self.dice.choice(
            [("TINY", 7), ("SMALL", 15), ("MEDIUM", 23), ("", 31), ("BIG", 62)]
        )
        is_signed = self.dice.random() < 0.7
        low = -(2**bits) if is_signed else 0
        return (
            "integer",
            f"{size}INT{'' if is_signed else ' UNSIGNED'}",
            lambda: self.dice.choice([self.dice.randrange(low, 2**bits), self.dice.randrange(99)]),
        )

    def text(self, collations):
        collation = self.dice.choice(self.dice.choice([collations, ["utf8mb4_unicode_ci"]]))
        charset = collation.partition("_")[0]
        letters = LATIN + "".join(3 * v for k, v in SCRIPTS.items() if charset in k.split())
        kind = self.dice.choice(["CHAR(8)", "VARCHAR(12)", "VARCHAR(12)", "TEXT"])

        def value():
            word = "".join(self.dice.choices(letters, k=self.dice.randrange(5)))
            return f"_utf8mb4 x'{word.encode().hex()}'"

        return "blob" if kind == "TEXT" else "text", f"{kind} COLLATE `{collation}`", value

    def temporal(self, _):
        dice = self.dice
        family = dice.choice(["date", "datetime", "timestamp", "time"])

        def value():
            clock = f"{dice.choice([59, dice.randrange(60)])}:59.{dice.randrange(10**6):06}"
            if family == "time":
                return f"'{dice.randrange(-99, 800)}:{clock}'"
            day = f"{dice.randrange(1971, 2037)}-{dice.randrange(1, 13)}-{dice.randrange(1, 29)}"
            return f"'{day} {dice.choice([23, dice.randrange(24)])}:{clock}'"

        precision = "" if family == "date" else f"({dice.choice([0, 0, 2, 6])})"
        return family, f"{family.upper()}{precision} NULL", value

    def other(self, _):
        dice = self.dice
        return dice.choice(
            [
                ("number", "DECIMAL(12, 3)", lambda: f"{dice.uniform(-1e6, 1e6):.4f}"),
                ("number", "DOUBLE", lambda: f"{dice.uniform(-9, 9):.6f}e{dice.randrange(5)}"),
                ("plain", "FLOAT", lambda: dice.randrange(-999, 999) / 8),
                ("plain", "YEAR", lambda: dice.randrange(1901, 2155)),
                ("plain", "BIT(11)", lambda: dice.randrange(2**11)),
                ("plain", "ENUM('x', 'b', 'é')", lambda: dice.randrange(1, 4)),
                ("plain", "SET('x', 'b', 'c')", lambda: dice.randrange(8)),
                ("plain", "BINARY(4)", lambda: f"x'{dice.randbytes(3).hex()}'"),
                ("plain", "VARBINARY(9)", lambda: f"x'{dice.randbytes(2).hex()}20'"),
                ("blob", "BLOB", lambda: f"x'{dice.randbytes(9).hex()}'"),
                (
                    "json",
                    "JSON",
                    lambda: f"""'{{"n": {dice.randrange(99)}, "s": "a{dice.random():.2}"}}'""",
                ),
                ("shape", "POINT", lambda: f"POINT({dice.randrange(99)}, 1.5)"),
            ]
        )


# For each family, the type and expression of a generated column.
OF_DAYS = [
    ("VARCHAR(40)", "DATE_FORMAT({}, '%Y %M %W %u')"),
    ("INT", "WEEK({})"),
    ("INT", "YEARWEEK({}, 3)"),
    ("VARCHAR(9)", "DAYNAME({})"),
    ("DATE", "{} + INTERVAL 1 MONTH"),
    ("DATETIME", "{}"),
    ("DATE", "{}"),
    ("INT", "TO_DAYS({})"),
]
GENERATED = {
    "integer": [
        ("BIGINT", "{} DIV 3"),
        ("DECIMAL(30, 2)", "{} / 7"),
        ("BIGINT", "{} % 1000 / 2"),
        ("DATETIME", "FROM_UNIXTIME(ABS({} % 100000000))"),
        ("VARCHAR(30)", "CONCAT('#', {})"),
    ],
    "number": [("BIGINT", "{}"), ("DECIMAL(12, 1)", "{}"), ("DOUBLE", "ROUND({}, 1)")],
    "text": [
        ("INT", "CHAR_LENGTH({})"),
        ("VARCHAR(120)", "HEX({})"),
        # 5.7 mangles a constant that it converts to ucs2 or the like.
        ("VARCHAR(20) CHARSET utf8mb4", "CONCAT(CONVERT({} USING utf8mb4), '|')"),
        ("VARCHAR(20) CHARSET utf8mb4", "LEFT({}, 2)"),
    ],
    "blob": [("CHAR(32)", "MD5({})")],
    "date": OF_DAYS,
    "datetime": [*OF_DAYS, ("TIME", "TIME({})"), ("INT", "MICROSECOND({})")],
    "timestamp": OF_DAYS,
    "time": [
        ("TIME", "{}"),
        ("INT", "HOUR({})"),
        ("BIGINT", "TIME_TO_SEC({})"),
        ("INT", "EXTRACT(HOUR_SECOND FROM {})"),
    ],
    "json": [("INT", "{}->'$.n'"), ("VARCHAR(9)", "{}->>'$.s'")],
}
PARTITION_FUNCTIONS = {
    "integer": ["{}", "ABS({})", "{} DIV 7", "MOD({}, 5)"],
    "date": ["YEAR({})", "TO_DAYS({})", "WEEKDAY({})", "YEARWEEK({})"],
    "datetime": ["TO_SECONDS({})", "MICROSECOND({})", "EXTRACT(DAY_MINUTE FROM {})"],
    "timestamp": ["FLOOR(UNIX_TIMESTAMP({}))"],
    "time": ["EXTRACT(HOUR FROM {})", "HOUR({})", "EXTRACT(DAY_SECOND FROM {})"],
}


class Table:
    def __init__(self, dice, name, collations):
        self.dice, self.name, self.rows = dice, name, 0
        self.columns = [Column(dice, f"c{i}", collations) for i in range(dice.randrange(1, 6))]
        self.keyable = [c for c in self.columns if c.family not in ("json", "shape")]

    def generated(self, name):
        source = self.dice.choice(self.columns)
        kind, expression = self.dice.choice(GENERATED.get(source.family, [("INT", "ISNULL({})")]))
        storage = self.dice.choice(["VIRTUAL", "STORED"])
        return f"{name} {kind} AS ({expression.format(source.name)}) {storage}"

    def parts(self):
        columns = self.dice.sample(self.keyable, min(len(self.keyable), self.dice.randrange(1, 3)))
        cut = [
            c.family == "blob" or c.family == "text" and self.dice.random() < 0.2 for c in columns
        ]
        return [c.name + "(3)" * short for c, short in zip(columns, cut, strict=True)] or ["id"]

    def index(self, name, may_be_unique):
        unique = "UNIQUE" if may_be_unique and self.dice.random() < 0.3 else ""
        using = self.dice.choice(["", "", "USING HASH", "USING BTREE"])
        return f"{unique} KEY {name} ({', '.join(self.parts())}) {using}"

    def partitioning(self):
        dice, column = self.dice, self.dice.choice(self.columns)
        functions = PARTITION_FUNCTIONS.get(column.family)
        number = dice.choice(functions).format(column.name) if functions else "id"
        key = column.name if column.family not in ("blob", "json", "shape") else "id"
        linear, count = dice.choice(["", "LINEAR"]), dice.randrange(2, 6)
        ranges = "(PARTITION a VALUES LESS THAN ({}), PARTITION b VALUES LESS THAN (MAXVALUE))"
        # A DATE's bound with a time of day is refused.
        bound = "'2001-02-03'" if column.family == "date" else column.value()
        return "PARTITION BY " + dice.choice(
            [
                f"{linear} KEY ({key}) PARTITIONS {count}",
                f"KEY ALGORITHM = 1 ({key}) PARTITIONS {count}",
                f"{linear} HASH ({number}) PARTITIONS {count}",
                f"RANGE ({number}) {ranges.format(20)}",
                f"RANGE COLUMNS ({key}) {ranges.format(9 if key == 'id' else bound)}",
                "LIST (id % 3) (PARTITION a VALUES IN (0, 2), PARTITION b VALUES IN (1))",
                f"RANGE (id) SUBPARTITION BY KEY ({key}) SUBPARTITIONS 2 {ranges.format(9)}",
            ]
        )

    def create(self, parent):
        dice = self.dice
        is_partitioned = dice.random() < 0.35
        engine = dice.choice(["InnoDB"] * 4 + ["MyISAM"])
        lines = ["id INT NOT NULL", *(f"{c.name} {c.type}" for c in self.columns)]
        for i in range(dice.choice([0, 0, 1, 2])):
            lines.append(self.generated(f"g{i}"))
            if dice.random() < 0.6 and (engine == "InnoDB" or "STORED" in lines[-1]):
                lines.append(f"KEY (g{i})")
        lines += [self.index(f"k{i}", not is_partitioned) for i in range(dice.randrange(3))]
        lines.append(
            "KEY (id)" if is_partitioned else dice.choice(["PRIMARY KEY (id)", "UNIQUE (id)"])
        )
        if parent and not is_partitioned:
            reference = f"REFERENCES {parent.name} (id) ON DELETE CASCADE"
            lines.append(dice.choice([f"FOREIGN KEY (id) {reference}", f"up INT {reference}"]))
        if dice.random() < 0.2:
            lines.append("CHECK (id < 3)")
        layout = dice.choice(["DYNAMIC", "COMPACT", "REDUNDANT", "COMPRESSED", "DEFAULT"])
        return (
            f"CREATE TABLE {self.name} ({', '.join(lines)}) ENGINE = {engine}"
            f" ROW_FORMAT = {layout} {self.partitioning() if is_partitioned else ''}"
        )

    def value_for(self, column):
        return "NULL" if self.dice.random() < 0.1 else str(column.value())

    def insert(self, count):
        self.rows += count
        rows = (
            f"({row}, {', '.join(map(self.value_for, self.columns))})"
            for row in range(self.rows - count, self.rows)
        )
        names = ", ".join(column.name for column in self.columns)
        return f"INSERT IGNORE INTO {self.name} (id, {names}) VALUES {', '.join(rows)}"

    def change(self):
        dice, column, row = (
            self.dice,
            self.dice.choice(self.columns),
            self.dice.randrange(self.rows),
        )
        name = f"x{dice.randrange(999)}"
        return dice.choice(
            [
                lambda: self.insert(3),
                lambda: f"UPDATE {self.name} SET {column.name} = {self.value_for(column)}"
                f" WHERE id = {row}",
                lambda: f"DELETE FROM {self.name} WHERE id % 9 = {row % 9}",
                lambda: f"ALTER TABLE {self.name} "
                + dice.choice(
                    [
                        f"ADD {self.index(name, False)}",
                        f"ADD {self.generated(name)}",
                        f"ADD {name} INT DEFAULT 5",
                        "FORCE",
                    ]
                ),
            ]
        )()


class Schema:
    """A database with two tables and a routine, and an account of the same name."""

    def __init__(self, dice, name, collations):
        self.dice, self.name = dice, name
        self.tables = [Table(dice, f"{name}.t{i}", collations) for i in range(2)]
        self.account = f"{name}@localhost"

    def grant(self, verb="GRANT"):
        scope, choices = self.dice.choice([("*.*", PRIVILEGES), ("test.*", OF_A_DATABASE)])
        privileges = ", ".join(self.dice.sample(choices, self.dice.randrange(1, 4)))
        return (
            f"{verb} {privileges} ON {scope} {'TO' if verb == 'GRANT' else 'FROM'} {self.account}"
        )

    def account_change(self):
        row = f"WHERE User = '{self.name}'"
        return self.dice.choice(
            [
                [self.grant()],
                [self.grant("REVOKE")],
                [f"ALTER USER {self.account} ACCOUNT {self.dice.choice(['LOCK', 'UNLOCK'])}"],
                [f"SET PASSWORD FOR {self.account} = '{self.dice.choice(['pw', 'other'])}'"],
                [
                    "SET binlog_format = ROW",
                    f"UPDATE mysql.user SET {self.dice.choice(['Super', 'Repl_slave'])}_priv"
                    f" = {self.dice.choice([1, 2])} {row}",
                    f"UPDATE mysql.db SET Select_priv = {self.dice.choice([1, 2])} {row}",
                    "FLUSH PRIVILEGES",
                ],
            ]
        )

    def create(self):
        parent, child = self.tables
        return [
            f"CREATE DATABASE {self.name}",
            parent.create(None),
            child.create(parent),
            *(table.insert(25) for table in self.tables),
            f"CREATE FUNCTION {self.name}.f(a VARCHAR(9)) RETURNS INT READS SQL DATA"
            f" CASE a WHEN 'all' THEN RETURN (SELECT COUNT(*) FROM {parent.name});"
            " ELSE RETURN 0; END CASE",
            f"CREATE USER {self.account} IDENTIFIED BY 'pw'",
            self.grant(),
            *self.account_change(),
        ]

    def changes(self):
        statements = []
        for _ in range(6):
            statements.append(f"SET binlog_format = {self.dice.choice(['ROW', 'MIXED'])}")
            statements.append(self.dice.choice(self.tables).change())
        return statements + self.account_change()
