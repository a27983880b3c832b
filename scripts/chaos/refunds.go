package main

import (
	"context"
	"regexp"
	"time"
)

// failedRefund matches the error of the one dead letter that a sound message may become.
var failedRefund = regexp.MustCompile(`refund \S+ is failed`)

// failRefunds has Stripe fail the next few refunds. Their dead letters wait for a redrive.
func (d dealer) failRefunds() fault {
	count := 1 + d.random.Int64N(4)
	return fault{kind: "card refunds fail", target: "refunds", strike: func(ctx context.Context) error {
		before := d.refundsFailed.Load()
		d.refundsToFail.Store(count)
		defer d.refundsToFail.Store(0)
		for start := time.Now(); d.refundsToFail.Load() > 0 && time.Since(start) < 12*time.Second; {
			pause(ctx, 100*time.Millisecond)
		}
		if d.refundsFailed.Load() == before {
			return errMissed
		}
		return nil
	}}
}

// redriveRefunds does what the runbook says about refunds that failed.
func (w *world) redriveRefunds(ctx context.Context) error {
	waiting, err := w.exists(ctx, `SELECT FROM rondo_payment.rondo_dead_letters
		WHERE status = 'PENDING' AND redrive_at IS NULL AND key NOT LIKE 'poison-%'`)
	if err != nil || !waiting {
		return err
	}
	return w.insist(ctx, "dlq", "redrive", "--consumer", "payment", "--all", "--execute")
}
