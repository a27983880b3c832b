package order

import (
	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// allocatedBy keeps the allocation of a success. Each one passes inventory's on, as any of them may be heard first.
func (o State) allocatedBy(news events.Payload) State {
	if o.Status != Pending || o.Allocation != nil {
		return o
	}
	switch m := news.(type) {
	case events.StockReserved:
		o.Allocation = m.Allocation
	case events.StepSucceeded:
		o.Allocation = m.Allocation
	case events.PaymentCaptured:
		if m.Allocation != nil {
			o.Allocation = *m.Allocation
		}
	}
	return o
}

// allocationNote says that a pending order has learnt its allocation, if it has.
func allocationNote(before, after State) string {
	if after.Status == Pending && before.Allocation == nil && after.Allocation != nil {
		return "stock allocated"
	}
	return ""
}

func (b *book) updateAllocations(writes *pgx.Batch) {
	var ids []string
	var allocations [][]byte
	for _, r := range b.changed {
		if r.Allocation != nil {
			encoded, _ := json.Marshal(r.Allocation) // plain data always encodes
			ids = append(ids, r.Content.Key())
			allocations = append(allocations, encoded)
		}
	}
	if len(ids) > 0 {
		writes.Queue(`UPDATE orders o SET allocation = u.allocation FROM unnest($1::text[], $2::json[]) AS u (order_id, allocation)
			WHERE o.order_id = ANY($1) AND o.order_id = u.order_id AND o.allocation IS NULL`, ids, allocations)
	}
}
