# Estimates the rows of $table that meet $range, through $key, and prints how many leaves
# that took and how the estimate compares with upstream's.
--let $explain= EXPLAIN SELECT pad FROM $table FORCE INDEX ($key) WHERE $range
--source restart_cold.inc
--let $leaves= query_get_value(SHOW GLOBAL STATUS LIKE 'Innodb_range_estimate_leaves_read', Value, 1)
--let $cold= query_get_value($explain, rows, 1)
--let $leaves_after= query_get_value(SHOW GLOBAL STATUS LIKE 'Innodb_range_estimate_leaves_read', Value, 1)
--let $actual= `SELECT COUNT(pad) FROM $table FORCE INDEX ($key) WHERE $range`
--let $warm= query_get_value($explain, rows, 1)
--let $upstream= query_get_value(SET STATEMENT innodb_range_estimator = leaves FOR $explain, rows, 1)
--disable_query_log
--vertical_results
eval SELECT $leaves_after - $leaves AS leaves_read, $cold = $warm AS same_when_cached,
  $cold = $actual AS exact, $cold / $upstream BETWEEN 0.7 AND 1.4 AS near_upstream,
  $cold / $actual BETWEEN 0.4 AND 2.6 AS near_truth;
--horizontal_results
--enable_query_log
