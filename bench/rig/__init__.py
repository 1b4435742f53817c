# SPDX-License-Identifier: GPL-2.0-only
"""The benchmark, and the servers and disks that it shares with tests/."""
