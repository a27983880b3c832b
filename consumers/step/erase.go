package step

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// erase takes a customer out of the step's records, and then has a step in Go see to its own tables.
func (p participant) erase(ctx context.Context, tx *consumers.Tx, _ *events.Message, e events.Erasure) error {
	orders := make([]string, len(e.Orders))
	for i, order := range e.Orders {
		orders[i] = string(order)
	}
	b := newBook(p.name)
	if err := b.load(ctx, tx, orders); err != nil {
		return err
	}
	for order, record := range b.records {
		scrubbed, err := record.scrubbed(e)
		if err != nil {
			return fmt.Errorf("erase from the step's record of %q: %w", order, err)
		}
		b.apply(order, Change{Record: scrubbed})
	}
	if err := b.store(ctx, tx); err != nil {
		return err
	}
	if work, inGo := p.way.(Work); inGo && work.Erase != nil {
		return work.Erase(ctx, tx, e)
	}
	return nil
}

func (r Record) scrubbed(e events.Erasure) (scrubbed Record, _ error) {
	if r.Cause != "" {
		r.Cause = events.ErasedText
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		return scrubbed, err
	}
	err = json.Unmarshal(e.Scrub(encoded), &scrubbed)
	return scrubbed, err
}
