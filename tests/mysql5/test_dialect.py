# SPDX-License-Identifier: GPL-2.0-only
"""Statements get 5.7's rows, column types and error numbers, on objects that 5.7 made."""

import pytest
from answers import answer, answers, raw_connection, read_cases

UTF8 = "--character-set-server=utf8mb4"


def make_shop(server, statements):
    with raw_connection(server) as connection:
        for statement in "CREATE DATABASE shop", "USE shop", *statements:
            assert answer(connection, statement)[0] != "error", statement


def without(one, other):
    """An answer, less the rows that both have if there are many."""
    if not isinstance(one[1], tuple) or not isinstance(other[1], tuple) or len(one[1]) < 10:
        return one
    return one[0], [row for row in one[1] if row not in other[1]]


@pytest.mark.parametrize("made_by", ["mysql", "ours"])
@pytest.mark.parametrize(
    "name",
    ["dialect.sql", "json.sql", "catalogue.sql", "indexes.sql", "conversions.sql", "errors.sql"],
)
def test_the_answers_are_57s(site, name, made_by):
    objects, cases = read_cases(name)
    with site.on_mysql(UTF8) as sql:
        make_shop(site.mysql, objects)
        expected = answers(site.mysql, cases)
        if made_by == "ours":
            sql("DROP DATABASE shop")
    site.take_over(UTF8)
    if made_by == "ours":
        make_shop(site.ours, objects)
    actual = answers(site.ours, cases)
    assert len(cases) > 20
    differing = [
        f"{case}\n   5.7: {without(theirs, ours)}\n  ours: {without(ours, theirs)}"
        for case in cases
        for theirs, ours in zip(expected[case], actual[case], strict=True)
        if theirs != ours
    ]
    assert not differing, "\n".join(differing)
