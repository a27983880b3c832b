package books

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/events"
)

var predatesLocations = shop.Query[struct{ Predates bool }]{
	Service: inventory.Name, Doing: "date an earlier import", SQL: inventory.Query("predates_locations"),
}

// CompareWithRelease is Compare for entries as a release read them, under the reference that was given or any that it would have derived.
// It returns nothing if it finds none of them.
func (r Receipts[Entry]) CompareWithRelease(ctx context.Context, release int, entries []Entry, given events.Reference) ([]shop.Novelty, error) {
	for _, partial := range []bool{false, true} {
		ref, err := r.FormerReference(ctx, r.Reference(entries, partial), false)
		if ref = cmp.Or(given, ref); err != nil {
			return nil, err
		}
		if release == 1 && r.location != nil { // it read no locations, and stock that came later is an equal delivery to the default one
			stored, err := predatesLocations.One(ctx, r.tools, pgx.NamedArgs{"reference": ref})
			if err != nil {
				return nil, err
			} else if !stored.Predates {
				continue
			}
		}
		if novelty, err := r.Compare(ctx, entries, ref, false); err != nil || slices.Contains(novelty, shop.Known) {
			return novelty, err
		}
	}
	return nil, nil
}

var countedSince = shop.Query[struct{ Found bool }]{
	Service: inventory.Name, Doing: "date an earlier count",
	SQL: inventory.Query("counted_since"),
}

// FormerReference returns the one that a count was imported under before references had its time, or else ref.
// If nothing says when the count was taken, it fails for figures that were imported before: they may be that count again.
func (r Receipts[Entry]) FormerReference(ctx context.Context, ref events.Reference, undated bool) (events.Reference, error) {
	if r.kind != countKind {
		return ref, nil
	}
	former := ref[:strings.LastIndexByte(string(ref), '-')]
	if undated {
		earlier, err := r.stored(ctx, "", string(former)+"%")
		if len(earlier) > 0 {
			err = errors.New("a count with the same figures was imported before; if this is a later one, say when it was taken with --counted-at")
		}
		return ref, err
	}
	stored, err := countedSince.One(ctx, r.tools, pgx.NamedArgs{"reference": former, "at": r.countedAt})
	if stored.Found {
		return former, nil
	}
	return ref, err
}
