# SPDX-License-Identifier: GPL-2.0-only
"""The statements that are not run, because they are unsafe or cannot be compared."""

import re

from .text import code_of

# These are also sought inside strings, since a string can be prepared and executed.
_ANYWHERE = {
    "reaches outside the server": (
        r"\b(change\s+(master|replication)|(start|stop|reset)\s+(all\s+)?(slave|replica|master)"
        r"|(create|alter|drop)\s+(or\s+replace\s+)?server|federated|spider|connection\s*=?\s*['\"]"
        r"|engine\s*=?\s*(connect|s3|sphinx)|outfile|dumpfile|load_file|load\s+(data|xml)"
        r"|(data|index)\s+directory|tablespace|soname|(un)?install\s+plugin|binlog\s+')"
    ),
    "changes the whole server": (
        r"\b(shutdown|kill\s|set\s+(global|password|role|default\s+role)\b|grant\s|revoke\s"
        r"|(create|alter|drop|rename)\s+(or\s+replace\s+)?(user|role)\b|xa\s+\w|purge\s"
        r"|cache\s+index|load\s+index|alter\s+instance|debug_sync|debug_dbug)"
        r"|\bset\b.*(,\s*global\s|@@global\.[\w.]+\s*:?=)"
    ),
    "uses the server's own schemas": (
        r"\b(mysql|sys|performance_schema|mtr)`?\s*\.\s*[`a-z*]"
        r"|\b(use|database|schema|exists|from|in)\s+`?(mysql|sys|\w+_schema)\b(?!`?\.)"
    ),
    "waits": r"\b(sleep|benchmark|master_pos_wait|master_gtid_wait)\s*\(|\bdelayed\b",
    "is not deterministic": (
        r"\b(rand|uuid|uuid_short|sysdate|connection_id|random_bytes|encrypt|version"
        r"|is_used_lock)\s*\("
        # The session's clock has to stay stopped.
        r"|\bset\b.*\btimestamp\s*=\s*(default|0|@)"
        r"|@@(\w+\.)?(\w*(dir|file|version|_id|socket|port|hostname|seed\d|_count)|optimizer_\w+)\b"
    ),
    "shows plans or statistics": (
        r"\b(explain|desc|describe)\s+(extended|partitions|format|select|insert|update|delete"
        r"|replace|for)\b|\bprocedure\s+analyse"
        r"|\binformation_schema`?\.`?(?!(columns|views|key_column_usage|parameters"
        r"|(table|referential)_constraints)\b.*\bwhere\b)"
    ),
}
_AT_THE_START = {
    "shows plans or statistics": (
        r"explain\b|(analyze|checksum|help|get)\b"
        r"|show (?!create (table|view|database|procedure|function)|(full )?(columns|fields|tables))"
    ),
    "ends the session": r"(commit|rollback)\b.*(?<!no) release|set\b.*\bcompletion_type",
    "changes the whole server": r"(flush|reset|backup)\b",
}


def _compiled(rules: dict[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    return [(reason, re.compile(pattern, re.DOTALL)) for reason, pattern in rules.items()]


_SOUGHT, _MATCHED = _compiled(_ANYWHERE), _compiled(_AT_THE_START)


def reason_to_leave_out(statement: str) -> str | None:
    code = code_of(statement)
    # A comment between two words hides them in the text, but not in the code.
    forms = statement.lower(), code
    for reason, pattern in _SOUGHT:
        if any(map(pattern.search, forms)):
            return reason
    return next((reason for reason, pattern in _MATCHED if pattern.match(code)), None)


_UNKNOWN_TO_MYSQL = {
    1064: "syntax",
    1109: "table",
    1115: "character set",
    1146: "table",
    1193: "variable",
    1243: "prepared statement",
    1273: "collation",
    1286: "engine",
    1305: "routine",
}
_WRONG_VALUE_FOR_VARIABLE = 1231


def reason_not_to_follow(error: int | None) -> str | None:
    """For what MySQL has refused. If only we ran it, the two states would part."""
    if error == _WRONG_VALUE_FOR_VARIABLE:
        return "5.7 does not know the setting"
    return (
        f"5.7 does not know the {_UNKNOWN_TO_MYSQL[error]}" if error in _UNKNOWN_TO_MYSQL else None
    )
