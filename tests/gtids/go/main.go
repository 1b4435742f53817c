// SPDX-License-Identifier: GPL-2.0-only

// A change-data-capture client. It prints the rows that were inserted after a set of GTIDs,
// and then the set that it has reached. Its arguments are a port, that set, and how many
// transactions to read.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	syncer := replication.NewBinlogSyncer(replication.BinlogSyncerConfig{
		ServerID: 98, Flavor: "mysql", Host: "127.0.0.1", User: "replica", Password: "pw",
		Port: uint16(must(strconv.Atoi(os.Args[1]))), VerifyChecksum: true,
	})
	reached := must(mysql.ParseMysqlGTIDSet(os.Args[2]))
	stream := must(syncer.StartSyncGTID(reached))
	deadline, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for left := must(strconv.Atoi(os.Args[3])); left > 0; {
		switch event := must(stream.GetEvent(deadline)).Event.(type) {
		case *replication.RowsEvent:
			for _, row := range event.Rows {
				fmt.Printf("%v %s\n", row[0], row[1])
			}
		case *replication.XIDEvent:
			reached = event.GSet
			left--
		}
	}
	fmt.Println(reached)
}
