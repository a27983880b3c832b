// Command notify-worker runs the notify participant.
package main

import (
	"github.com/rondo/rondo/consumers"
	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/internal/config"
)

func main() {
	config.Tune()
	consumers.Main(notify.New(&notify.Settings{}))
}
