# SPDX-License-Identifier: GPL-2.0-only
"""The little that has to be known of SQL's spelling."""

import re

# Tests come in many character sets. This one keeps every byte as it is.
ENCODING = "latin-1"
_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
QUOTED = rf"{_STRING}|`[^`]*+`"
COMMENT = r"/\*(?!M?!).*?\*/|(?:#|--[ \t])[^\n]*"
_NOT_CODE = re.compile(rf"({_STRING})|`([^`]*)`|{COMMENT}|/\*M?!\d*|\*/", re.DOTALL)


def code_of(statement: str) -> str:
    """In lower case on one line, with empty strings, and without comments and backticks."""
    code = _NOT_CODE.sub(lambda found: "''" if found[1] else f" {found[2] or ''} ", statement)
    return re.sub(r" ?\. ?", ".", " ".join(code.lower().split()))


def outer_level(code: str) -> str:
    """With every pair of parentheses emptied."""
    kept, depth = [], 0
    for piece in re.split(r"([()])", code):
        depth -= piece == ")"
        if depth <= 0:
            kept.append(piece)
        depth += piece == "("
    return "".join(kept)


def verb_of(code: str) -> str:
    """Such as "select", "create table" or "show create view"."""
    kinds = "table|view|procedure|function|trigger|event|index|database"
    found = re.match(rf"(show create|create|alter|drop)\b.*?\b({kinds})", code)
    if found:
        return f"{found[1]} {found[2]}"
    found = re.search(r"show (full )?\w+|\w+", code)
    return found[0] if found else ""


def character_set_of(text: str) -> str:
    try:
        text.encode(ENCODING).decode()
    except UnicodeDecodeError:
        return "latin1"
    return "utf8mb4"


def readable(text: str, limit: int | None = None) -> str:
    """On one line, and safe for a terminal."""
    line = " ".join(text.encode(ENCODING).decode(errors="backslashreplace").split())
    line = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line[:limit])
    return line + ("..." if limit and len(line) >= limit else "")
