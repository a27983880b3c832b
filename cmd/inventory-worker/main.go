// Command inventory-worker runs the inventory participant.
package main

import (
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/internal/config"
)

func main() {
	config.Tune()
	consumers.Main(inventory.New())
}
