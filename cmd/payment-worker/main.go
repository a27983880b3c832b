// Command payment-worker runs the payment participant.
package main

import (
	"context"
	"os"

	"github.com/rondo/rondo/consumers"
	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/internal/config"
)

const checkUsage = `Usage: payment-worker check [REFERENCE]
Tests the card provider at RONDO_PAYMENT_URL for its duties, with made-up orders of GBP 1.00 on a test card's reference.

`

func main() {
	var settings payment.Settings
	config.RunCheck("payment-worker", checkUsage, &settings, func(reference string) error {
		return payment.Check(context.Background(), &settings, reference, os.Stdout)
	})
	config.Tune()
	consumers.Main(payment.New(&settings))
}
