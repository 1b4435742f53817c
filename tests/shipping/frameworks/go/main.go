// SPDX-License-Identifier: GPL-2.0-only
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"gorm.io/driver/mysql"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"
)

type Document map[string]any

type Item struct {
	ID    uint
	Code  string    `gorm:"size:20;not null;default:new"`
	Note  *string   `gorm:"size:20"`
	Doc   Document  `gorm:"type:json;serializer:json"`
	At    time.Time `gorm:"precision:6"`
	Seen  time.Time `gorm:"type:datetime(6);default:CURRENT_TIMESTAMP(6)"`
	Stock int       `gorm:"default:3"`
	N     *int      `gorm:"->;-:migration"`
}

// Keeps the statements that change the schema.
type changes struct {
	logger.Interface
	statements []string
}

func (c *changes) Trace(_ context.Context, _ time.Time, call func() (string, int64), _ error) {
	if sql, _ := call(); !strings.HasPrefix(sql, "SELECT") {
		c.statements = append(c.statements, sql)
	}
}

var moment = time.Date(2020, 2, 29, 23, 59, 59, 654321000, time.UTC)

func newItem(id uint, doc Document) *Item {
	return &Item{ID: id, Doc: doc, At: moment, Seen: moment}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func report(name string, err error, value any) {
	if err != nil {
		fmt.Printf("%s: FAILED %v\n", name, err)
		return
	}
	text, err := json.Marshal(value)
	must(err)
	fmt.Printf("%s: %s\n", name, text)
}

func create(db *gorm.DB) {
	must(db.Set("gorm:table_options", "CHARSET=utf8").AutoMigrate(&Item{}))
	must(db.Exec("ALTER TABLE items ADD n INT AS (doc->'$.n'), ADD KEY (n)").Error)
	must(db.Create(newItem(0, Document{"name": "café", "n": 10, "html": "<a>"})).Error)
	must(db.Create(newItem(0, Document{"name": "Tea", "n": 9})).Error)
}

func use(db *gorm.DB) {
	log := &changes{logger.Discard, []string{}}
	err := db.Session(&gorm.Session{Logger: log}).AutoMigrate(&Item{})
	report("migrations", err, log.statements)

	columns, err := db.Migrator().ColumnTypes(&Item{})
	must(err)
	for _, column := range columns {
		full, _ := column.ColumnType()
		fallback, hasDefault := column.DefaultValue()
		report("column "+column.Name(), nil, []any{full, fallback, hasDefault, column.ScanType().String()})
	}

	item := newItem(0, Document{"n": 100, "name": "café", "html": "<a>"})
	report("insert", db.Create(item).Error, item)
	upsert := db.Clauses(clause.OnConflict{DoUpdates: clause.AssignmentColumns([]string{"doc"})})
	done := upsert.Create(newItem(2, Document{"n": 9, "name": "Tea"}))
	report("upsert of the same", done.Error, done.RowsAffected)

	find := func(name string, query *gorm.DB) {
		var items []Item
		report(name, query.Order("id").Find(&items).Error, &items)
	}
	find("read", db)
	find("key equals", db.Where("JSON_EXTRACT(doc, ?) = ?", "$.html", "<a>"))
	find("key is greater", db.Where("doc->'$.n' > ?", 9))
	find("string is no number", db.Where("doc->'$.name' = ?", 0))
	find("time equals", db.Where("at = ?", moment))
	done = db.Model(item).Update("doc", gorm.Expr("JSON_SET(doc, '$.a', ?, '$.b', ?)", 1.5, "x"))
	report("set", done.Error, done.RowsAffected)
	report("rename", db.Migrator().RenameColumn(&Item{}, "note", "Note"), nil)
}

func main() {
	source := fmt.Sprintf("app:app@tcp(127.0.0.1:%s)/app?parseTime=true", os.Args[2])
	db, err := gorm.Open(mysql.Open(source), &gorm.Config{Logger: logger.Discard})
	must(err)
	map[string]func(*gorm.DB){"create": create, "use": use}[os.Args[1]](db)
}
