# Empties the buffer pool, with no purge left to warm it, and opens $table.
--disable_query_log
SET GLOBAL innodb_fast_shutdown = 0;
--let $restart_noprint= 2
--source include/restart_mysqld.inc
--disable_query_log
--disable_result_log
eval SELECT 1 FROM $table LIMIT 0;
--enable_result_log
--enable_query_log
