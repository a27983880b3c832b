// Command inventory-worker runs the inventory participant.
package main

import (
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
)

func main() { consumers.Main(inventory.New()) }
