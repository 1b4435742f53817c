# SPDX-License-Identifier: GPL-2.0-only
"""Our own series keeps to the rules for patches."""

import pytest

from lib.command import REPOSITORY
from lib.series import MAX_ADDED_LINES, read_series

FOLDER = REPOSITORY / "patches" / "10.11"


def test_every_patch_is_listed():
    assert sorted(patch.path for patch in read_series(FOLDER)) == sorted(FOLDER.glob("*.patch"))


@pytest.mark.parametrize("patch", read_series(FOLDER), ids=lambda patch: patch.path.stem)
def test_a_patch_is_a_small_hook_that_says_why(patch):
    title, reason, *_ = patch.header().splitlines()
    assert title.startswith("Description: ") and reason.startswith(" ")
    assert patch.files()
    assert patch.added_code_lines() <= MAX_ADDED_LINES
