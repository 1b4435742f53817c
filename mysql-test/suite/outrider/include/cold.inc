# Runs $query on a cold pool, checks $expect (by default: most pages were prefetched and
# few in vain), and compares the rows with those that innodb_prefetch_pages=0 gives.
# $settings are assignments for the session. If $plan is set, the EXPLAIN must match it.
--source restart_cold.inc
--disable_query_log
--disable_ps2_protocol
--disable_warnings
if ($settings)
{
  eval SET $settings;
}
--source start_counting.inc
eval $query INTO OUTFILE '$MYSQLTEST_VARDIR/tmp/prefetch_on.txt';
--source stop_counting.inc
--source expect.inc

SET innodb_prefetch_pages = 0;
eval $query INTO OUTFILE '$MYSQLTEST_VARDIR/tmp/prefetch_off.txt';
--diff_files $MYSQLTEST_VARDIR/tmp/prefetch_on.txt $MYSQLTEST_VARDIR/tmp/prefetch_off.txt
--remove_file $MYSQLTEST_VARDIR/tmp/prefetch_on.txt
--remove_file $MYSQLTEST_VARDIR/tmp/prefetch_off.txt
SET innodb_prefetch_pages = DEFAULT;

if ($plan)
{
  --let $explained= `EXPLAIN FORMAT=JSON $query`
  --let $matches= `SELECT '$explained' RLIKE '(?s)$plan'`
  if (!$matches)
  {
    --echo FAILED, as the plan is: $explained
  }
  --echo #   plan: $plan
}
--enable_warnings
--enable_ps2_protocol
--enable_query_log
--let $settings=
--let $plan=
