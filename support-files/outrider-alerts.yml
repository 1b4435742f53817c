# SPDX-License-Identifier: GPL-2.0-only
# Prometheus alert rules for the metrics of prometheus-mysqld-exporter. See docs/monitoring.md.
groups:
  - name: outrider
    rules:
      - alert: OutriderCommitsNotCarried
        expr: >-
          rate(mysql_global_status_binlog_in_redo_fallbacks_settings[5m])
          + rate(mysql_global_status_binlog_in_redo_fallbacks_volume[5m]) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: binlog_in_redo is on at {{ $labels.instance }}, but a setting keeps it idle.
          description: The view sys.outrider_commit_fallbacks and the error log name the cause.

      - alert: OutriderBinlogSyncBehind
        expr: rate(mysql_global_status_binlog_in_redo_fallbacks_backlog[5m]) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The binary log's background sync does not keep up at {{ $labels.instance }}.
          description: Commits are taking two syncs. Check the latency of the binary log's disk.

      - alert: OutriderBinlogDiskFull
        expr: >-
          rate(mysql_global_status_binlog_in_redo_fallbacks_space[5m])
          + rate(mysql_global_status_binlog_preallocate_pauses_for_space[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: The binary log's disk is nearly full at {{ $labels.instance }}.
          description: Commits stop when it is full. Archive and purge old binary logs now.

      # An idle server can rest at any age, so the rule also asks for writes.
      - alert: OutriderRedoLogNearlyFull
        expr: >-
          avg_over_time(mysql_global_status_innodb_checkpoint_age[5m])
          / mysql_global_status_innodb_checkpoint_max_age > 0.75
          and rate(mysql_global_status_innodb_lsn_current[5m]) * 900
          > mysql_global_status_innodb_checkpoint_max_age
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The redo log is too small for the writes at {{ $labels.instance }}.
          description: Raise innodb_log_file_size, as the runbook describes.

      - alert: OutriderRecoveredFromCrash
        expr: >-
          mysql_global_status_binlog_in_redo_bytes_restored
          + mysql_global_status_binlog_tail_bytes_trimmed
          + mysql_global_status_binlog_xa_reconciled > 0
          and mysql_global_status_uptime < 3600
        labels: {severity: warning}
        annotations:
          summary: The server at {{ $labels.instance }} repaired its binary log after a crash.
          description: The error log says what was restored or cut. Find out why the server crashed.

      - alert: OutriderPrefetchOff
        expr: mysql_global_variables_innodb_prefetch_pages == 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: Prefetch is turned off at {{ $labels.instance }}.
          description: Set innodb_prefetch_pages back to 1024, unless this is intended.

      - alert: OutriderPrefetchEvicted
        expr: >-
          rate(mysql_global_status_innodb_prefetch_pages_evicted[5m])
          > 0.05 * rate(mysql_global_status_innodb_prefetch_pages_requested[5m])
          and rate(mysql_global_status_innodb_prefetch_pages_requested[5m]) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Prefetched pages are evicted before their use at {{ $labels.instance }}.
          description: Raise innodb_buffer_pool_size, or lower innodb_prefetch_pages.

      - alert: OutriderPrefetchWasted
        expr: >-
          rate(mysql_global_status_innodb_prefetch_pages_unreached[5m])
          > 0.5 * rate(mysql_global_status_innodb_prefetch_pages_requested[5m])
          and rate(mysql_global_status_innodb_prefetch_pages_requested[5m]) > 100
        for: 30m
        labels: {severity: info}
        annotations:
          summary: Most prefetched pages go unused at {{ $labels.instance }}.
          description: Look for unused_pages in the slow log, and lower innodb_prefetch_pages for those sessions.

      - alert: OutriderStaleRowCounts
        expr: rate(mysql_global_status_innodb_range_row_counts_corrected[15m]) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: The optimizer keeps correcting stale row counts at {{ $labels.instance }}.
          description: Run ANALYZE TABLE on the tables that have grown.

      - alert: OutriderReplacedByStock
        expr: >-
          mysql_global_status_uptime
          and last_over_time(mysql_global_status_innodb_prefetch_pages_requested[1d])
          unless mysql_global_status_innodb_prefetch_pages_requested
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The server at {{ $labels.instance }} was Outrider within the last day, and no longer is.
          description: Check whether a package upgrade has installed mariadb-server in its place.
