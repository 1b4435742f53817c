# Sets $read, $requested and $unreached to the pages since start_counting.inc.
--let $read= query_get_value(SHOW GLOBAL STATUS LIKE 'Innodb_pages_read', Value, 1)
--let $requested= query_get_value(SHOW GLOBAL STATUS LIKE 'Innodb_prefetch_pages_requested', Value, 1)
--let $unreached= query_get_value(SHOW GLOBAL STATUS LIKE 'Innodb_prefetch_pages_unreached', Value, 1)
--let $read= `SELECT $read - $read_before`
--let $requested= `SELECT $requested - $requested_before`
--let $unreached= `SELECT $unreached - $unreached_before`
--let $still_ahead= query_get_value(SHOW GLOBAL STATUS LIKE 'Innodb_prefetch_pages_ahead', Value, 1)
if ($still_ahead)
{
  --die $still_ahead pages are still reserved after the statement
}
