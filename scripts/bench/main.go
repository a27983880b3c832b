// Command bench runs the shipped binaries, the latest release and their peers on one workload, Apache Kafka and
// PostgreSQL, in interleaved rounds. Every run checks its books before it gives a figure.
//
//	go run -C scripts/bench . [-rounds 3] [-only rate100,backlog,flash] [-chart FILE]
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/rondo/rondo/scripts/bench/workload"
)

func main() {
	flags := flag.NewFlagSet("bench", flag.ExitOnError) // the global flags are the peers'
	rounds := flags.Int("rounds", 3, "rounds of each trial")
	only := flags.String("only", strings.Join(trialNames(), ","), "the trials to run")
	chart := flags.String("chart", "", "write an SVG chart of the throughput to this file")
	scale := flags.Float64("scale", 1, "shrink every load, as with 0.02, to try the benchmark itself")
	port := flags.Int("port", 19292, "the first of 10 ports for the broker")
	workload.Must(flags.Parse(os.Args[1:]))
	chosen, err := chooseTrials(*only)
	if err != nil {
		log.Fatal(err)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Hour)
	defer cancel()
	l := &lab{ctx: ctx, scale: *scale}
	defer l.stop()
	l.start(*port)

	var figures results
	for l.round = 1; l.round <= *rounds; l.round++ {
		for _, t := range chosen {
			if t.once && l.round > 1 {
				continue
			}
			t.run(l, func(who, unit string, value float64) {
				log.Printf("round %d: %s, %s: %.4g %s", l.round, t.name, who, value, unit)
				figures.add(series{t.name, who, unit}, value)
			})
		}
	}
	figures.print(os.Stdout)
	figures.printTargets(os.Stdout)
	if *chart != "" {
		workload.Must(os.WriteFile(*chart, figures.chart("backlog", "flash"), 0o644))
	}
}

func must[T any](value T, err error) T {
	workload.Must(err)
	return value
}
