# Creates $table, of about 450 leaves in no physical order.
# $table_options may add options or partitions, and $table_keys more indexes.
--disable_query_log
--disable_result_log
eval CREATE TABLE $table (
  id INT PRIMARY KEY, a INT NOT NULL, grp INT NOT NULL, c INT NOT NULL,
  name VARCHAR(100) NOT NULL, pad CHAR(250) NOT NULL,
  KEY a (a), KEY grp (grp, c) $table_keys
) ENGINE=InnoDB CHARSET=latin1 $table_options;
# A first row keeps InnoDB from sorting the rest into a bulk load.
eval INSERT INTO $table VALUES (0, 0, 0, 0, '', '');
eval INSERT INTO $table
  SELECT seq, CONV(LEFT(MD5(seq), 8), 16, 10) % 12000, CONV(LEFT(SHA1(seq), 8), 16, 10) % 40,
         CONV(RIGHT(MD5(seq), 8), 16, 10) % 12000, REPEAT(MD5(seq % 2), 3), REPEAT(MD5(seq), 7)
  FROM seq_1_to_11999 ORDER BY SHA2(seq, 256);
eval ANALYZE TABLE $table;
--enable_result_log
--enable_query_log
--let $table_options=
--let $table_keys=
