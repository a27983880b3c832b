package inventory

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// Settings are the inventory worker's own variables.
type Settings struct {
	events.RouteSetting
	httpapi.Settings
}

// Validate refuses a bad route, and a malformed list of tokens.
func (s *Settings) Validate() error {
	return errors.Join(s.RouteSetting.Validate(), s.Settings.Validate())
}

var errNoSKU = httpapi.Errorf(http.StatusNotFound, "there is no such SKU")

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
	const path = "/v1/stock/{sku}"
	server.HandleIfGuarded(
		httpapi.Route{Method: http.MethodGet, Path: "/v1/stock", Scope: httpapi.ReadStock, Serve: a.list},
		httpapi.Route{Method: http.MethodGet, Path: path, Scope: httpapi.ReadStock, Serve: a.get},
		httpapi.Route{Method: http.MethodGet, Path: path + "/history", Scope: httpapi.ReadStock, Serve: a.history},
		httpapi.Route{Method: http.MethodPost, Path: path + "/deliveries", Scope: httpapi.WriteStock, Serve: a.deliver},
		httpapi.Route{Method: http.MethodPost, Path: path + "/corrections", Scope: httpapi.WriteStock, Serve: a.correct},
		httpapi.Route{Method: http.MethodPost, Path: path + "/transfers", Scope: httpapi.WriteStock, Serve: a.transfer},
	)
	return nil
}

func skuIn(r *httpapi.Request) (events.SKU, error) { return httpapi.Named[events.SKU](r, "sku") }

type levelView struct {
	Available int64 `json:"available"`
	Reserved  int64 `json:"reserved"`
	Sold      int64 `json:"sold"`
	Removed   int64 `json:"removed"`
	// Unavailable units are at a closed location.
	Unavailable int64 `json:"unavailable,omitempty"`
}

type stockView struct {
	SKU events.SKU `json:"sku"`
	levelView
	// Locations are those where it has been, by priority. They are left out in a shop with one site, if that is open.
	Locations []siteView `json:"locations,omitempty"`
}

type siteView struct {
	Location events.Location `json:"location"`
	Closed   bool            `json:"closed"`
	levelView
}

type stockList struct {
	Stock []stockView `json:"stock"`
	// Unknown are the SKUs that were asked for, and never delivered.
	Unknown    []events.SKU `json:"unknown,omitempty"`
	NextCursor *string      `json:"next_cursor"`
}

type listPosition struct {
	SKU events.SKU `json:"sku"`
}

func (p listPosition) Validate() error { return p.SKU.Validate() }

func (a api) get(r *httpapi.Request) (httpapi.Reply, error) {
	sku, err := skuIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	found, err := a.readStock(r.Context(), `sku = $1`, sku)
	switch {
	case err != nil:
		return httpapi.Reply{}, err
	case len(found) == 0:
		return httpapi.Reply{}, errNoSKU
	}
	return httpapi.OK(found[0]), nil
}

// list answers with the SKUs that are named, or else with a page of all.
func (a api) list(r *httpapi.Request) (httpapi.Reply, error) {
	page, err := httpapi.ReadPage[listPosition](r, "sku...")
	if err != nil {
		return httpapi.Reply{}, err
	}
	if skus := page.Filters["sku"]; skus != nil {
		return a.lookUp(r.Context(), skus)
	}
	var after events.SKU
	if page.After != nil {
		after = page.After.SKU
	}
	found, err := a.readStock(r.Context(), `sku > $1 ORDER BY sku LIMIT $2`, after, page.Limit+1)
	if err != nil {
		return httpapi.Reply{}, err
	}
	list := stockList{Stock: found[:min(len(found), page.Limit)]}
	if len(found) > page.Limit {
		list.NextCursor = httpapi.Cursor(listPosition{found[page.Limit-1].SKU})
	}
	return httpapi.OK(list), nil
}

func (a api) lookUp(ctx context.Context, skus []string) (httpapi.Reply, error) {
	if len(skus) > httpapi.MaxLimit {
		return httpapi.Reply{}, httpapi.Errorf(http.StatusBadRequest, "%d SKUs are over the limit of %d", len(skus), httpapi.MaxLimit)
	}
	for _, sku := range skus {
		if err := events.SKU(sku).Validate(); err != nil {
			return httpapi.Reply{}, httpapi.Errorf(http.StatusBadRequest, "%v", err)
		}
	}
	slices.Sort(skus)
	skus = slices.Compact(skus)
	found, err := a.readStock(ctx, `sku = ANY($1)`, skus)
	list := stockList{Stock: found}
	for _, sku := range skus {
		if !slices.ContainsFunc(found, func(s stockView) bool { return s.SKU == events.SKU(sku) }) {
			list.Unknown = append(list.Unknown, events.SKU(sku))
		}
	}
	return httpapi.OK(list), err
}

// readStock returns the SKUs that a clause selects, in order.
func (a api) readStock(ctx context.Context, where string, args ...any) (found []stockView, _ error) {
	err := a.server.Query(ctx, func(queries *pgx.Batch) {
		queries.Queue(`SELECT sku, available, reserved, sold, removed, unavailable, (
				SELECT json_agg(site ORDER BY priority, location) FROM (SELECT * FROM located_stock_on_offer WHERE sku = chosen.sku) AS site
				WHERE EXISTS (SELECT FROM locations WHERE location <> 'default' OR closed))
			FROM (SELECT * FROM stock_on_offer WHERE `+where+`) AS chosen ORDER BY sku`, args...).Query(func(rows pgx.Rows) (err error) {
			found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[stockView])
			return err
		})
	})
	return found, err
}
