# Runs $statement cold, and then without prefetch; both must lock and change the same.
--let $footprint= SELECT CONCAT_WS(' ', trx_rows_locked, trx_lock_structs, trx_rows_modified) FROM information_schema.innodb_trx WHERE trx_mysql_thread_id = CONNECTION_ID()
--source restart_cold.inc
--disable_query_log
--disable_result_log
--source start_counting.inc
BEGIN;
eval $statement;
--source stop_counting.inc
--let $with_prefetch= `$footprint`
ROLLBACK;
--source expect.inc

--source restart_cold.inc
--disable_query_log
--disable_result_log
SET innodb_prefetch_pages = 0;
BEGIN;
eval $statement;
--let $without= `$footprint`
ROLLBACK;
--enable_result_log
--enable_query_log
--let $same= `SELECT '$with_prefetch' = '$without' AND '$without' + 0 > 100`
--echo #   same locks and changes: $same
