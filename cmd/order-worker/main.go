// Command order-worker runs the order participant.
package main

import (
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/order"
)

func main() { consumers.Main(order.New(&order.Settings{})) }
