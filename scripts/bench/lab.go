package main

import (
	"context"
	"log"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// lab is what all runs share: the binaries and the servers.
type lab struct {
	ctx      context.Context
	scale    float64
	round    int
	dir      string
	postgres *localstack.Postgres
	kafka    *testkit.Kafka
	// distant is PostgreSQL, a millisecond away.
	distant *testkit.Proxy
}

// version is a build of Rondo. It labels its figures, and names the folder of its binaries.
type version string

const (
	today    version = "rondo"
	released version = "release"
)

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) start(port int) {
	l.dir = must(os.MkdirTemp("", "rondo-bench"))
	workload.Must(os.Chmod(l.dir, 0o711)) // PostgreSQL may run as another user

	releases := must(testkit.Releases())
	latest := releases[len(releases)-1]
	log.Printf("building this checkout as %q, the commit %.7s as %q, and the peers", today, latest.Commit, released)
	workload.Must(testkit.Build(l.ctx, l.path(string(today))))
	workload.Must(latest.Build(l.ctx, l.path("source"), l.path(string(released))))
	workload.Must(testkit.BuildFrom(l.ctx, filepath.Join(testkit.Root(), "scripts", "bench"), "./peers/...", l.path("peers")))

	l.postgres = must(localstack.StartPostgres(l.ctx, l.path("postgres"), 0,
		"max_connections=300", "shared_buffers=1GB", "max_wal_size=4GB", "track_commit_timestamp=on"))
	l.distant = must(testkit.NewProxy(0, must(url.Parse(l.postgres.URL)).Host))
	l.distant.Delay(time.Millisecond)
	l.kafka = &testkit.Kafka{Dir: l.path("kafka"), Port: port}
	workload.Must(l.kafka.Up(l.ctx, 1))
	l.warmUp()
}

// warmUp gives Kafka small requests and large ones. Its JVM's compiler would otherwise take
// much of the machine from whoever runs first.
func (l *lab) warmUp() {
	log.Print("warming Kafka's JVM")
	for _, v := range []version{released, today} {
		s := l.open(setup{version: v})
		s.run(load{orders: l.scaled(15_000)})
		s.run(load{orders: l.scaled(6000), rate: 150})
		s.close()
	}
}

func (l *lab) stop() {
	if l.kafka != nil {
		l.kafka.Down(l.ctx)
	}
	if l.postgres != nil {
		l.postgres.Stop()
	}
	workload.Must(os.RemoveAll(l.dir))
}

// await looks rarely, so as to take little from the workers. The figures come from commit times, not from it.
func (l *lab) await(what string, holds func() bool) {
	workload.Must(testkit.Until(l.ctx, 20*time.Minute, what, func() (bool, error) {
		time.Sleep(300 * time.Millisecond)
		return holds(), nil
	}))
}

// scaled returns a trial's size under -scale.
func (l *lab) scaled(count int) int { return max(30, int(float64(count)*l.scale)) }

// checkpoint spares a run the writes that the one before left unflushed.
func (l *lab) checkpoint() {
	conn := must(pgx.Connect(l.ctx, l.postgres.URL))
	defer conn.Close(l.ctx)
	must(conn.Exec(l.ctx, `CHECKPOINT`))
	syscall.Sync()
}
