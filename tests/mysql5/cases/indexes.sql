-- Indexes that 5.7 uses. The form is that of dialect.sql. Each case ends by asking whether more than 100 of the 1,024 rows were read.
CREATE TABLE two (n INT)
INSERT INTO two VALUES (0), (1), (2), (3)
CREATE TABLE u (id INT PRIMARY KEY AUTO_INCREMENT, doc JSON, mail VARCHAR(30), at DATETIME, tag INT, k INT AS (doc->'$.k'), e VARCHAR(20) COLLATE utf8mb4_bin AS (doc->>'$.e'), low VARCHAR(30) AS (LOWER(mail)) STORED, day DATE AS (DATE(at)), KEY (k), KEY (e), KEY (low), KEY (day), KEY (tag, mail))
INSERT INTO u (doc, mail, at, tag) SELECT JSON_OBJECT('k', @k := IFNULL(@k, 0) + 1, 'e', CONCAT('u', @k)), CONCAT('M', @k), '2020-01-01 10:00' + INTERVAL @k DAY, @k FROM two a, two b, two c, two d, two e
CREATE TABLE line (o INT, l INT, n INT, PRIMARY KEY (o, l))
INSERT INTO line SELECT id DIV 4, id % 4, 0 FROM u
ANALYZE TABLE u, line

-- CASES

FLUSH STATUS ; SELECT id FROM u WHERE doc->'$.k' = 7 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE 7 = doc->'$.k' AND tag > 0 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->'$.k' > 1020 ORDER BY id ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->'$.k' < 3 OR doc->'$.k' = 9 ORDER BY id ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->'$.k' BETWEEN 5 AND 7 ORDER BY id ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->'$.k' IN (5, 70) ORDER BY id ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->>'$.e' = 'u7' ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->>'$.e' = 'U7' ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->'$.e' = 'u7' ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE doc->>'$.e' IN ('u7', 'u8') ORDER BY id ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE LOWER(mail) = 'M7' ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT tag FROM u WHERE LOWER(mail) = 'm7' AND tag = 7 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE LOWER(mail) >= 'm998' ORDER BY id ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM u WHERE DATE(at) = '2020-01-05' ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT n FROM u JOIN line ON o = u.id AND l = 1 WHERE LOWER(mail) = 'm7' ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; UPDATE u SET doc = JSON_SET(doc, '$.k', 5000) WHERE doc->'$.k' = 7 ; SELECT id FROM u WHERE doc->'$.k' = 5000 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; DELETE FROM u WHERE LOWER(mail) = 'm7' ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; DELETE FROM line WHERE (o, l) = (75, 1) ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; UPDATE line SET n = 1 WHERE (o, l) IN ((75, 1)) AND n = 0 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; PREPARE p FROM 'SELECT id FROM u WHERE LOWER(mail) = ?' ; SET @a = 'm7', @b = 'm8' ; EXECUTE p USING @a ; EXECUTE p USING @b ; EXECUTE p USING @a ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; PREPARE p FROM 'DELETE FROM line WHERE (o, l) = (?, 1) AND n = 0' ; SET @a = 7, @b = 8 ; EXECUTE p USING @a ; EXECUTE p USING @b ; EXECUTE p USING @a ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100
FLUSH STATUS ; SELECT id FROM (SELECT id FROM u ORDER BY tag DESC) q LIMIT 2, 3 ; SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%next' AND value > 100

-- Here no index may be trusted, so only the rows count.
SELECT COUNT(*) FROM two LEFT JOIN u ON u.id = two.n WHERE LOWER(mail) = 'm1' OR mail IS NULL
SELECT COUNT(*) FROM u WHERE LOWER(mail) = 'm7' OR tag = 9
SELECT COUNT(*) FROM u WHERE NOT LOWER(mail) = 'm7' AND doc->'$.k' NOT BETWEEN 1 AND 3
SELECT id FROM u WHERE LOWER(mail) = BINARY 'M7' ; SELECT COUNT(*) FROM u WHERE LOWER(mail) = 0
SELECT (SELECT COUNT(q.n)) FROM (SELECT n FROM two ORDER BY n) q LIMIT 1
