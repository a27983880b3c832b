package payment

import (
	"context"
	"net/http"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

var errNoAccount = httpapi.Errorf(http.StatusNotFound, "the customer has no account")

type api struct {
	server *httpapi.Server
	decide func([]*events.Message) consumers.Book
}

func serveAPI(w *consumers.Worker, settings httpapi.Settings, decide func([]*events.Message) consumers.Book) error {
	server, err := httpapi.NewServer(w, Name, settings)
	if err != nil {
		return err
	}
	a := api{server, decide}
	const path = "/v1/accounts/{customer_id}"
	server.HandleIfGuarded(
		httpapi.Route{Method: http.MethodGet, Path: path, Scope: httpapi.ReadAccounts, Serve: a.accounts},
		httpapi.Route{Method: http.MethodGet, Path: path + "/history", Scope: httpapi.ReadAccounts, Serve: a.history},
		httpapi.Route{Method: http.MethodPost, Path: path + "/deposits", Scope: httpapi.WriteAccounts, Serve: a.deposit},
		httpapi.Route{Method: http.MethodPost, Path: path + "/corrections", Scope: httpapi.WriteAccounts, Serve: a.correct},
	)
	return nil
}

func customerIn(r *httpapi.Request) (events.CustomerID, error) {
	return httpapi.Named[events.CustomerID](r, "customer_id")
}

type accountView struct {
	CustomerID events.CustomerID `json:"customer_id"`
	Currency   events.Currency   `json:"currency"`
	Balance    events.Decimal    `json:"balance"`
}

type accountList struct {
	Accounts []accountView `json:"accounts"`
}

func (a api) accounts(r *httpapi.Request) (httpapi.Reply, error) {
	customer, err := customerIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	balances, err := a.readBalances(r.Context(), customer)
	if err != nil {
		return httpapi.Reply{}, err
	}
	var list accountList
	for _, balance := range balances {
		list.Accounts = append(list.Accounts, accountView{customer, balance.Currency, balance.Decimal()})
	}
	return httpapi.OK(list), nil
}

// readBalances fails for a customer who has none.
func (a api) readBalances(ctx context.Context, customer events.CustomerID) (balances []events.Money, _ error) {
	err := a.server.Query(ctx, func(queries *pgx.Batch) {
		queries.Queue(`SELECT balance, currency FROM accounts WHERE customer_id = $1 ORDER BY currency`, customer).
			Query(func(rows pgx.Rows) (err error) {
				balances, err = pgx.CollectRows(rows, pgx.RowToStructByPos[events.Money])
				return err
			})
	})
	if err == nil && len(balances) == 0 {
		return nil, errNoAccount
	}
	return balances, err
}
