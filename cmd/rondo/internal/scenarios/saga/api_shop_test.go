package saga

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

// page returns some fields of each row of a page, and the next cursor.
func page(a ShopAPI, path, cursor string, fields ...string) (rows []string, next string) {
	a.Orders.Helper()
	var page struct {
		Orders, Stock, Changes []map[string]any
		NextCursor             string `json:"next_cursor"`
	}
	Check(a.Orders.T, json.Unmarshal([]byte(a.Get(200, path+"&cursor="+url.QueryEscape(cursor))), &page))
	for _, list := range [][]map[string]any{page.Orders, page.Stock, page.Changes} {
		for _, row := range list {
			var values []any
			for _, field := range fields {
				values = append(values, row[field])
			}
			rows = append(rows, strings.TrimSpace(fmt.Sprintln(values...)))
		}
	}
	return rows, page.NextCursor
}

// walk follows a list to its end, and gives its rows as s.sql does.
func walk(a ShopAPI, path string, fields ...string) string {
	a.Orders.Helper()
	rows, cursor := page(a, path, "", fields...)
	for cursor != "" {
		var more []string
		more, cursor = page(a, path, cursor, fields...)
		rows = append(rows, more...)
	}
	return strings.Join(rows, ", ")
}
