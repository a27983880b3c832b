// Command order-worker runs the order participant.
package main

import (
	"github.com/rondo/rondo/consumers"
	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/config"
)

func main() {
	config.Tune()
	consumers.Main(order.New(&order.Settings{}))
}
