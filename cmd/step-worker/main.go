// Command step-worker runs a shop's own step, over HTTP or by hand.
package main

import (
	"context"
	"os"

	"github.com/rondo/rondo/consumers"
	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/config"
)

const checkUsage = `Usage: step-worker check

Tests the endpoint at RONDO_STEP_URL for its two duties, with made-up orders.

`

func main() {
	var settings step.Settings
	config.RunCheck("step-worker", checkUsage, &settings, func(string) error { return step.Check(context.Background(), &settings, os.Stdout) })
	config.Tune()
	consumers.Main(step.New(&settings))
}
