# SPDX-License-Identifier: GPL-2.0-only
"""Finds the SQL statements in a test of mysql-test, or in a plain file of SQL."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .text import COMMENT, ENCODING, QUOTED

# The commands of mysqltest that may be written without the two dashes.
_COMMAND = re.compile(
    r"(let|eval|evalp|source|delimiter|send|send_eval|query|query_vertical|query_horizontal|reap"
    r"|echo|error|connect|connection|disconnect|dirty_close|change_user|reset_connection|ping"
    r"|inc|dec|sleep|real_sleep|exec|system|perl|die|exit|skip|require|result_format|end"
    r"|character_set|mkdir|rmdir|chmod|diff_files|file_exists|list_files\w*|[a-z]+_files?\w*"
    r"|(?:en|dis)able_\w+|replace_\w+|sync_\w+|save_master_pos|\w+_results?|shutdown_server"
    r"|send_shutdown|send_quit|(?:start|end)_timer)\b\s*(.*)",
    re.IGNORECASE | re.DOTALL,
)
_WITH_SQL = {"send", "query", "query_vertical", "query_horizontal"}
_WITH_VARIABLES = {"eval", "evalp", "send_eval"}
_WITH_BODY = {"perl", "write_file", "append_file"}
# These examine or steer the test's server, and test nothing.
_HARNESS = re.compile(r"include/(have_|not_|no_|wait_|count_sess|check|rpl_|master-|\w*mysqld\b)")
_SPACE = re.compile(r"(?:\s+|#[^\n]*)*")
_BLOCK = re.compile(r"(?:--\s*)?(?:if|while)\s*\((.*?)\)\s*\{", re.IGNORECASE | re.DOTALL)
_VARIABLE = re.compile(r"\\([$\\\"])|\$(\w+)")
_DEEPEST_INCLUDE = 8


@dataclass(frozen=True)
class Statement:
    text: str
    file: Path
    line: int


@cache
def _up_to(delimiter: str) -> re.Pattern[str]:
    end = re.escape(delimiter)
    return re.compile(rf"((?:(?!{end})(?:{QUOTED}|{COMMENT}|.))*+)(?:{end})?", re.DOTALL)


class Reader:
    """Follows includes and literal variables. A loop's body is read once."""

    def __init__(self, test_root: Path) -> None:
        self._test_root = test_root
        self._delimiter = ";"
        # None stands for a value that only a server could give.
        self._variables: dict[str, str | None] = {}

    def statements(self, file: Path, depth: int = 0) -> Iterator[Statement]:
        for line, command, argument in self._commands(file):
            text = None
            if command == "source" and depth < _DEEPEST_INCLUDE:
                if included := self._include(argument, file):
                    yield from self.statements(included, depth + 1)
            elif command == "delimiter":
                self._delimiter = argument or ";"
            elif command == "let":
                self._assign(argument)
            elif command in _WITH_VARIABLES:
                text = self._expand(argument)
            elif command in _WITH_SQL:
                text = argument
            if text:
                yield Statement(text, file, line)

    def _commands(self, file: Path) -> Iterator[tuple[int, str, str]]:
        source = file.read_bytes().decode(ENCODING)
        blocks: list[bool] = []
        position, counted, line = 0, 0, 1
        while (start := _end_of(_SPACE, source, position)) < len(source):
            line += source.count("\n", counted, start)
            counted = start
            if block := _BLOCK.match(source, start):
                blocks.append(self._holds(block[1]))
                position = block.end()
            elif source[start] == "}":
                del blocks[-1:]
                position = start + 1
            else:
                command, argument, position = self._command_at(source, start, file)
                if command in _WITH_BODY:
                    position = _after_body(source, position, command, argument)
                elif all(blocks):
                    yield line, command, argument

    def _command_at(self, source: str, start: int, file: Path) -> tuple[str, str, int]:
        dashed = source.startswith("--", start)
        plain_sql = file.suffix == ".sql"
        if dashed or (plain_sql and source[start : start + 10].lower() == "delimiter "):
            end = _end_of(re.compile(".*"), source, start)
            if dashed and plain_sql:
                return "", "", end
            text = source[start:end].removeprefix("--").strip()
        else:
            found = _up_to(self._delimiter).match(source, start)
            assert found
            text, end = found[1].strip(), found.end()
        if command := _COMMAND.match(text):
            return command[1].lower(), command[2], end
        return ("" if dashed else "query"), text, end

    def _include(self, argument: str, parent: Path) -> Path | None:
        name = (self._expand(argument) or "").rstrip(";")
        if _HARNESS.match(name):
            return None
        places = parent.parent / name, self._test_root / name
        return next((place for place in places if place.is_file()), None)

    def _assign(self, argument: str) -> None:
        name, _, value = (part.strip() for part in argument.partition("="))
        from_server = value.startswith(("`", "query_get_value"))
        self._variables[name.lstrip("$")] = None if from_server else self._expand(value)

    def _expand(self, text: str) -> str | None:
        def value(found: re.Match[str]) -> str:
            known = found[1] or self._variables[found[2]]
            if known is None:
                raise KeyError(found[2])
            return known

        try:
            return _VARIABLE.sub(value, text)
        except KeyError:
            return None

    def _holds(self, condition: str) -> bool:
        """False if only a server could tell."""
        parts = re.fullmatch(r"\s*(!?)\s*\$(\w+)\s*(?:([=!]=)\s*(.*?)\s*)?", condition)
        if not parts or (value := self._variables.get(parts[2], "")) is None:
            return False
        if parts[3]:
            return (value == self._expand(parts[4].strip("'\""))) == (parts[3] == "==")
        return (value in ("", "0")) == bool(parts[1])


def _end_of(pattern: re.Pattern[str], source: str, start: int) -> int:
    found = pattern.match(source, start)
    return found.end() if found else start


def _after_body(source: str, start: int, command: str, argument: str) -> int:
    words = argument.rstrip(";").split()[0 if command == "perl" else 1 :]
    marker = re.escape(words[0] if words else "EOF")
    found = re.compile(rf"^\s*{marker}\s*$", re.MULTILINE).search(source, start)
    return found.end() if found else len(source)
