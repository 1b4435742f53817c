# SPDX-License-Identifier: GPL-2.0-only
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "23 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    container:
      image: debian:12
      # The simulated disks need FUSE and loop devices, and injected faults need ptrace.
      options: --privileged --init --shm-size=6g
    env:
      CCACHE_DIR: /var/cache/ccache
    steps:
      # Without git, the next step would unpack an archive, and the linters list files with git.
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates git
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
          post-cleanup: none
      - uses: actions/cache@v4
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run

  # It fails while we are behind, which is what makes GitHub send a notification.
  new-upstream-release:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates python3
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/update --check
