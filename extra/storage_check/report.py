# SPDX-License-Identifier: GPL-2.0-only
"""Puts the findings into words, an option file's fragment, or JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict

from .findings import Findings, Place

JSON_VERSION = 1
# A smaller gain is within the error of the prediction.
_WORTH_A_TRADE = 1.15
_SHORT_QUEUE = 32


def printable(text: str) -> str:
    return text if text.isprintable() else ascii(text)


def _places(findings: Findings) -> dict[str, Place]:
    places = {"data": findings.data, "redo log": findings.redo, "binary log": findings.binlog}
    return {" and ".join(x for x in places if places[x] is it): it for it in places.values()}


def _warnings(findings: Findings) -> Iterator[str]:
    for roles, place in _places(findings).items():
        facts = place.facts
        if facts.is_mounted_with("nobarrier", "barrier=0") and facts.write_cache != "write through":
            yield f"The {roles} storage is mounted without barriers. A power cut can lose commits."
    size = findings.data.facts.queue_size or ""
    if size.isdigit() and int(size) < _SHORT_QUEUE:
        yield f"The data device queues only {size} requests, which limits prefetch."
    if findings.data.facts.scheduler in ("bfq", "cfq"):
        yield "The data device's scheduler can hold reads back; none and mq-deadline do not."


def option_file(findings: Findings) -> str:
    gains = findings.gains()
    preallocated, in_redo = gains["binlog_preallocate"], gains["binlog_in_redo"]
    lines = ["[mysqld]", "# With loose_, stock's programs still start."]
    lines.append("loose_innodb_prefetch_pages = 1024")
    if preallocated is None or in_redo is None:
        lines.append("# Syncs were not measured, so there is no advice on the faster commits.")
    elif in_redo >= _WORTH_A_TRADE:
        lines.append("# This acts only if you have set log_bin and sync_binlog=1.")
        lines.append("# After a crash, start Outrider once before you start stock.")
        lines.append("loose_binlog_in_redo = ON")
    else:
        lines.append("loose_binlog_in_redo = OFF")
        if preallocated >= _WORTH_A_TRADE:
            lines.append("# The next line speeds up sync_binlog=1, but fills the end of the active")
            lines.append("# binary log with zeros. Choose it only if nothing copies that file.")
            lines.append("# loose_binlog_preallocate = ON")
    return "\n".join(lines) + "\n"


def _describe(roles: str, place: Place) -> Iterator[str]:
    yield f"The {roles}: {printable(place.path)}"
    for name, value in asdict(place.facts).items():
        yield f"  {name.replace('_', ' '):<15}{printable(value or 'cannot tell')}"
    for depth, rate in (place.reads_by_depth or {}).items():
        yield f"  {f'{depth} at once':<15}{rate:,.0f} pages read a second"
    for name, rate in asdict(place.syncs).items() if place.syncs else ():
        yield f"  {name:<15}{rate:,.0f} syncs a second"
    for what, reason in place.cannot_tell.items():
        yield f"  {what:<15}cannot tell: {printable(reason)}"
    yield ""


def _conclusions(findings: Findings) -> Iterator[str]:
    subjects = {
        "cold_scan": "Prefetch, for a scan of a fragmented table that is not cached",
        "binlog_preallocate": "binlog_preallocate, for durable commits with a binary log",
        "binlog_in_redo": "binlog_in_redo, for the same commits",
    }
    yield "What one client can expect, against stock. The truth may be half or twice this."
    for name, gain in findings.gains().items():
        if gain is None:
            yield f"  {subjects[name]}: cannot tell."
        elif gain < _WORTH_A_TRADE:
            yield f"  {subjects[name]}: no real gain."
        else:
            yield f"  {subjects[name]}: about {gain:.1f} times as fast."
    if not findings.logs_share_a_file_system():
        yield "binlog_in_redo acts only if the redo log and the binary log are on one file system."
    skips, reason = findings.no_fsync_skips()
    verdicts = {
        True: "O_DIRECT_NO_FSYNC would skip some syncs, though only cheap ones",
        False: "O_DIRECT_NO_FSYNC would skip no sync",
        None: "Cannot tell whether O_DIRECT_NO_FSYNC would skip a sync",
    }
    yield f"{verdicts[skips]}: {reason}."
    yield from _warnings(findings)


def as_text(findings: Findings) -> str:
    lines = [x for roles, place in _places(findings).items() for x in _describe(roles, place)]
    return "\n".join([*lines, *_conclusions(findings), "", option_file(findings)])


def as_json(findings: Findings) -> str:
    content = {
        "version": JSON_VERSION,
        **asdict(findings),
        "gains": findings.gains(),
        "no_fsync_skips_syncs": findings.no_fsync_skips()[0],
        "warnings": list(_warnings(findings)),
        "option_file": option_file(findings),
    }
    return json.dumps(content, indent=2) + "\n"
