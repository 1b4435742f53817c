# SPDX-License-Identifier: GPL-2.0-only
"""Replays the binary log, as mariadb-binlog decodes it, onto a model of the database."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .changes import Advance, Change, Ddl, Increment, Insert, Prepare, Resolve, Write, apply
from .contents import Contents, Generator, Row, row_of
from .faults import Fault, Kind

_IMAGE = r"\n###   @1=(\d+)\n###   @2=(\d+)\n###   @3='(\w*)'"
_SEQUENCE_IMAGE = r"\n###   @1=(?P<next>\d+)(?:\n###   @[234]=\d+){3}\n###   @5=(?P<step>\d+)"
# Each event begins a line. A pattern that begins with the newline is searched much faster than ^.
_EVENT = re.compile(
    r"\n(?:#\d{6} [^\t]*\tGTID \d+-\d+-(?P<gtid>\d+).*"
    rf"|### INSERT INTO `test`\.`(?P<sequence>\w+)`\n### SET{_SEQUENCE_IMAGE}"
    r"|### (?:INSERT INTO|UPDATE|DELETE FROM) `test`\.`(?P<table>\w+)`"
    rf"(?:\n### WHERE(?P<before>{_IMAGE}))?(?:\n### SET(?P<after>{_IMAGE}))?"
    r"|(?P<begin>START TRANSACTION|XA START)"
    r"|XA (?P<xa>PREPARE|COMMIT|ROLLBACK) X'(?P<xid>\w+)'.*"
    r"|(?P<commit>COMMIT)\b"
    r"|(?P<dml>(?:INSERT|UPDATE|DELETE) .*)"
    r"|(?P<ddl>(?:CREATE|DROP|RENAME|ALTER|TRUNCATE) .*))"
)
_DML = re.compile(
    r"INSERT INTO (?P<into>\w+) VALUES |(?:DELETE FROM|UPDATE) (?P<table>\w+)"
    r"(?: SET version = (?:(?P<raised>version \+ 1)"
    r"|(?P<version>\d+), payload = '(?P<payload>\w*)'))?"
    r" WHERE id = (?P<id>\d+)"
)


@dataclass
class Group:
    """The events under one GTID."""

    sequence: int
    is_transaction: bool = False
    definitions: list[Change] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    before_images: list[Write] = field(default_factory=list)
    complete: bool = False


def _image(text: str) -> tuple[int, Row]:
    fields = re.match(_IMAGE, text)
    assert fields
    return int(fields[1]), row_of(int(fields[2]), fields[3])


def _changes_of(statement: str) -> list[Change]:
    parts = _DML.match(statement)
    if not parts:
        raise Fault(Kind.BINLOG, f"a statement that no client sent: {statement[:200]}")
    if table := parts["into"]:
        return [
            Insert(table, int(key), row_of(int(version), payload))
            for key, version, payload in re.findall(r"\((\d+),(\d+),'(\w*)'\)", statement)
        ]
    if parts["raised"]:
        return [Increment(parts["table"], int(parts["id"]))]
    row = row_of(int(parts["version"]), parts["payload"]) if parts["version"] else None
    return [Write(parts["table"], int(parts["id"]), row)]


def _add_event(group: Group, event: re.Match[str]) -> None:
    if table := event["table"]:
        key, row = _image(event["after"] or event["before"])
        before = _image(event["before"])[1] if event["before"] else None
        group.before_images.append(Write(table, key, before))
        group.changes.append(Write(table, key, row if event["after"] else None))
    elif event["begin"]:
        group.is_transaction = True
    elif event["dml"]:
        group.changes += _changes_of(event["dml"])
    elif name := event["sequence"]:
        group.changes.append(Advance(name, Generator(int(event["next"]), int(event["step"]))))
    elif event["ddl"]:
        group.definitions.append(Ddl(event["ddl"]))
        # The rows of CREATE ... SELECT follow.
        group.complete = not group.is_transaction
    else:
        group.complete = True
        if event["xa"]:
            xid = bytes.fromhex(event["xid"]).decode()
            prepare = Prepare(xid, group.changes)
            group.changes = [
                prepare if event["xa"] == "PREPARE" else Resolve(xid, event["xa"] == "COMMIT")
            ]


def _groups(decoded: str) -> Iterator[Group]:
    group = None
    for event in _EVENT.finditer(decoded):
        if event["gtid"]:
            if group:
                yield group
            group = Group(int(event["gtid"]))
        elif not group or group.complete:
            raise Fault(Kind.BINLOG, f"an event outside any GTID: {event[0].strip()[:200]}")
        else:
            _add_event(group, event)
    if group:
        yield group


def decode(command: Sequence[str | Path], files: Sequence[str | Path]) -> str:
    """The command is mariadb-binlog, with the options that say where the files are."""
    options = ["--verify-binlog-checksum", "--verbose", "--base64-output=decode-rows"]
    result = subprocess.run(
        [*command, *options, "--skip-annotate-row-events", *files],
        check=False,
        capture_output=True,
        text=True,
        errors="replace",
    )
    # The exit status is 0 after some errors in a file that was not closed.
    if result.returncode or result.stderr:
        raise Fault(Kind.BINLOG, f"mariadb-binlog: {result.stderr.strip() or result.returncode}")
    return result.stdout


class Replay:
    def __init__(self) -> None:
        self.contents = Contents()
        self.sequence = 0

    def advance(self, decoded: str) -> None:
        """Applies the groups that are new. Each GTID must follow the one before it."""
        previous = None
        for group in _groups(decoded):
            if previous is not None and group.sequence != previous + 1:
                raise Fault(Kind.GTID, f"GTID {group.sequence} follows {previous}")
            previous = group.sequence
            if not group.complete:
                # The server would give the same GTID to its next transaction.
                raise Fault(Kind.BINLOG, f"the events of GTID {group.sequence} have no end")
            if group.sequence > self.sequence:
                self._apply(group)

    def _apply(self, group: Group) -> None:
        if group.sequence != self.sequence + 1:
            raise Fault(Kind.GTID, f"the log resumes at {group.sequence} after {self.sequence}")
        self.sequence = group.sequence
        try:
            apply(self.contents, group.definitions)
            # No transaction of the clients writes a row twice.
            for image in group.before_images:
                if self.contents.tables[image.table].rows.get(image.id) != image.row:
                    raise KeyError(image)
            apply(self.contents, group.changes)
        except KeyError as missing:
            message = f"GTID {group.sequence} needs {missing}, which the log did not leave"
            raise Fault(Kind.DIVERGED, message) from None
