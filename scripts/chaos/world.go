package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/internal/testkit"
)

// services returns the programs that run, without their suffix.
func (o options) services() []string { return append(o.shopServices(), ownServices...) }

func (o options) shopServices() []string {
	all := []string{"order", "inventory", "payment", "notify"}
	if o.noRoute {
		return all
	}
	return append(all, "step")
}

// consumerOf returns the name by which the tools know a service.
func consumerOf(service string) string {
	if service == "step" {
		return stepName
	}
	return service
}

// inEverySchema returns a query of one table in all the consumers' schemas.
func (o options) inEverySchema(columns, table string) string {
	var parts []string
	for _, service := range o.services() {
		parts = append(parts, fmt.Sprintf("SELECT %s FROM rondo_%s.rondo_%s", columns, consumerOf(service), table))
	}
	return strings.Join(parts, " UNION ALL ")
}

const (
	brokerCount = 3
	feePence    = 10
)

// world is the system under test. The workers reach its servers through proxies; the drill goes straight there.
type world struct {
	options
	outside
	own
	database
	dir          string
	kafka        *testkit.Kafka
	operator     testkit.Deployment
	proxied      testkit.Deployment
	kafkaProxies []*testkit.Proxy

	mu      sync.Mutex
	workers []*testkit.Process // two of each service, in the order of services
}

// open starts the servers and the workers: those of the release, if the run has an upgrade.
func (w *world) open(ctx context.Context) error {
	log.Printf("starting %d brokers, PostgreSQL and the workers in %s", brokerCount, w.dir)
	bin, err := w.build(ctx)
	if err != nil {
		return err
	}
	if err := w.startPostgres(ctx, w.dir, w.port+8); err != nil {
		return fmt.Errorf("starting PostgreSQL: %w", err)
	}
	proxiedBrokers, err := w.startKafka(ctx)
	if err != nil {
		return fmt.Errorf("starting Kafka: %w", err)
	}
	settings := append(w.serve(ctx, !w.strikes()),
		"RONDO_TOPIC_REPLICATION=3", "RONDO_PAYMENT_FEES=GBP:"+pounds(feePence), "RONDO_ORDER_TIMEOUT=10m")
	deployment := func(brokers []string, database *testkit.Proxy) testkit.Deployment {
		servers := []string{"RONDO_KAFKA_BROKERS=" + strings.Join(brokers, ","), "RONDO_DATABASE_URL=" + w.urlThrough(database)}
		return testkit.Deployment{Bin: bin, Logs: w.dir, Env: append(servers, settings...)}
	}
	w.operator = deployment(w.kafka.Brokers, w.soundDBProxy)
	w.proxied = deployment(proxiedBrokers, w.dbProxy)
	if !w.noRoute {
		w.set(w.serveStep(!w.strikes())...)
	}
	if err := w.migrate(ctx); err != nil {
		return err
	}
	w.workers = make([]*testkit.Process, 2*len(w.services()))
	for slot := range 2 * len(w.shopServices()) {
		if err := w.launch(ctx, slot); err != nil {
			return err
		}
	}
	return w.awaitWorkers(ctx)
}

func (w *world) todaysBin() string { return filepath.Join(w.dir, "bin") }

// build returns the folder of the programs to start with.
func (w *world) build(ctx context.Context) (bin string, _ error) {
	meter := testkit.BuildFrom(ctx, testkit.Root(), "./scripts/chaos/meter-worker", w.todaysBin())
	if err := errors.Join(meter, os.Chmod(w.dir, 0o711), testkit.Build(ctx, w.todaysBin())); err != nil || !w.upgrades() {
		return w.todaysBin(), err
	}
	releases, err := testkit.Releases()
	if err != nil {
		return "", err
	}
	bin = filepath.Join(w.dir, "released")
	return bin, releases[len(releases)-1].Build(ctx, filepath.Join(w.dir, "source"), bin)
}

// runFrom has commands and new workers come from a folder.
func (w *world) runFrom(bin string) { w.operator.Bin, w.proxied.Bin = bin, bin }

// set gives variables to every program that starts from now on.
func (w *world) set(variables ...string) {
	w.operator.Env = append(w.operator.Env, variables...)
	w.proxied.Env = append(w.proxied.Env, variables...)
}

func (w *world) migrate(ctx context.Context) error {
	if err := w.insist(ctx, "migrate"); err != nil || w.noRoute {
		return err
	}
	return testkit.Until(ctx, 2*time.Minute, "the step's migration", func() (bool, error) {
		_, err := testkit.Output(w.operator.Command(ctx, "step-worker", "migrate"))
		return true, err
	})
}

func (w *world) awaitWorkers(ctx context.Context) (err error) {
	for slot := range w.workers {
		if p := w.worker(slot); p != nil {
			err = errors.Join(err, p.Ready(ctx))
		}
	}
	return err
}

// startKafka returns the addresses of the brokers' proxies.
func (w *world) startKafka(ctx context.Context) (proxied []string, err error) {
	w.kafka = &testkit.Kafka{Dir: filepath.Join(w.dir, "kafka"), Port: w.port}
	w.kafka.Env = []string{"KAFKA_PROXIED=1", testkit.QuickStart}
	if err := w.kafka.Up(ctx, brokerCount); err != nil {
		return nil, err
	}
	for i := range brokerCount {
		listens, advertises := w.port+10*i+4, w.port+10*i+5 // as scripts/kafka sets them
		proxy, err := testkit.NewProxy(advertises, fmt.Sprint("127.0.0.1:", listens))
		if err != nil {
			return nil, err
		}
		w.kafkaProxies = append(w.kafkaProxies, proxy)
		proxied = append(proxied, proxy.Addr())
	}
	return proxied, nil
}

// insist repeats an operator's command until it gets through.
func (w *world) insist(ctx context.Context, args ...string) error {
	return testkit.Until(ctx, 2*time.Minute, "rondo "+strings.Join(args, " "), func() (bool, error) {
		_, err := w.operator.Rondo(ctx, args...)
		return true, err
	})
}

// launch fills a slot. The second order worker is impatient, so that its orders race their deadlines.
func (w *world) launch(ctx context.Context, slot int) error {
	var env []string
	if slot == 1 && !w.rolling {
		env = []string{"RONDO_ORDER_TIMEOUT=10s"}
	}
	p, err := w.start(context.WithoutCancel(ctx), w.services()[slot/2], env...)
	if err == nil {
		w.mu.Lock()
		w.workers[slot] = p
		w.mu.Unlock()
	}
	return err
}

func (w *world) start(ctx context.Context, service string, env ...string) (*testkit.Process, error) {
	switch service {
	case "relay":
		return w.proxied.Serve(ctx, service, "--name", service, "--publishes", "app.events")
	case "forward":
		return w.proxied.Serve(ctx, service, "--name", service, "--reads", "app.events")
	}
	return w.proxied.Start(ctx, service, append(env, fmt.Sprint("METER_TYPES=", w.meterTypes.Load()))...)
}

func (w *world) worker(slot int) *testkit.Process {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.workers[slot]
}

// restart ends a worker by a signal and starts another. One that had died by itself is an error.
func (w *world) restart(ctx context.Context, slot int, signal syscall.Signal) error {
	if err := alive(w.worker(slot)); err != nil {
		return err
	}
	w.worker(slot).End(signal)
	return w.launch(ctx, slot)
}

func alive(p *testkit.Process) error {
	select {
	case <-p.Exited:
		return fmt.Errorf("a worker ended by itself (%s); see %s", p.ProcessState, p.Log)
	default:
		return nil
	}
}

// awaitReplicas waits until every broker is in sync again, so that losing the next one loses nothing.
func (w *world) awaitReplicas(ctx context.Context, c *client) error {
	return testkit.Until(ctx, 3*time.Minute, "the replicas to catch up", func() (bool, error) {
		response, err := kmsg.NewPtrMetadataRequest().RequestWith(ctx, c.kafka)
		if err != nil {
			return false, err
		}
		for _, topic := range response.Topics {
			for _, partition := range topic.Partitions {
				if len(partition.ISR) < len(partition.Replicas) || partition.Leader < 0 {
					return false, nil
				}
			}
		}
		return true, nil
	})
}

// quiet waits until no work is left anywhere, three looks in a row.
func (w *world) quiet(ctx context.Context) error {
	calm := 0
	err := testkit.Until(ctx, 5*time.Minute, "the workers to finish", func() (bool, error) {
		time.Sleep(500 * time.Millisecond)
		if err := errors.Join(w.redriveRefunds(ctx), w.workLeft(ctx)); err != nil {
			calm = 0
			return false, err
		}
		calm++
		return calm == 3, nil
	})
	for _, p := range w.workers {
		err = errors.Join(err, alive(p))
	}
	return err
}

// workLeft returns an error that shows the work, unless it knows that there is none.
func (w *world) workLeft(ctx context.Context) error {
	output, _ := w.operator.Rondo(ctx, "status", "--json") // it fails for the poison's dead letters
	var status struct {
		Consumers []struct {
			Lag                      *int
			Outbox, Parked, Requests int
		}
		Open []struct{} `json:"open_orders"`
	}
	if err := json.Unmarshal([]byte(output), &status); err != nil {
		return fmt.Errorf("reading the status %q: %w", output, err)
	}
	calling, err := w.exists(ctx, w.inEverySchema("id", "calls")+` UNION ALL SELECT id FROM rondo_meter.rondo_timers`)
	if err != nil {
		return err
	}
	busy := calling || len(status.Open) > 0
	for _, c := range status.Consumers {
		busy = busy || c.Lag == nil || *c.Lag+c.Outbox+c.Parked+c.Requests > 0
	}
	if busy {
		return errors.New(output)
	}
	return nil
}

func (w *world) close(ctx context.Context) {
	for _, p := range w.workers {
		if p != nil {
			p.End(syscall.SIGKILL)
		}
	}
	if w.kafka != nil {
		logs, _ := filepath.Glob(filepath.Join(w.kafka.Dir, "*.log"))
		for _, file := range logs {
			_ = os.Rename(file, filepath.Join(w.dir, "kafka-"+filepath.Base(file))) // kept if possible
		}
		w.kafka.Down(ctx)
	}
	if w.db != nil {
		w.db.Close()
	}
	if w.postgres != nil {
		w.postgres.Stop()
	}
}
