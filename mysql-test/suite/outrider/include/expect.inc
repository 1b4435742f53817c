# Prints whether $expect holds, a condition on pages_read, requested and unreached.
if (!$expect)
{
  --let $expect= requested > 20 AND requested >= 0.7 * pages_read AND unreached <= 0.05 * requested
}
--let $holds= `SELECT $expect FROM (SELECT $read AS pages_read, $requested AS requested, $unreached AS unreached) AS pages`
if (!$holds)
{
  --echo FAILED with pages_read=$read requested=$requested unreached=$unreached:
}
--echo #   $expect
--let $expect=
