# SPDX-License-Identifier: GPL-2.0-only
"""What the commands in scripts/ share."""
