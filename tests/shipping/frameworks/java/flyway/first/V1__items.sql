-- SPDX-License-Identifier: GPL-2.0-only
CREATE TABLE item (
  id INT PRIMARY KEY AUTO_INCREMENT,
  code VARCHAR(20) NOT NULL DEFAULT 'new',
  doc JSON,
  at DATETIME(6) DEFAULT '2020-02-29 23:59:59.654321',
  n INT AS (doc->'$.n')
) CHARSET utf8;
INSERT INTO item (doc) VALUES ('{"name":"café","n":10,"tags":[]}'), ('{"n":9}');
