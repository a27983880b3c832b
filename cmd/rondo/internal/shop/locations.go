package shop

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Locations lists and changes the places that hold stock, and moves stock between them.
type Locations struct{ Tools *general.Tools }

// Site is a row of the list of locations.
type Site struct {
	Location events.Location `json:"location"`
	Priority int64           `json:"priority"`
	Closed   bool            `json:"closed"`
}

var locationList = Query[Site]{Service: inventory.Name, Doing: "list the locations", SQL: inventory.Query("location_list")}

// List returns the locations, in the order that new orders prefer.
func (l Locations) List(ctx context.Context) ([]Site, error) {
	return locationList.All(ctx, l.Tools, nil)
}

func IsDefault(location events.Location) bool { return location.OrDefault() == events.DefaultLocation }

// Check fails for a location that the shop lacks. It leaves that to an inventory which is not built on Rondo.
func (l Locations) Check(ctx context.Context, locations ...events.Location) error {
	named := slices.DeleteFunc(slices.Clone(locations), IsDefault)
	if len(named) == 0 || l.Tools.Describe(ctx, inventory.Name)[0].IsExternal() {
		return nil
	}
	sites, err := l.List(ctx)
	if err != nil {
		return err
	}
	known := pg.Column(sites, func(s Site) events.Location { return s.Location })
	for _, location := range named {
		if !slices.Contains(known, location) {
			return fmt.Errorf("%w %q, only %s; if it is a new one, run: rondo location add %s",
				inventory.ErrUnknownLocation, location, text.Join(known), admin.LastArgument(location))
		}
	}
	return nil
}

// Set adds or changes a location, waits for that, and returns how it stands.
// To add one that exists changes nothing, and changed is then false.
func (l Locations) Set(ctx context.Context, set events.SetLocation) (_ Site, changed bool, _ error) {
	set.Reference, set.By = events.Reference(uuid.NewString()), l.Tools.Actor
	if err := set.Validate(); err != nil {
		return Site{}, false, admin.Usagef("%w", err)
	}
	site, err := l.find(ctx, set.Location)
	switch exists := site.Location != ""; {
	case err != nil, exists && set.Add:
		return site, false, err
	case !exists && !set.Add:
		return site, false, l.Check(ctx, set.Location)
	}
	if err := l.Tools.Sender.Send(ctx, inventory.Name, set); err != nil {
		return site, false, err
	}
	if err := l.Tools.Sender.AwaitApplied(ctx, inventory.Name, set); err != nil {
		return site, false, err
	}
	site, err = l.find(ctx, set.Location)
	return site, true, err
}

// find returns a zero site if there is no such location.
func (l Locations) find(ctx context.Context, location events.Location) (Site, error) {
	sites, err := l.List(ctx)
	if at := slices.IndexFunc(sites, func(s Site) bool { return s.Location == location }); at >= 0 {
		return sites[at], err
	}
	return Site{}, err
}

type storedTransfer struct {
	Quantity int64
	From, To events.Location
	Refusal  string
}

var transferState = Query[storedTransfer]{
	Service: inventory.Name, Doing: "read a transfer", SQL: inventory.Query("transfer_state"),
}

// Transfer sends a transfer unless it was made already, and reports whether it was new.
func (l Locations) Transfer(ctx context.Context, t events.TransferStock, wait bool) (fresh bool, _ error) {
	t.By = l.Tools.Actor
	if err := t.Validate(); err != nil {
		return false, admin.Usagef("%w", err)
	}
	if err := l.Check(ctx, t.From, t.To); err != nil {
		return false, err
	}
	if made, err := l.transferred(ctx, t); made || err != nil {
		return false, err
	}
	if err := l.Tools.Sender.Send(ctx, inventory.Name, t); err != nil || !wait {
		return true, err
	}
	if err := l.Tools.Sender.AwaitApplied(ctx, inventory.Name, t); err != nil {
		return true, err
	}
	_, err := l.transferred(ctx, t)
	return true, err
}

// transferred fails if a transfer was refused, or if another has used its reference.
func (l Locations) transferred(ctx context.Context, t events.TransferStock) (made bool, _ error) {
	rows, err := transferState.All(ctx, l.Tools, pgx.NamedArgs{"reference": t.Reference, "sku": t.SKU})
	if err != nil || len(rows) == 0 {
		return false, err
	}
	switch stored := rows[0]; {
	case stored.Quantity != t.Quantity || stored.From != t.From || stored.To != t.To:
		return false, fmt.Errorf("reference %q was already used to move %d of %s from %s to %s",
			t.Reference, stored.Quantity, t.SKU, stored.From, stored.To)
	case stored.Refusal != "":
		return false, fmt.Errorf("the transfer was refused, as %s; to try again, use a new reference", stored.Refusal)
	}
	return true, nil
}

// AtLocations names an allocation's locations, to follow a number of units. It is empty in a shop with one site.
func AtLocations(allocation events.Allocation) string {
	if len(allocation) == 0 {
		return ""
	}
	names := pg.Column(allocation, func(s events.Shipment) events.Location { return s.Location })
	return " at " + text.Join(names)
}

func WhereRestocked(back inventory.Restock) string {
	if back.Location != "" {
		return " at " + string(back.Location)
	}
	return AtLocations(back.From)
}
