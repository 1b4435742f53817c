-- SPDX-License-Identifier: GPL-2.0-only
-- The shop's reports and maintenance, on a cold buffer pool.

SELECT c.region, COUNT(DISTINCT p.id), SUM(l.amount * t.price) AS total
FROM customer c JOIN purchase p ON p.customer = c.id JOIN line l ON l.purchase = p.id
JOIN product t ON t.id = l.product GROUP BY c.region ORDER BY total DESC LIMIT 10;
WITH monthly AS (SELECT DATE_FORMAT(placed, '%Y-%m') AS month, COUNT(*) AS n FROM purchase GROUP BY 1)
SELECT month, SUM(n) OVER (ORDER BY month) FROM monthly;
SELECT COUNT(*) FROM product WHERE title LIKE '%abc%' AND id NOT IN (SELECT product FROM line);
SELECT name FROM customer WHERE region < 5 UNION SELECT title FROM product WHERE shelf < 5;

CREATE TABLE archive PARTITION BY HASH (purchase) PARTITIONS 4 SELECT * FROM line WHERE place = 0;
DELETE FROM archive WHERE amount = 1;
DROP TABLE archive;
CREATE INDEX by_price ON product (price);
ALTER TABLE basket ADD expires DATE, FORCE;
CHECK TABLE purchase;
SELECT COUNT(*) FROM information_schema.columns;
SHOW GLOBAL STATUS;
