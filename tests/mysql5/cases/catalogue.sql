-- What tools read about tables, accounts and the server. The form is that of dialect.sql.
CREATE TABLE def (id INT PRIMARY KEY AUTO_INCREMENT, s VARCHAR(9) CHARSET utf8 DEFAULT 'new', q VARCHAR(9) DEFAULT 'it''s', n INT, m INT DEFAULT 5, d DECIMAL(5,2) DEFAULT 1.5, f FLOAT DEFAULT 1.5, doc JSON, t TEXT, at TIMESTAMP DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, a3 DATETIME(3) DEFAULT NOW(3) ON UPDATE NOW(3), dt DATE DEFAULT '2020-01-01', b BIT(2) DEFAULT b'01', e ENUM('a') DEFAULT 'a', g INT AS (n + 1), h VARCHAR(20) AS (doc->>'$.a') STORED NOT NULL COMMENT 'x', nn VARCHAR(4) DEFAULT 'NULL', bl BLOB, vb VARBINARY(4), u VARCHAR(3) COLLATE utf8mb4_bin, l VARCHAR(3) CHARSET latin1, ub VARCHAR(3) COLLATE utf8_bin, tn TEXT NOT NULL, y YEAR, geo POINT, KEY (n), UNIQUE KEY uq (s, q) USING BTREE COMMENT 'c')
CREATE TABLE sorted (a VARCHAR(3), b VARCHAR(3) COLLATE utf8_general_ci, c VARCHAR(3) COLLATE utf8_bin, p INT, FOREIGN KEY (p) REFERENCES def (id) ON DELETE CASCADE) CHARSET utf8 COLLATE utf8_unicode_ci

-- CASES

SHOW CREATE TABLE def
SHOW CREATE TABLE sorted
SHOW CREATE DATABASE shop
SHOW FULL COLUMNS FROM def
SHOW FULL COLUMNS FROM sorted
SELECT column_name, column_default, is_nullable, data_type, character_maximum_length, numeric_precision, datetime_precision, character_set_name, collation_name, column_type, column_key, extra, generation_expression FROM information_schema.columns WHERE table_schema = 'shop' ORDER BY table_name, ordinal_position
SELECT table_name, table_collation FROM information_schema.tables WHERE table_schema = 'shop' ORDER BY 1
SELECT c.character_set_name FROM information_schema.tables t JOIN information_schema.collation_character_set_applicability c ON c.collation_name = t.table_collation WHERE table_name = 'sorted'
SHOW COLLATION WHERE charset = 'utf8' AND `default` = 'Yes'
SELECT default_collate_name FROM information_schema.character_sets WHERE character_set_name = 'utf8'
SET NAMES utf8 ; SELECT @@character_set_client, @@collation_connection, @@character_set_system, CHARSET('a'), COLLATION('a') ; SHOW VARIABLES LIKE 'character_set_results'
SELECT SUBSTRING_INDEX(VERSION(), '.', 2), VERSION() = @@version, VERSION() LIKE '%MariaDB%'
CREATE USER x IDENTIFIED BY 'p' ; SHOW CREATE USER x ; GRANT SELECT, DELETE ON shop.* TO x ; GRANT UPDATE ON shop.def TO x ; SHOW GRANTS FOR x
CREATE USER x REQUIRE SSL WITH MAX_USER_CONNECTIONS 3 PASSWORD EXPIRE INTERVAL 9 DAY ACCOUNT LOCK ; SHOW CREATE USER x ; SELECT account_locked, password_lifetime, password_expired FROM mysql.user WHERE user = 'x'
CREATE USER x ; GRANT SUPER, REPLICATION SLAVE, REPLICATION CLIENT, PROCESS ON *.* TO x WITH GRANT OPTION ; SHOW GRANTS FOR x ; SELECT password_lifetime, account_locked FROM mysql.user WHERE user = 'x'
CREATE USER x ; SET PASSWORD FOR x = 'q' ; SELECT authentication_string FROM mysql.user WHERE user = 'x'
SELECT * FROM performance_schema.global_variables WHERE variable_name IN ('max_connections', 'gtid_mode') ORDER BY 1
SET sql_mode = '' ; USE performance_schema ; SELECT * FROM session_variables WHERE variable_name = 'sql_mode'
SELECT variable_name FROM performance_schema.global_status WHERE variable_name LIKE 'Innodb\_rows%' OR variable_name = 'Uptime' ORDER BY 1
SELECT @@gtid_mode, @@GLOBAL.gtid_executed, LENGTH(@@server_uuid), @@block_encryption_mode, @@range_optimizer_max_mem_size
SET range_optimizer_max_mem_size = 7 ; SELECT @@range_optimizer_max_mem_size, @@GLOBAL.range_optimizer_max_mem_size ; SET block_encryption_mode = 'des'
SELECT HEX(AES_ENCRYPT('abc', 'key')), AES_DECRYPT(AES_ENCRYPT('abc', REPEAT('k', 40)), REPEAT('k', 40)), AES_DECRYPT('abc', 'key'), AES_ENCRYPT(NULL, 'k')
SET block_encryption_mode = 'aes-192-cbc' ; SELECT HEX(AES_ENCRYPT('', 'k', REPEAT('v', 20)))
SELECT 'a.b' REGEXP 'a\\.b', 'w' REGEXP '^\\w$', '\\' REGEXP '[\\]', ']' REGEXP '[]a]', 'a b' REGEXP '[[:<:]]b', 'A' REGEXP 'a', 'A' REGEXP BINARY 'a', '~' REGEXP '[[.~.]]', 'a' NOT REGEXP NULL, _latin1 0xC9 REGEXP _latin1 0xE9
SELECT GET_LOCK('a', NULL), UNIX_TIMESTAMP('1960-01-01'), UNIX_TIMESTAMP(NULL), UNIX_TIMESTAMP(DATE('no'))
SELECT n returning FROM def ; CREATE TABLE x (returning INT) ; INSERT INTO x (returning) VALUES (1) ; SELECT returning FROM x WHERE returning = 1
