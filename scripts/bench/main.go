// Command bench runs the shipped binaries and their peers on one workload, Apache Kafka and
// PostgreSQL, in interleaved rounds. Every run checks its books before it gives a figure.
//
//	go run -C scripts/bench . [-rounds 3] [-only backlog,flash] [-chart FILE]
package main

import (
	"cmp"
	"context"
	"flag"
	"log"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/stack"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// lab is what all runs share.
type lab struct {
	ctx      context.Context
	dir      string
	postgres *stack.Postgres
	kafka    *rig.Kafka
	results  results
}

// trial is one comparison. Those that take minutes run in the first round only.
type trial struct {
	name string
	once bool
	run  func(*lab, recorder)
}

func main() {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	rounds := flags.Int("rounds", 3, "rounds of each trial")
	only := flags.String("only", "", "comma-separated trials (default all): "+trialNames())
	chart := flags.String("chart", "", "write an SVG chart of the throughput to this file")
	workload.Must(flags.Parse(os.Args[1:]))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Hour)
	defer cancel()

	l := &lab{ctx: ctx, dir: must(os.MkdirTemp("", "rondo-bench"))}
	defer os.RemoveAll(l.dir)
	workload.Must(os.Chmod(l.dir, 0o711))
	workload.Must(rig.Build(ctx, l.dir))
	peers := exec.CommandContext(ctx, "go", "build", "-o", l.dir+"/", "./peers/...")
	peers.Dir = filepath.Join(rig.Root(), "scripts", "bench")
	must(rig.Output(peers))
	l.postgres = must(stack.StartPostgres(ctx, filepath.Join(l.dir, "postgres"), 0,
		"max_connections=300", "shared_buffers=1GB", "max_wal_size=4GB", "track_commit_timestamp=on"))
	defer l.postgres.Stop()
	l.kafka = &rig.Kafka{Dir: filepath.Join(l.dir, "kafka"), Port: 19292}
	defer l.kafka.Down(ctx)
	workload.Must(l.kafka.Up(ctx, 1))
	log.Print("warming Kafka's JVM") // whose compiler would take a tenth of the machine from whoever runs first
	for range 2 {
		l.drain(shape{orders: 10_000, rate: 500}, func(string, string, float64) {})
		l.drain(shape{orders: 100_000}, func(string, string, float64) {})
	}

	for round := range *rounds {
		for _, t := range trials() {
			if (*only == "" || slices.Contains(strings.Split(*only, ","), t.name)) && (round == 0 || !t.once) {
				t.run(l, func(who, unit string, value float64) {
					log.Printf("round %d: %s, %s: %.4g %s", round+1, t.name, who, value, unit)
					l.results.add(series{t.name, who, unit}, value)
				})
			}
		}
	}
	l.results.print(os.Stdout)
	if *chart != "" {
		workload.Must(os.WriteFile(*chart, l.results.chart("backlog", "flash"), 0o644))
	}
}

func must[T any](value T, err error) T {
	workload.Must(err)
	return value
}

// peer runs another contender, which prints figures such as sagas/s=175 p50=98ms.
func (l *lab) peer(name string, s shape, record recorder, args ...string) {
	l.checkpoint()
	server := rig.Rewrite(l.postgres.URL, func(u *url.URL) { u.Path, u.RawQuery = "", "" })
	output := must(rig.Output(exec.CommandContext(l.ctx, filepath.Join(l.dir, name), append(args, "-pg", server, "-kafka", l.kafka.Brokers[0],
		"-n", strconv.Itoa(s.orders), "-skus", strconv.Itoa(cmp.Or(s.skus, 1000)), "-rate", strconv.Itoa(s.rate))...)))
	for field := range strings.FieldsSeq(output) {
		switch unit, value, _ := strings.Cut(field, "="); {
		case unit == "sagas/s" && s.rate == 0:
			record(name, unit, must(strconv.ParseFloat(value, 64)))
		case (unit == "p50" || unit == "p99") && s.rate > 0:
			record(name, unit+" ms", milliseconds(must(time.ParseDuration(value))))
		}
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
