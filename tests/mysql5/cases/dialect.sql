-- Each case is one line, and its statements are separated by " ; ". test_dialect.py runs them.
CREATE TABLE j (id INT PRIMARY KEY, doc JSON)
INSERT INTO j VALUES (1, '{"n": 10, "s": "red", "ok": true, "p": 1.50, "tags": ["a", "b"], "nil": null, "url": "a/b"}'), (2, '{"n": 9, "s": "blå", "ok": false, "p": 10.25, "o": {"k": 1}}'), (3, '{"n": "10", "s": "Red", "ok": 1, "é": 5}')
CREATE TABLE t (id INT PRIMARY KEY, g INT, v INT, s VARCHAR(20), at DATETIME, d DATE, big BIGINT, price DECIMAL(8,2), f FLOAT, b BIT(1), y YEAR)
INSERT INTO t VALUES (1, 1, 30, 'a1', '2020-01-01 10:00:00', '2020-01-01', 9007199254740993, 1.50, 0.1, 1, 2020), (2, 1, 10, 'd', '2020-02-29 23:59:59', '2020-02-29', 9007199254740992, 2.25, 1e10, 0, 1999), (3, 2, 20, 'é b', '2021-01-01 00:00:00', NULL, 3, NULL, NULL, NULL, NULL)
CREATE TABLE w (id INT PRIMARY KEY AUTO_INCREMENT, at DATETIME, ms DATETIME(3), ts TIMESTAMP NULL, d DATE, tm TIME, n INT, s VARCHAR(20), b BIT(8), doc JSON)
CREATE TABLE def (id INT PRIMARY KEY, s VARCHAR(9) CHARSET utf8 DEFAULT 'new', n INT, doc JSON, at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP)
CREATE TABLE audit (doc JSON)
CREATE TABLE watched (id INT PRIMARY KEY, doc JSON)
CREATE TRIGGER watch AFTER INSERT ON watched FOR EACH ROW INSERT INTO audit VALUES (JSON_OBJECT('new', NEW.doc))
CREATE FUNCTION wrap(p JSON) RETURNS JSON DETERMINISTIC RETURN JSON_OBJECT('in', p)
CREATE FUNCTION listed() RETURNS JSON DETERMINISTIC BEGIN DECLARE a JSON DEFAULT JSON_ARRAY(); DECLARE o JSON DEFAULT JSON_OBJECT('k', 1); RETURN JSON_ARRAY_APPEND(a, '$', o); END
CREATE VIEW newest AS SELECT id FROM t ORDER BY v
CREATE VIEW docs AS SELECT id, JSON_OBJECT('id', id) o FROM j GROUP BY id
CREATE TABLE keyed (id INT PRIMARY KEY AUTO_INCREMENT, doc JSON, k INT AS (JSON_EXTRACT(doc, '$.k')), e VARCHAR(20) COLLATE utf8mb4_bin AS (JSON_UNQUOTE(JSON_EXTRACT(doc, '$.e'))), KEY (k), KEY (e))
INSERT INTO keyed (doc) SELECT JSON_OBJECT('k', @k := IFNULL(@k, 0) + 1, 'e', CONCAT('u', @k)) FROM t a, t b, t c, t d, t e, t f, t g
CREATE TABLE parts (id INT PRIMARY KEY, doc JSON, o JSON AS (JSON_EXTRACT(doc, '$.o')), ok TINYINT AS (JSON_EXTRACT(doc, '$.ok')) STORED)
INSERT INTO parts (id, doc) VALUES (1, '{"o": {"k": 1}, "ok": true}')
CREATE TABLE one (id INT PRIMARY KEY AUTO_INCREMENT, doc JSON, h CHAR(32) AS (MD5(doc)) STORED, UNIQUE (h))
INSERT INTO one (doc) VALUES ('{"b":1,"a":2}')
CREATE TABLE ft (id INT PRIMARY KEY, body TEXT, FULLTEXT (body))
INSERT INTO ft VALUES (1, 'quick brown fox'), (2, 'lazy brown dog'), (3, 'mail me@example.com')
CREATE VIEW flags AS SELECT JSON_OBJECT('on', true, 'off', false) o
CREATE VIEW named AS SELECT id, doc->'$.s' s, doc->'$.n' n, doc->'$.ok' ok FROM j
CREATE VIEW best AS SELECT g, SUM(v) total FROM t GROUP BY g ORDER BY total
CREATE TABLE made (id INT PRIMARY KEY, doc JSON, n INT AS (CAST(doc->'$.n' AS UNSIGNED)), KEY (n))
INSERT INTO made (id, doc) VALUES (2, '{"n": 9}')
CREATE PROCEDURE total(items JSON) BEGIN DECLARE s JSON DEFAULT JSON_EXTRACT(items, '$[0]'); SELECT s = 'a'; END
CREATE TABLE dated (at DATETIME PRIMARY KEY)
INSERT INTO dated VALUES ('2020-01-01'), ('2020-02-10'), ('2020-03-05')

-- CASES

-- JSON that is built: nested, or turned into a string?
SELECT wrap('{"a": 1}')
SELECT listed()
SELECT JSON_OBJECT('d', a) FROM (SELECT JSON_ARRAY(1) a UNION ALL SELECT JSON_ARRAY(2)) q
CREATE TABLE x SELECT doc FROM j WHERE id = 2 ; SELECT JSON_TYPE(JSON_EXTRACT(JSON_ARRAY(doc), '$[0]')) FROM x
SELECT JSON_ARRAY(at, d, price, y) FROM t WHERE id = 1
SELECT JSON_ARRAY(IF(v > 5, TRUE, FALSE)) FROM t WHERE id = 1
SELECT JSON_OBJECT(NULL, 1)
SELECT JSON_ARRAY_APPEND('{"a": [1]}', '$.none', 2)
UPDATE j SET doc = JSON_SET(doc, 'n', 1) WHERE id = 1 ; SELECT doc FROM j WHERE id = 1
SET sql_mode = '' ; UPDATE j SET doc = JSON_MERGE(doc, '{bad') WHERE id = 1 ; SELECT doc FROM j WHERE id = 1
SELECT wrap(doc->'$.o') FROM j WHERE id = 2
SELECT JSON_ARRAY_APPEND('[]', '$[0]', 1), JSON_ARRAY_APPEND('{"a": []}', '$.a', 1, '$.b', 2)
CREATE TABLE x (a VARCHAR(9) CHARSET latin1, b VARCHAR(9) CHARSET utf8, c VARBINARY(9)) ; INSERT INTO x VALUES ('é', '日', 'z') ; SELECT JSON_ARRAY(a, b), JSON_ARRAY(c) FROM x
CREATE TABLE x (a BIT(1)) ; INSERT INTO x VALUES (1) ; INSERT INTO w (doc) SELECT JSON_OBJECT('a', a) FROM x ; SELECT doc FROM w

-- JSON as clients write it: Python and PHP escape what is not ASCII, PHP escapes slashes, and nobody sorts keys
SELECT id FROM j WHERE JSON_CONTAINS(doc, '"bl\\u00e5"', '$.s')
INSERT INTO j VALUES (4, '{"s": "bl\\u00e5"}') ; SELECT id FROM j WHERE doc LIKE '%blå%'
INSERT INTO j VALUES (4, '{"\\u00e9": 6}') ; SELECT id, doc->'$."é"' FROM j WHERE id > 2
INSERT INTO j VALUES (4, '{"a": 1, "a": 2}') ; SELECT doc->'$.a', JSON_LENGTH(doc) FROM j WHERE id = 4
SELECT id FROM one WHERE doc = CAST('{"b":1,"a":2}' AS JSON)
SELECT id FROM one WHERE doc = JSON_OBJECT('b', 1, 'a', 2)
UPDATE one SET doc = '{"b":1,"a":2}' ; SELECT ROW_COUNT()
INSERT INTO j VALUES (4, '')
INSERT INTO j VALUES (4, '{"a": 1.}')
INSERT IGNORE INTO j VALUES (4, 'bad')

-- JSON that is searched
SELECT id FROM j WHERE doc->'$.n' = 10
SELECT id FROM j WHERE doc->'$.n' = '10'
SELECT id FROM j WHERE doc->'$.ok' = true
SELECT id FROM j WHERE doc->'$.ok' = 'true'
SELECT id FROM (SELECT id, doc->'$.s' s FROM j) q WHERE s = 'red'
SELECT id FROM j WHERE COALESCE(doc->'$.s', doc->'$.n') = 'red'
SELECT CAST(doc->'$.n' AS UNSIGNED), CAST(doc->'$.p' AS DECIMAL(5,1)), CAST(doc->'$.p' AS SIGNED) FROM j
SELECT JSON_CONTAINS('[9007199254740993]', '9007199254740992')
SELECT JSON_SEARCH('["Abc"]', 'one', 'a%'), JSON_SEARCH('{"a b": "x"}', 'one', 'x'), JSON_SEARCH('[1]', 'one', '1')
SELECT JSON_EXTRACT('not json', '$.a')
SELECT JSON_UNQUOTE(JSON_EXTRACT('{"a": 1.10, "b": 1e2}', '$.a')), JSON_EXTRACT('{"b": 1e2}', '$.b')
SELECT id FROM named WHERE ok = true
INSERT INTO made (id, doc) VALUES (1, '{"n": "10"}') ; SELECT id, n FROM made ORDER BY id
CALL total('["a"]')
SELECT id FROM j WHERE doc = '{"n": "10", "s": "Red", "ok": 1, "é": 5}'
SET NAMES utf8 ; SELECT id FROM j WHERE JSON_UNQUOTE(JSON_EXTRACT(doc, '$.s')) = JSON_EXTRACT('"red"', '$')

-- Does an index on a generated column serve its expression? The answer is whether under 100 of the 2,187 rows were read.
FLUSH STATUS ; SELECT id FROM keyed WHERE doc->'$.k' = 7 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM keyed WHERE JSON_EXTRACT(doc, '$.k') = 7 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100

-- Time
INSERT INTO w (ms, ts, tm) VALUES ('2020-01-01 10:00:00.1236', '2020-01-01 10:00:00.5', '10:00:00.9') ; SELECT ms, ts, tm FROM w
SELECT CAST('2020-01-01 10:00:00.6' AS DATETIME)
SELECT UNIX_TIMESTAMP('0000-00-00 00:00:00'), UNIX_TIMESTAMP('')
SELECT EXTRACT(HOUR FROM '30:00:00'), HOUR('30:00:00')
SELECT DATE_ADD('2020-01-31', INTERVAL 1.5 DAY), DATE_ADD('2020-01-31', INTERVAL 1 MONTH), '2020-01-01' + INTERVAL 1.5 SECOND
SELECT STD(v), VARIANCE(v) FROM t

-- Order
SELECT id FROM (SELECT id FROM t ORDER BY v) q LIMIT 1
SELECT * FROM (SELECT q.id, @r := @r + 1 r FROM (SELECT id FROM t ORDER BY v) q, (SELECT @r := 0) z) ranked ORDER BY id

-- Literals, numbers and strings
SELECT 1 /*!50700 + 1 */
SELECT x'41' + 0, 0x41 + 0, b'11' + 0
SELECT id FROM t WHERE b = x'01'
INSERT INTO w (n) VALUES (x'31') ; SELECT n FROM w
SELECT 1 / 3 = 0.3333, 10 / 3 > 3.3333
SELECT id FROM t WHERE s REGEXP '\\d'
SELECT 'é' REGEXP '^[[:alpha:]]$', 'é' REGEXP '^.$', 'a\n' REGEXP 'a$', 'a\nb' REGEXP 'a.b'

-- Locks and sessions
SELECT GET_LOCK('x', -1)
SET SESSION range_optimizer_max_mem_size = 0
SET SESSION block_encryption_mode = 'aes-256-cbc' ; SELECT HEX(AES_ENCRYPT('a', 'k', '1234567890123456'))
SELECT @@server_uuid IS NOT NULL
SELECT @@lock_wait_timeout, @@sql_mode, @@query_cache_type, @@innodb_autoinc_lock_mode
SELECT variable_value FROM performance_schema.global_variables WHERE variable_name = 'max_connections'
SELECT COUNT(*) > 0 FROM sys.schema_table_statistics

-- Definitions
SELECT column_default IS NULL FROM information_schema.columns WHERE table_name = 'def' AND column_name = 'n'
SELECT data_type FROM information_schema.columns WHERE table_name = 'def' AND column_name = 'doc'
SELECT character_set_name, collation_name FROM information_schema.columns WHERE table_name = 'def' AND column_name = 's'
SELECT COUNT(*) FROM information_schema.columns WHERE table_name = 'def' AND generation_expression = ''
SHOW COLLATION LIKE 'utf8\_general\_ci'
CREATE TABLE x (a INT CHECK (a > 0)) ; INSERT INTO x VALUES (0)
CREATE TABLE x (a INT PRIMARY KEY, doc JSON) ; INSERT INTO x VALUES (1, '["😀"]') ; SET sql_mode = '' ; ALTER TABLE x CONVERT TO CHARACTER SET utf8 ; SELECT doc FROM x
CREATE TABLE x (a INT PRIMARY KEY, doc TEXT) ; INSERT INTO x VALUES (1, 'bad') ; ALTER TABLE x MODIFY doc JSON
CREATE TABLE x (a CHAR(5), b VARCHAR(9) AS (CONCAT(a, 'x')) STORED)
CREATE TABLE x (a INT NOT NULL, b INT AS (a + 1) NOT NULL, UNIQUE (b)) ; INSERT INTO x (a) VALUES (1), (2) ; SELECT b FROM x
SELECT 1 AS returning
CREATE USER x IDENTIFIED BY 'p' ; SET PASSWORD FOR x = 'q'
CREATE USER x IDENTIFIED BY 'p' ; SELECT account_locked FROM mysql.user WHERE user = 'x'
