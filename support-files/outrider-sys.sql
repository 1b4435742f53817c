-- SPDX-License-Identifier: GPL-2.0-only
-- Views that show what Outrider has saved, and where the server still waits. See docs/monitoring.md.
-- They read only status variables, so stock MariaDB can open them too.

-- A replica has counters of its own, and a GTID that only it had would break a failover.
SET @outrider_log_bin = @@sql_log_bin, sql_log_bin = 0;

CREATE OR REPLACE DEFINER = 'mariadb.sys'@'localhost' SQL SECURITY INVOKER
VIEW sys.outrider_counters AS
SELECT LOWER(variable_name) AS name, CAST(variable_value AS SIGNED) AS value
FROM information_schema.global_status
WHERE variable_name RLIKE '^(innodb_(prefetch|page_waits)|binlog_in_redo)_';

CREATE OR REPLACE DEFINER = 'mariadb.sys'@'localhost' SQL SECURITY INVOKER
VIEW sys.outrider_prefetch_savings AS
SELECT requested AS pages_requested,
       used AS pages_used,
       GREATEST(used - foreseen, 0) AS waits_avoided,
       ROUND(unforeseen_usec / NULLIF(unforeseen, 0) / 1000, 3) AS ms_per_unforeseen_wait,
       -- Without prefetch, each used page would have been an unforeseen wait.
       ROUND(GREATEST(used * unforeseen_usec / NULLIF(unforeseen, 0) - foreseen_usec, 0) / 1000000, 3)
         AS estimated_seconds_saved
FROM (
  SELECT SUM(IF(name LIKE '%pages_requested', value, 0)) AS requested,
         GREATEST(SUM(CASE WHEN name LIKE '%pages_requested' THEN value
                           WHEN name RLIKE 'pages_(unreached|evicted|ahead)$' THEN -value
                           ELSE 0 END), 0) AS used,
         SUM(IF(name RLIKE '_foreseen$', value, 0)) AS foreseen,
         SUM(IF(name RLIKE '_foreseen_usec$', value, 0)) AS foreseen_usec,
         SUM(IF(name RLIKE '_unforeseen$', value, 0)) AS unforeseen,
         SUM(IF(name RLIKE '_unforeseen_usec$', value, 0)) AS unforeseen_usec
  FROM sys.outrider_counters
) AS totals;

CREATE OR REPLACE DEFINER = 'mariadb.sys'@'localhost' SQL SECURITY INVOKER
VIEW sys.outrider_commit_savings AS
SELECT carried AS groups_with_one_sync,
       fallbacks AS groups_not_carried,
       ROUND(100 * carried / NULLIF(carried + fallbacks, 0), 1) AS percent_carried,
       background AS background_syncs,
       GREATEST(carried - background, 0) AS syncs_saved
FROM (
  SELECT SUM(IF(name LIKE '%groups_carried', value, 0)) AS carried,
         SUM(IF(name LIKE '%fallbacks%', value, 0)) AS fallbacks,
         SUM(IF(name LIKE '%background_syncs', value, 0)) AS background
  FROM sys.outrider_counters
) AS totals;

CREATE OR REPLACE DEFINER = 'mariadb.sys'@'localhost' SQL SECURITY INVOKER
VIEW sys.outrider_commit_fallbacks AS
SELECT SUBSTRING_INDEX(name, '_', -1) AS reason,
       value AS groups_not_carried,
       CASE SUBSTRING_INDEX(name, '_', -1)
         WHEN 'backlog' THEN 'Check whether the disk keeps up with the binary log.'
         WHEN 'ddl' THEN 'DDL always takes two syncs.'
         WHEN 'engine' THEN 'Move the tables that you write to InnoDB.'
         WHEN 'galera' THEN 'A Galera node always commits as stock does.'
         WHEN 'settings' THEN 'Check sync_binlog and innodb_flush_log_at_trx_commit.'
         WHEN 'size' THEN 'Large transactions gain nothing. Try binlog_row_image=MINIMAL for wide rows.'
         WHEN 'space' THEN 'Free some room on the disk of the binary log.'
         WHEN 'volume' THEN 'Put the binary log and the redo log on one file system.'
         WHEN 'xa' THEN 'XA always takes two syncs.'
       END AS advice
FROM sys.outrider_counters
WHERE name LIKE '%fallbacks%' AND value > 0
ORDER BY value DESC;

CREATE OR REPLACE DEFINER = 'mariadb.sys'@'localhost' SQL SECURITY INVOKER
VIEW sys.outrider_waits AS
SELECT CONCAT(SUBSTRING_INDEX(wait, '_', -1), ' page') AS waits_for,
       SUBSTRING_INDEX(wait, '_', 1) AS work,
       waits,
       ROUND(usec / 1000000, 3) AS seconds,
       ROUND(usec / waits / 1000, 3) AS ms_per_wait
FROM (
  SELECT REGEXP_REPLACE(name, '^innodb_page_waits_|_usec$', '') AS wait,
         SUM(IF(name LIKE '%usec', 0, value)) AS waits,
         SUM(IF(name LIKE '%usec', value, 0)) AS usec
  FROM sys.outrider_counters
  WHERE name LIKE 'innodb_page_waits%'
  GROUP BY wait
) AS pages
WHERE waits > 0
UNION ALL
SELECT waits_for, work, waits, ROUND(ms / 1000, 3), ROUND(ms / waits, 3)
FROM (
  SELECT 'row lock' AS waits_for, 'any' AS work,
         SUM(IF(variable_name LIKE '%waits', CAST(variable_value AS SIGNED), 0)) AS waits,
         SUM(IF(variable_name LIKE '%time', CAST(variable_value AS SIGNED), 0)) AS ms
  FROM information_schema.global_status
  WHERE variable_name IN ('innodb_row_lock_waits', 'innodb_row_lock_time')
  UNION ALL
  SELECT 'semi-sync replica', 'commit',
         SUM(IF(variable_name LIKE '%waits', CAST(variable_value AS SIGNED), 0)),
         SUM(IF(variable_name LIKE '%time', CAST(variable_value AS SIGNED), 0)) / 1000
  FROM information_schema.global_status
  WHERE variable_name IN ('rpl_semi_sync_master_tx_waits', 'rpl_semi_sync_master_tx_wait_time')
) AS others
WHERE waits > 0
ORDER BY seconds DESC;

SET sql_log_bin = @outrider_log_bin;
