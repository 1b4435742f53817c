-- Values that are not of the type that they meet. The format is that of dialect.sql.
CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(20) CHARSET latin1, at DATETIME, keyed DATETIME, d DATE, fine DATETIME(6), tm TIME(3), p DECIMAL(65,30), y YEAR, KEY (keyed))
SET sql_mode = ''
INSERT INTO t VALUES (0, 0, 'zero', 0, 0, 0, 0, 0, 0, 0)
SET sql_mode = DEFAULT
INSERT INTO t VALUES (1, 5, 'a', '2020-01-15', '2020-01-15', '2020-01-15', '2020-01-31 23:59:59.7', '10:11:12.6', 1.5, 2020), (2, 6, 'b', '2020-02-15 10:00', '2020-02-15 10:00', '2020-02-15', NULL, NULL, NULL, NULL), (3, 7, 'c', '2020-03-15', '2020-03-15', '2020-03-15', NULL, NULL, 2, NULL), (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
CREATE VIEW late AS SELECT id FROM t WHERE at > '2020-02'
CREATE FUNCTION since(day VARCHAR(20)) RETURNS INT READS SQL DATA RETURN (SELECT COUNT(*) FROM t WHERE at > day)
-- CASES
-- Text and numbers that are no date.
SELECT id FROM t WHERE at >= '2020-02' ORDER BY id ; SELECT id FROM t WHERE keyed >= '2020-02' ORDER BY id
SELECT id FROM t WHERE d < '2020-02' ORDER BY id ; SELECT id FROM t WHERE keyed < '2021' ORDER BY id
SELECT id FROM t WHERE keyed <= '2020-02-15 24:00:00' ORDER BY id ; SELECT id FROM t WHERE DATE(at) > '2020-02-32'
SELECT id FROM t WHERE keyed = '' ; SELECT id FROM t WHERE d <> '' ORDER BY id ; SELECT id FROM t WHERE NOT (d = 'x') ORDER BY id
SELECT at = 'x', at <=> 'x', at > 'null' FROM t ORDER BY id
SELECT id FROM t WHERE at < 1581760800 ; SELECT id FROM t WHERE at = 1
SELECT id FROM late ORDER BY id ; SELECT since('2020-02'), since('2020-03-01'), since('2020-01')
SELECT * FROM (SELECT MAX(at) m FROM t GROUP BY id) g WHERE m > '2020-02' ORDER BY m
SET @a = '2020-02', @b = '2020-03-01' ; PREPARE p FROM 'SELECT id FROM t WHERE at > ? ORDER BY id' ; EXECUTE p USING @a ; EXECUTE p USING @b ; EXECUTE p USING @a
DELETE FROM t WHERE at >= '2120-02' ; UPDATE t SET n = 1 WHERE at >= '2120-02' ; SELECT COUNT(*), SUM(n) FROM t
SET sql_mode = '' ; DELETE FROM t WHERE at >= '2020-03' ; SELECT COUNT(*) FROM t
-- Text that is no number.
DELETE FROM t WHERE s = 0 ; DELETE t FROM t JOIN t u USING (id) WHERE u.s = 0 ; DELETE FROM t WHERE n / 0 ; SELECT COUNT(*) FROM t
DELETE IGNORE FROM t WHERE s = 0
UPDATE t SET y = 2001 WHERE n = '' ; DELETE FROM t WHERE n = '' ; UPDATE t SET n = n + ' ' + 1
INSERT INTO t (id, tm, y) VALUES (9, '', DATE '2021-02-03') ; SELECT tm, y FROM t WHERE id = 9
CREATE TABLE x (id INT PRIMARY KEY, s VARCHAR(9), v INT AS (s + 0), KEY (v)) ; INSERT IGNORE INTO x (id, s) VALUES (1, 'abc') ; SELECT COUNT(*) FROM x ; SET sql_mode = '' ; DELETE FROM x WHERE v = 0
CREATE TABLE x (s VARCHAR(9)) ENGINE=MyISAM ; INSERT INTO x VALUES ('0'), ('abc') ; DELETE FROM x WHERE s = 0
-- A zero date that is already stored.
SELECT DATE(at), CAST(d AS DATETIME), COALESCE(NULL, at), IFNULL(d, d), DAYNAME(DATE(at)), DATE(at) + INTERVAL 1 DAY FROM t WHERE id = 0
SELECT DATE(at) day, COUNT(*) FROM t GROUP BY day ORDER BY day ; SELECT DATE('0000-00-00')
SELECT DATE('2020-02-31'), CAST('2021-04-31' AS DATETIME), LAST_DAY('2020-02-31'), STR_TO_DATE('2020-02-31', '%Y-%m-%d')
-- Times as numbers.
SELECT ROUND(at), ROUND(at, -2), FLOOR(fine), CEIL(tm), ROUND(tm) FROM t WHERE id = 1
SELECT CAST(fine AS UNSIGNED), CAST(tm AS SIGNED), CAST(d AS SIGNED) FROM t WHERE id IN (1, 4) ORDER BY id
SELECT CAST(-1.5e0 AS UNSIGNED), CAST(TIME '-00:00:01.6' AS SIGNED), CONCAT(FROM_UNIXTIME('86400'))
SELECT GREATEST(d, '2020-02-01 10:00:00'), LEAST(at, '2020-2-1'), GREATEST(at, ''), GREATEST(at, '2020-02-01') + 0 > 0 FROM t WHERE id ORDER BY id
-- Decimals and bytes.
SELECT p / 3, p * p, ROUND(p, 35) FROM t ORDER BY id ; SELECT AVG(p) FROM t ; SET @p = 1.5 ; SELECT @p / 3
SELECT CONVERT(0x61E962 USING utf8), CONVERT(0xC3A9 USING utf8mb4), CONVERT(0xF09F9880 USING utf8)
SET sql_mode = '' ; SELECT CONVERT(b USING utf8mb4) FROM (SELECT 0x61E96262 b UNION SELECT 0xFF) x
-- ONLY_FULL_GROUP_BY.
SELECT CONCAT(s, 'x'), COUNT(*) FROM t GROUP BY CONCAT(s, 'x')
SELECT s, (SELECT u.id FROM t u WHERE u.n = MAX(t.n)) FROM t GROUP BY s
CREATE VIEW x AS SELECT n FROM t GROUP BY s ; SELECT * FROM x
-- Definitions.
CREATE TABLE x SELECT 1 a, 1.5 b, 'c' c, TIME '10:00:00' t, COUNT(*) n FROM t ; SHOW CREATE TABLE x ; INSERT INTO x () VALUES ()
CREATE TABLE x (a INT, b INT AS (a * 2 + a % 3), c INT AS (IF(a > 1 AND a < 5, LENGTH(LOWER(a)), 0))) ; SHOW CREATE TABLE x
CREATE TABLE x (a INT) PARTITION BY RANGE (a) SUBPARTITION BY HASH (a) SUBPARTITIONS 2 (PARTITION p0 VALUES LESS THAN (5), PARTITION p1 VALUES LESS THAN MAXVALUE) ; SHOW CREATE TABLE x
CREATE TABLE x (a DATE) PARTITION BY RANGE COLUMNS (a) (PARTITION p0 VALUES LESS THAN ('2020-01-01')) ; SHOW CREATE TABLE x
SET NAMES utf8 ; CREATE VIEW x AS SELECT SUM(n + id * 2) a FROM t WHERE n <> 2 OR s LIKE 'a%' ; SHOW CREATE VIEW x ; SELECT view_definition FROM information_schema.views WHERE table_name = 'x'
SET NAMES utf8 ; CREATE PROCEDURE x() SELECT 1 ; SHOW CREATE PROCEDURE x
SELECT ST_AsText(ST_GeomFromText('MULTIPOINT(1 1, -1.5 2)')), ST_AsText(ST_GeomFromText('GEOMETRYCOLLECTION(MULTIPOINT( (1 1), (2 2) ), POINT(3 3))'))
SELECT 'här' REGEXP '^h[[:alpha:]]+r$', 'ё' REGEXP '[^[:alnum:]]', 'ё' REGEXP '[[:digit:]]', 'он Вася' REGEXP '[[:<:]]Вася[[:>:]]', 'éa' REGEXP '[[:<:]]a', 'aé' REGEXP 'a[[:>:]]', 'a-b' REGEXP 'a[[:>:]]-[[:<:]]b'
SET sql_mode = ANSI ; SELECT @@sql_mode
SET optimizer_switch = 'block_nested_loop=off' ; SET optimizer_switch = 'BATCHED_KEY_ACCESS=on,derived_merge=off,use_index_extensions=default' ; SELECT @@optimizer_switch LIKE '%derived_merge=off%' ; SET optimizer_switch = 'block_nested_loop=maybe'
