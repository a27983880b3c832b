package scenarios

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/rondo/rondo/consumers/inventory"
)

const (
	masterToken     = "sesame"
	storefrontToken = "the-token-of-the-storefront"
)

// shopAPI sends each request to the worker of its path, with one token.
type shopAPI struct {
	orders, stock, accounts api
	token                   string
}

// startAPIs runs the three participants with the master token, and with more as in RONDO_API_TOKENS.
func (s *shop) startAPIs(tokens string) shopAPI {
	s.order.APIToken, s.order.APITokens = masterToken, tokens
	s.payment.APIToken, s.payment.APITokens = masterToken, tokens
	keeper := inventory.New()
	keeper.Settings.(*inventory.Settings).Settings = s.payment.Settings
	stock, workers := s.run(keeper), s.start("order", "payment")
	return shopAPI{newAPI(workers["order"]), newAPI(stock), newAPI(workers["payment"]), masterToken}
}

func (a shopAPI) of(path string) api {
	switch {
	case strings.HasPrefix(path, "/v1/stock"):
		return a.stock
	case strings.HasPrefix(path, "/v1/accounts"):
		return a.accounts
	}
	return a.orders
}

func (a shopAPI) get(status int, path string) string {
	a.orders.Helper()
	return strings.TrimSpace(a.of(path).call(status, "GET", path, "", "Authorization", "Bearer "+a.token))
}

func (a shopAPI) post(status int, path, body string) string {
	a.orders.Helper()
	return strings.TrimSpace(a.of(path).call(status, "POST", path, body, "Authorization", "Bearer "+a.token))
}

// page returns some fields of each row of a page, and the next cursor.
func (a shopAPI) page(path, cursor string, fields ...string) (rows []string, next string) {
	a.orders.Helper()
	var page struct {
		Orders, Stock, Changes []map[string]any
		NextCursor             string `json:"next_cursor"`
	}
	check(a.orders.T, json.Unmarshal([]byte(a.get(200, path+"&cursor="+url.QueryEscape(cursor))), &page))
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
func (a shopAPI) walk(path string, fields ...string) string {
	a.orders.Helper()
	rows, cursor := a.page(path, "", fields...)
	for cursor != "" {
		var more []string
		more, cursor = a.page(path, cursor, fields...)
		rows = append(rows, more...)
	}
	return strings.Join(rows, ", ")
}

// buy places an order, and returns it once it has ended.
func (a shopAPI) buy(id, order string) string {
	a.orders.Helper()
	a.post(202, "/v1/orders", order)
	return a.get(200, "/v1/orders/"+id+"?wait=60s")
}
