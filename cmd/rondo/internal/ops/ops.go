// Package ops is what an operator can ask and do. It alone reads across services. It changes
// no stock, money or order: it sends ordinary messages, or records requests for the workers.
// Only archiving writes to a participant's own tables.
package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Participants names the saga's own services, in the order of its steps.
func Participants() []string { return []string{order.Name, inventory.Name, payment.Name} }

// UsageError is a request that cannot be right, whatever the state of the system.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Ops reaches a deployment's databases and brokers, connecting to each when it is first needed.
type Ops struct {
	Settings config.Settings
	// Actor is the person that actions are recorded under.
	Actor string
	// Patience is how long a wait may go without progress.
	Patience time.Duration
	// Progress is told how far long work has come.
	Progress func(label string, done, total int64)

	mu     sync.Mutex
	dbs    map[string]*pg.DB
	client *kafka.Client
}

// New returns an Ops that reports no progress.
func New(settings config.Settings, actor string) *Ops {
	return &Ops{Settings: settings, Actor: actor, Patience: time.Minute, Progress: func(string, int64, int64) {}, dbs: map[string]*pg.DB{}}
}

// Close drops every connection.
func (o *Ops) Close() {
	for _, db := range o.dbs {
		db.Close()
	}
	if o.client != nil {
		o.client.Close()
	}
}

func (o *Ops) db(service string) (*pg.DB, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.dbs[service] == nil {
		url, err := o.Settings.URLOf(service)
		if err != nil {
			return nil, UsageError{err}
		}
		db, err := pg.Open(url, service, pg.Limits{Lock: time.Minute, Idle: 15 * time.Second})
		if err != nil {
			return nil, err
		}
		o.dbs[service] = db
	}
	return o.dbs[service], nil
}

func (o *Ops) kafka() (_ *kafka.Client, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.client == nil {
		if o.client, err = kafka.Open(o.Settings.Kafka); err != nil {
			return nil, UsageError{err}
		}
	}
	return o.client, nil
}

// query runs one query on a service's schema.
func query[Row any](ctx context.Context, o *Ops, service, sql string, args ...any) ([]Row, error) {
	db, err := o.db(service)
	if err != nil {
		return nil, err
	}
	rows, err := pg.Select[Row](ctx, db, sql, args...)
	return rows, inService(service, err)
}

func inService(service string, err error) error {
	switch {
	case err == nil:
		return nil
	case pg.Missing(err):
		return fmt.Errorf("%s: its tables do not exist (run `rondo migrate`)", service)
	}
	return fmt.Errorf("%s: %w", service, err)
}

// service is a consumer that was found in a database. If err is set, only its name is known.
type service struct {
	control.State
	db  *pg.DB
	err error
}

// names returns the participants, and every other consumer that has a schema or a URL.
func (o *Ops) names(ctx context.Context) []string {
	others := slices.Collect(maps.Keys(o.Settings.ByService))
	if o.Settings.URL != "" { // if this fails, so does reading the services that use it, and that is reported
		found, _ := query[struct{ Name string }](ctx, o, "", `SELECT substr(schemaname, length($1) + 1) FROM pg_tables
			WHERE tablename = 'checkpoints' AND starts_with(schemaname, $1)`, pg.SchemaPrefix)
		for _, schema := range found {
			others = append(others, schema.Name)
		}
	}
	slices.Sort(others)
	return append(Participants(), slices.DeleteFunc(slices.Compact(others), func(name string) bool { return slices.Contains(Participants(), name) })...)
}

// services returns the named consumer, or with no name all of them.
func (o *Ops) services(ctx context.Context, name string) ([]service, error) {
	names := []string{name}
	if !slices.Contains(Participants(), name) {
		if known := o.names(ctx); name == "" {
			names = known
		} else if !slices.Contains(known, name) {
			return nil, Usagef("no consumer %q; choose one of %s", name, text.Join(known))
		}
	}
	if o.Settings.URL == "" && len(o.Settings.ByService) == 0 {
		_, err := o.db(names[0])
		return nil, err
	}
	all := make([]service, len(names))
	var reads sync.WaitGroup
	for i, name := range names {
		reads.Go(func() {
			s := &all[i]
			if s.db, s.err = o.db(name); s.err == nil {
				s.State, s.err = pg.Fetch(ctx, s.db, control.Read)
			}
			s.Name, s.err = name, inService(name, s.err)
		})
	}
	reads.Wait()
	return all, nil
}

// participants returns the saga's own services.
func (o *Ops) participants(ctx context.Context) ([]service, error) {
	all, err := o.services(ctx, "")
	return all[:min(len(all), len(Participants()))], err
}

// InUse is false for a consumer that is optional and has never run.
func (o *Ops) InUse(ctx context.Context, name string) bool {
	s, _ := o.service(ctx, name) // if it cannot be read, what is done with it next says so
	return !s.Unused()
}

// service returns one consumer, which must be reachable.
func (o *Ops) service(ctx context.Context, name string) (service, error) {
	if name == "" {
		return service{}, Usagef("--consumer is required; choose one of %s", text.Join(o.names(ctx)))
	}
	found, err := o.services(ctx, name)
	if err != nil {
		return service{}, err
	}
	return found[0], found[0].err
}

// Incomplete says that a result lacks the services that could not be read.
type Incomplete struct{ error }

// eachService calls read for every reachable service, and returns an Incomplete for the others.
func (o *Ops) eachService(ctx context.Context, name string, read func(service) error) error {
	all, err := o.services(ctx, name)
	if err != nil {
		return err
	}
	var unseen []error
	for _, s := range all {
		if s.err == nil {
			s.err = inService(s.Name, read(s))
		}
		unseen = append(unseen, s.err)
	}
	if err := errors.Join(unseen...); err != nil {
		return Incomplete{fmt.Errorf("incomplete, as not every database could be read:\n%w", err)}
	}
	return nil
}

// await polls until nothing is left. If that stops shrinking, it gives up and says what it waits for.
func (o *Ops) await(ctx context.Context, label string, total int64, poll func(thorough bool) (left int64, waitingFor string, err error)) error {
	least, progressed, pause := total+1, time.Now(), 20*time.Millisecond
	for {
		stalled := time.Since(progressed) > o.Patience
		left, waitingFor, err := poll(stalled)
		switch {
		case err != nil && (stalled || ctx.Err() != nil):
			return err
		case err != nil: // the work goes on through an outage, and so does the wait
		case left == 0:
			o.Progress(label, total, total)
			return nil
		case left < least:
			least, progressed = left, time.Now()
			o.Progress(label, total-left, total)
		case stalled:
			return fmt.Errorf("no progress for %s; still waiting for %s", o.Patience, waitingFor)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("interrupted; the workers go on with %s", cmp.Or(waitingFor, strings.ToLower(label)))
		case <-time.After(pause):
			pause = min(pause*3/2, 250*time.Millisecond)
		}
	}
}

// idle explains a wait for a consumer.
func (o *Ops) idle(ctx context.Context, name string) string {
	s, err := o.service(ctx, name)
	if err != nil {
		return err.Error()
	}
	if err := s.Stopped(); err != nil {
		return name + " is " + err.Error()
	}
	if q, err := pg.Fetch(ctx, s.db, control.ReadQueues); err == nil && len(q.Workers) == 0 {
		return "no " + name + " worker is running"
	}
	return "see `rondo status`"
}
