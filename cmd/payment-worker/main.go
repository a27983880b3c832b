// Command payment-worker runs the payment participant.
package main

import (
	"github.com/rondo/rondo/consumers"
	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/internal/config"
)

func main() {
	config.Tune()
	consumers.Main(payment.New(&payment.Settings{}))
}
