package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// An order's limits, from the manual. With such SKUs, so many lines are just under its 640 KiB.
const (
	mostLines     = 5000
	longSKUBytes  = 80
	metadataBytes = 8000
)

func longSKU(n int) string { return fmt.Sprintf("long-%0*d", longSKUBytes-len("long-"), n) }

// largestOrder places a free order of the largest size. Half of them are cancelled at once.
func (d dealer) largestOrder() fault {
	p := &purchase{ID: fmt.Sprint("largest-", d.random.Uint64()), Customer: "probe", Currency: "GBP", cancels: oneIn(d.random, 2)}
	p.Metadata = map[string]string{"note": strings.Repeat("x", metadataBytes)}
	for n := range mostLines {
		p.Lines = append(p.Lines, line{SKU: longSKU(n), Quantity: 1, Price: "0"})
	}
	return fault{kind: "largest order", target: p.ID, strike: func(ctx context.Context) error {
		p.sent = time.Now()
		d.client.record(p, d.client.placeOnKafka(ctx, p))
		return nil
	}}
}
