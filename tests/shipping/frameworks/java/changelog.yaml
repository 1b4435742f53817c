# SPDX-License-Identifier: GPL-2.0-only
databaseChangeLog:
  - changeSet:
      id: items
      author: test
      context: first
      changes:
        - createTable:
            tableName: item
            columns:
              - column: {name: id, type: int, autoIncrement: true, constraints: {primaryKey: true}}
              - column: {name: code, type: varchar(20), defaultValue: new}
              - column: {name: doc, type: json}
              - column: {name: at, type: datetime(6), defaultValue: "2020-02-29 23:59:59.654321"}
              - column: {name: sold, type: boolean, defaultValueBoolean: false}
        - sql: {sql: "ALTER TABLE item CONVERT TO CHARACTER SET utf8, ADD n INT AS (doc->'$.n')"}
        - insert:
            tableName: item
            columns:
              - column: {name: doc, value: '{"name":"café","n":10}'}
  - changeSet:
      id: only-for-mysql
      author: test
      context: later
      dbms: mysql
      changes:
        - addColumn:
            tableName: item
            columns:
              - column: {name: more, type: json}
        - sql: {sql: "UPDATE item SET more = JSON_OBJECT('doc', doc, 'at', at)"}
