// Command step-worker runs a shop's own step, over HTTP or by hand.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/rondo/rondo/consumers"
	_ "github.com/rondo/rondo/consumers/mskiam"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/config"
)

const checkUsage = `Usage: step-worker check

Tests the endpoint at RONDO_STEP_URL for its two duties, with made-up orders.

`

func main() {
	args, _ := config.TakeEnvFile(os.Args[1:]) // Main reports a bad one
	switch strings.Join(args, " ") {
	case "check":
		os.Exit(check())
	case "--help", "-h":
		fmt.Print(checkUsage)
	}
	config.Tune()
	consumers.Main(step.New(&step.Settings{}))
}

func check() (exitCode int) {
	var settings step.Settings
	if err := config.Fill(&settings); err != nil {
		fmt.Fprintf(os.Stderr, "step-worker: bad settings (see --help):\n%v\n", err)
		return 2
	}
	if err := step.Check(context.Background(), &settings, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "step-worker:", err)
		return 1
	}
	return 0
}
