-- SPDX-License-Identifier: GPL-2.0-only
-- The shop. shop.lua knows the tables' sizes.

CREATE TABLE customer (
  id INT PRIMARY KEY, name VARCHAR(60) NOT NULL, email VARCHAR(80) NOT NULL, region INT NOT NULL,
  balance DECIMAL(12, 2) NOT NULL, profile JSON, UNIQUE KEY (email), KEY (region)
) CHARSET utf8mb4;
INSERT INTO customer
SELECT seq, CONCAT('Zoë ', MD5(seq)), CONCAT('c', seq, '@example.com'), seq % 500, 0,
       JSON_OBJECT('tier', seq % 4, 'tags', JSON_ARRAY('new', seq))
FROM seq_1_to_20000;

CREATE TABLE product (
  id INT PRIMARY KEY, code CHAR(32) NOT NULL, title CHAR(80) NOT NULL, shelf INT NOT NULL,
  stock INT NOT NULL, price DECIMAL(8, 2) NOT NULL, KEY (shelf), KEY (code)
) CHARSET latin1;
INSERT INTO product
SELECT seq, MD5(seq), CONCAT(SHA1(seq), ' ', MD5(seq DIV 2)), CRC32(seq) % 2000, 1000, seq % 9000 / 100
FROM seq_1_to_50000;

CREATE TABLE purchase (
  id BIGINT PRIMARY KEY AUTO_INCREMENT, customer INT NOT NULL, placed DATETIME NOT NULL,
  state ENUM('open', 'paid', 'sent') NOT NULL, note TEXT, KEY (customer, placed),
  FOREIGN KEY (customer) REFERENCES customer (id)
) CHARSET utf8mb4;
INSERT INTO purchase
SELECT seq, 1 + CRC32(seq) % 20000, '2020-01-01' + INTERVAL seq HOUR, 1 + seq % 3,
       IF(seq % 200, NULL, REPEAT('long ', 3000))
FROM seq_1_to_40000;

CREATE TABLE line (
  purchase BIGINT, place INT, product INT NOT NULL, amount INT NOT NULL,
  PRIMARY KEY (purchase, place), KEY (product)
);
INSERT INTO line
SELECT 1 + seq DIV 3, seq % 3, 1 + CRC32(seq) % 50000, 1 + seq % 5 FROM seq_0_to_119999;

CREATE TABLE basket (
  id INT PRIMARY KEY, product INT NOT NULL, token CHAR(40) NOT NULL, KEY (product)
) CHARSET latin1;
INSERT INTO basket SELECT seq, CRC32(seq) % 50000, SHA1(seq) FROM seq_1_to_20000;

CREATE TABLE audit (id BIGINT PRIMARY KEY AUTO_INCREMENT, at TIMESTAMP(6), what VARCHAR(100));
CREATE TRIGGER audited AFTER UPDATE ON customer FOR EACH ROW
  INSERT INTO audit (what) VALUES (CONCAT(NEW.id, ': ', NEW.balance - OLD.balance));
CREATE PROCEDURE pay(who INT, paid DECIMAL(8, 2))
  UPDATE customer SET balance = balance + paid WHERE id = who;

ANALYZE TABLE customer, product, purchase, line, basket;
