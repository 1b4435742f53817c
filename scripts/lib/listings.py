# SPDX-License-Identifier: GPL-2.0-only
"""Upstream's results that list all variables or counters, ours among them."""

import difflib
import re
from pathlib import Path

from .command import REPOSITORY

REFERENCE = REPOSITORY / "docs" / "reference.md"


def documented_names(reference: Path = REFERENCE) -> dict[str, list[str]]:
    """The first column of the reference page's tables, by heading."""
    sections = re.split(r"(?m)^## (.*)\n", reference.read_text())[1:]
    return {
        heading: re.findall(r"(?m)^\| `-*([\w-]+)`", text)
        for heading, text in zip(sections[::2], sections[1::2], strict=True)
    }


def result_of(test: str, tree: Path) -> str:
    suite, name = test.split(".")
    folder = "mysql-test/main" if suite == "main" else f"mysql-test/suite/{suite}"
    return (
        f"{folder}/r/{name}.result" if (tree / folder / "r").is_dir() else f"{folder}/{name}.result"
    )


def foreign_changes(old: str, new: str, names: list[str]) -> list[str]:
    """The changed passages that mention none of `names`, or that lose lines."""

    def plain(text: str) -> str:
        return text.lower().replace("-", "_")

    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    changes = []
    matcher = difflib.SequenceMatcher(None, before, after, autojunk=False)
    # Neighbouring changes are one passage: our entries share lines with upstream's.
    for group in matcher.get_grouped_opcodes(2):
        edits = [edit for edit in group if edit[0] != "equal"]
        removed = "".join(f"-{x}" for _, start, end, _, _ in edits for x in before[start:end])
        added = "".join(f"+{x}" for _, _, _, start, end in edits for x in after[start:end])
        is_ours = any(plain(name) in plain(added) for name in names)
        if not is_ours or removed.count("\n") > added.count("\n"):
            changes.append(removed + added)
    return changes
