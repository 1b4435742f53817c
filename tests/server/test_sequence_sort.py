# SPDX-License-Identifier: GPL-2.0-only
"""A sort that keeps only positions must find each row of a SEQUENCE table again."""

from hashlib import sha256

TABLES = {
    "seq_1_to_2999": range(1, 3000),
    "seq_2999_to_1": range(1, 3000),
    "seq_0_to_900_step_9": range(0, 901, 9),
    "seq_900_to_0_step_9": range(0, 901, 9),
}


def by_hash(numbers):
    return sorted(numbers, key=lambda number: sha256(str(number).encode()).hexdigest())


def test_a_sort_gives_every_row_in_order(new_server):
    with new_server().running() as sql:

        def column(query):
            return [value for (value,) in sql(query)]

        # 11.8's default collation makes this key too long to carry the row beside it.
        assert column("SELECT seq FROM seq_1_to_2999 ORDER BY SHA2(seq, 256)") == by_hash(
            range(1, 3000)
        )

        sql("SET max_length_for_sort_data = 4")
        for buffer_size in 2**21, 2**14:
            sql("SET sort_buffer_size = %s", buffer_size)
            for table, numbers in TABLES.items():
                query = f"SELECT seq FROM {table} {{}} ORDER BY SHA2(seq, 256)"
                assert column(query.format("")) == by_hash(numbers), table
                assert column(query.format("") + " LIMIT 5") == by_hash(numbers)[:5], table
                in_range = by_hash(number for number in numbers if number > 800)
                assert column(query.format("WHERE seq > 800")) == in_range, table
