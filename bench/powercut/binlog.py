# SPDX-License-Identifier: GPL-2.0-only
"""Replays the binary log, as mariadb-binlog decodes it, onto a model of the database."""

import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .contents import Change, Contents, Ddl, Prepare, Resolve, Row, Write, is_ddl, row_of
from .faults import Fault, Kind

_IMAGE = r"###   @1=(\d+)\n###   @2=(\d+)\n###   @3='(\w*)'\n"
_EVENT = re.compile(
    r"^(?:#\d{6} .*\tGTID \d+-\d+-(?P<gtid>\d+).*"
    r"|### (?P<verb>INSERT INTO|UPDATE|DELETE FROM) `test`\.`(?P<table>\w+)`\n"
    rf"(?:### WHERE\n(?P<before>{_IMAGE}))?(?:### SET\n(?P<after>{_IMAGE}))?"
    r"|XA (?P<xa>PREPARE|COMMIT|ROLLBACK) X'(?P<xid>\w+)'.*"
    r"|(?P<statement>(?:COMMIT|CREATE|DROP|RENAME|ALTER)\b.*))",
    re.MULTILINE,
)


@dataclass
class Group:
    """The events under one GTID."""

    sequence: int
    changes: list[Change] = field(default_factory=list)
    before_images: list[Write] = field(default_factory=list)
    complete: bool = False


def _image(text: str) -> tuple[int, Row]:
    fields = re.match(_IMAGE, text)
    assert fields
    return int(fields[1]), row_of(int(fields[2]), fields[3])


def _add_event(group: Group, event: re.Match[str]) -> None:
    if table := event["table"]:
        key, row = _image(event["after"] or event["before"])
        before = _image(event["before"])[1] if event["before"] else None
        group.before_images.append(Write(table, key, before))
        group.changes.append(Write(table, key, row if event["after"] else None))
        return
    group.complete = True
    if event["xa"]:
        xid = bytes.fromhex(event["xid"]).decode()
        prepare = Prepare(xid, group.changes)
        group.changes = [
            prepare if event["xa"] == "PREPARE" else Resolve(xid, event["xa"] == "COMMIT")
        ]
    elif is_ddl(event["statement"]):
        group.changes.append(Ddl(event["statement"]))


def _groups(decoded: str) -> Iterator[Group]:
    group = None
    for event in _EVENT.finditer(decoded):
        if event["gtid"]:
            if group:
                yield group
            group = Group(int(event["gtid"]))
        elif not group or group.complete:
            raise Fault(Kind.BINLOG, f"an event outside any GTID: {event[0][:200]}")
        else:
            _add_event(group, event)
    if group:
        yield group


def decode(program: Path, files: Sequence[Path]) -> str:
    options = ["--verify-binlog-checksum", "--verbose", "--base64-output=decode-rows"]
    result = subprocess.run(
        [program, "--no-defaults", *options, "--skip-annotate-row-events", *files],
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
            # No transaction of the clients writes a row twice.
            for image in group.before_images:
                if self.contents.tables[image.table].rows.get(image.id) != image.row:
                    raise KeyError(image)
            self.contents.apply(group.changes)
        except KeyError as missing:
            message = f"GTID {group.sequence} needs {missing}, which the log did not leave"
            raise Fault(Kind.DIVERGED, message) from None
