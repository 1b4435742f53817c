# Commits that really sync. InnoDB maps a redo log in /dev/shm, and never syncs it.
--source include/have_innodb.inc
--source include/have_binlog_format_row.inc
--source include/not_embedded.inc
if (`SELECT @@datadir LIKE '/dev/shm/%'`)
{
  --skip NOT TESTED: needs a vardir outside /dev/shm; use scripts/mtr VARIANT --on-disk
}
CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB STATS_PERSISTENT=0;
CREATE FUNCTION counter(name VARCHAR(64)) RETURNS BIGINT READS SQL DATA RETURN
  (SELECT variable_value FROM information_schema.global_status WHERE variable_name = name);
