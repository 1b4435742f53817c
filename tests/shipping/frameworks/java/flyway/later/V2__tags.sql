-- SPDX-License-Identifier: GPL-2.0-only
UPDATE item SET doc = JSON_ARRAY_APPEND(doc, '$.tags', 'c');
ALTER TABLE item ADD tags JSON AS (doc->'$.tags') STORED, ADD KEY (n);
