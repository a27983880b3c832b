// Command payment-worker runs the payment participant.
package main

import (
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment"
)

func main() { consumers.Main(payment.New(&payment.Settings{})) }
