// SPDX-License-Identifier: GPL-2.0-only

// Arguments: port, password, and a query with one parameter. Prints its first value.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"os"

	_ "github.com/go-sql-driver/mysql"
)

func main() {
	source := fmt.Sprintf("app:%s@tcp(127.0.0.1:%s)/test?transaction_isolation='READ-COMMITTED'",
		os.Args[2], os.Args[1])
	database, err := sql.Open("mysql", source)
	if err != nil {
		log.Fatal(err)
	}
	var value string
	if err := database.QueryRow(os.Args[3], "9").Scan(&value); err != nil {
		log.Fatal(err)
	}
	fmt.Println(value)
}
