package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kadm"
	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/internal/testkit"
)

const (
	// reportWithin is how long work may stand still before `rondo status` must say so.
	reportWithin = 45 * time.Second
	lookEvery    = 3 * time.Second
)

// problem is one that `rondo status` reports.
type problem struct {
	Kind, Consumer, Cause string
	Remedy                struct{ SQL, Command string }
}

// problems returns all but the dead letters, which the poison makes on purpose.
func (w *world) problems(ctx context.Context) ([]problem, error) {
	output, failure := w.operator.Rondo(ctx, "status", "--json")
	var status struct {
		Problems []problem `json:"problem_details"`
	}
	if err := json.Unmarshal([]byte(output), &status); err != nil {
		return nil, errors.Join(failure, err)
	}
	if (failure == nil) != (len(status.Problems) == 0) {
		return nil, fmt.Errorf("the exit code of status does not fit what it printed: %s", output)
	}
	poisoned := func(p problem) bool { return p.Kind == "dead_letters" && !w.isHealthy() }
	return slices.DeleteFunc(status.Problems, poisoned), nil
}

// isHealthy is true for a run in which nothing is struck.
func (o options) isHealthy() bool { return o.faults == 0 && !o.rolling }

// toolWatch compares what `rondo status` says with what the drill sees for itself.
type toolWatch struct {
	world *world
	kafka *kadm.Client
	// behindSince is when each place was first seen to have records ahead of it.
	behindSince map[place]time.Time

	looks int
	// reported counts the looks at which status named a stall that the drill saw too.
	reported  atomic.Int64
	violation error
	stop      func()
}

// place is a checkpoint as it was written.
type place struct {
	Consumer, Topic string
	Partition       int32
	Next            int64
	At              time.Time
}

// watchTools looks every few seconds, until finish is called.
func watchTools(ctx context.Context, w *world, c *client) *toolWatch {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	t := &toolWatch{world: w, kafka: kadm.NewClient(c.kafka)}
	t.stop = func() {
		cancel()
		<-done
	}
	go func() {
		defer close(done)
		for ; ctx.Err() == nil && t.violation == nil; pause(ctx, lookEvery) {
			if err := t.look(ctx); ctx.Err() == nil {
				t.violation = err
			}
		}
	}()
	return t
}

// look fails if status passes over a stall that was there before it ran and still is.
func (t *toolWatch) look(ctx context.Context) error {
	before := t.stalled(ctx)
	problems, err := t.world.problems(ctx)
	if err != nil {
		return err
	}
	t.looks++
	if t.world.isHealthy() && len(problems) > 0 {
		return fmt.Errorf("status raised a problem in a healthy run: %+v", problems)
	}
	if len(before) == 0 {
		return nil
	}
	for _, consumer := range t.stalled(ctx) {
		names := func(p problem) bool { return p.Consumer == consumer || p.Kind == "brokers_unreachable" }
		switch {
		case !slices.Contains(before, consumer):
		case slices.ContainsFunc(problems, names):
			t.reported.Add(1)
		default:
			return fmt.Errorf("work of %s has stood still for over %s, and status said only %+v", consumer, reportWithin, problems)
		}
	}
	return nil
}

// stalled returns the consumers whose work has stood still for too long. While a server is down it may miss some.
func (t *toolWatch) stalled(ctx context.Context) (consumers []string) {
	ctx, cancel := context.WithTimeout(ctx, lookEvery)
	defer cancel()
	ends, _ := t.kafka.ListEndOffsets(ctx)
	behindSince := map[place]time.Time{}
	for _, service := range t.world.services() {
		consumer := consumerOf(service)
		stalled, _ := t.world.exists(ctx, fmt.Sprintf(`SELECT FROM (
				SELECT created_at FROM rondo_%[1]s.rondo_outbox UNION ALL SELECT parked_at FROM rondo_%[1]s.rondo_parked
				UNION ALL SELECT created_at FROM rondo_%[1]s.rondo_calls WHERE last_error <> '') AS waiting (since)
			WHERE since < now() - interval '%s'`, consumer, reportWithin))
		rows, _ := t.world.db.Query(ctx, `SELECT $1::text, topic, partition, next, at FROM rondo_`+consumer+`.rondo_checkpoints`, consumer)
		places, _ := pgx.CollectRows(rows, pgx.RowToStructByPos[place])
		for _, p := range places {
			since, seen := t.behindSince[p]
			if end, _ := ends.Lookup(p.Topic, p.Partition); !seen && end.Offset <= p.Next {
				continue
			}
			if !seen {
				since = time.Now()
			}
			behindSince[p] = since
			stalled = stalled || time.Since(since) > reportWithin
		}
		if stalled {
			consumers = append(consumers, consumer)
		}
	}
	t.behindSince = behindSince
	return consumers
}

// finish ends the watch. Once all is healed and done, status must find nothing.
func (t *toolWatch) finish(ctx context.Context) error {
	t.stop()
	fmt.Printf("status was run %d times, and reported a stall of over %s %d times\n", t.looks, reportWithin, t.reported.Load())
	return errors.Join(t.violation, testkit.Until(ctx, time.Minute, "status to find nothing", func() (bool, error) {
		problems, err := t.world.problems(ctx)
		if len(problems) > 0 {
			return false, fmt.Errorf("%+v", problems)
		}
		return true, err
	}))
}

// lockOutInventory stalls some orders for longer than any fault does. Status must name the session, and its remedy must free them.
func (t *toolWatch) lockOutInventory(ctx context.Context, c *client) error {
	w := t.world
	log.Print("holding a row lock until status names it")
	tx, err := w.db.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx) //nolint:errcheck // its session has been ended, if all went well
	if _, err := tx.Exec(ctx, `SELECT FROM rondo_inventory.stock WHERE sku = 'probe' FOR UPDATE`); err != nil {
		return err
	}
	var probing errgroup.Group
	probing.Go(func() error { return c.probe(ctx, -1) })
	err = testkit.Until(ctx, time.Minute, "an order for inventory", func() (bool, error) {
		return w.exists(ctx, `SELECT FROM rondo_order.orders WHERE order_id LIKE 'probe-%'`)
	})
	if err != nil {
		return err
	}
	named, err := w.awaitLockHeld(ctx, tx.Conn().PgConn().PID())
	if err != nil {
		return err
	}
	// This shows that the watch can see a stall.
	err = testkit.Until(ctx, 3*time.Minute, "the drill to see the stall itself", func() (bool, error) {
		return t.reported.Load() > 0, nil
	})
	if err != nil {
		return err
	}
	if _, err := w.db.Exec(ctx, named.Remedy.SQL); err != nil {
		return err
	}
	return probing.Wait()
}

// awaitLockHeld fails if a run of status that begins too late still does not name a session.
func (w *world) awaitLockHeld(ctx context.Context, session uint32) (problem, error) {
	for start := time.Now(); ; pause(ctx, time.Second) {
		waited := time.Since(start)
		problems, err := w.problems(ctx)
		for _, p := range problems {
			if p.Kind == "lock_held" && p.Consumer == "inventory" && strings.Contains(p.Cause, fmt.Sprintf("session %d ", session)) {
				fmt.Printf("status named a held lock after %.0fs\n", waited.Seconds())
				return p, nil
			}
		}
		if err != nil || waited > reportWithin {
			return problem{}, errors.Join(err, fmt.Errorf("status did not name session %d, and said only %+v", session, problems))
		}
	}
}
