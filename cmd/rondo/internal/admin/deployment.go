package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/external"
	"github.com/rondo/rondo/internal/text"
)

// Deployment finds the consumers, and reaches their databases and the brokers.
type Deployment struct {
	Config

	mu      sync.Mutex
	schemas map[string]Schema
	judges  map[string]*progress.Judge
	reports map[string]recentReport
	client  *kafka.Client
	// listed is the consumers as they were last found, for while their database is down.
	listed []string
}

func NewDeployment(cfg Config) *Deployment {
	return &Deployment{
		Config: cfg, schemas: map[string]Schema{}, judges: map[string]*progress.Judge{}, reports: map[string]recentReport{},
	}
}

// Close drops every connection.
func (d *Deployment) Close() {
	for _, schema := range d.schemas {
		if schema.DB != nil {
			schema.DB.Close()
		}
	}
	if d.client != nil {
		d.client.Close()
	}
}

// Schema returns a consumer's schema. If that cannot be opened, each use of it says why.
func (d *Deployment) Schema(consumer string) Schema {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, opened := d.schemas[consumer]; !opened {
		d.schemas[consumer] = openSchema(d.Settings.Databases, consumer)
	}
	return d.schemas[consumer]
}

func (d *Deployment) Client() (*kafka.Client, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.client == nil {
		client, err := kafka.Open(d.Settings.Kafka)
		if err != nil {
			return nil, Usagef("%w", err)
		}
		d.client = client
	}
	return d.client, nil
}

// GroupOf returns a consumer's Kafka group.
func (d *Deployment) GroupOf(c Consumer) string {
	if c.IsExternal() {
		return c.External.Group
	}
	return d.Settings.Group(c.Name)
}

func (d *Deployment) GroupIsEmpty(ctx context.Context, c Consumer) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, BrokerPatience)
	defer cancel()
	client, err := d.Client()
	if err != nil {
		return false, err
	}
	return client.GroupIsEmpty(ctx, d.GroupOf(c))
}

// ShortName returns a topic as a consumer names it: without the prefix, or exactly after a slash.
func (d *Deployment) ShortName(topic events.Topic) events.Topic {
	if name, ours := strings.CutPrefix(string(topic), d.Settings.TopicPrefix+"."); ours {
		return events.Topic(name)
	}
	return "/" + topic
}

// names returns every consumer that has a schema or a URL, or is expected. With an error, there may be more.
func (d *Deployment) names(ctx context.Context) ([]string, error) {
	found := slices.Collect(maps.Keys(d.Settings.ByService))
	var err error
	if d.Settings.URL != "" {
		err = d.Schema("").readPromptly(ctx, "list the consumers", func(ctx context.Context, tx pgx.Tx) error {
			shared, err := control.ConsumerNames(ctx, tx)
			found = append(found, shared...)
			return err
		})
	}
	d.mu.Lock()
	if err != nil {
		found = append(found, d.listed...)
	}
	d.mu.Unlock()
	slices.Sort(found)
	found = slices.Compact(found)
	isSagas := func(name string) bool {
		if !d.InSaga(name) {
			return false
		}
		return !d.DescribeOne(ctx, name).Namesake
	}
	if err == nil && len(found) == 0 || slices.ContainsFunc(found, isSagas) {
		found = slices.Concat(d.Saga, slices.DeleteFunc(found, d.InSaga))
	}
	if err == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.listed = found
	}
	return found, err
}

// HasSaga reports whether the deployment is known to have the consumers of the configuration's Saga.
func (d *Deployment) HasSaga(ctx context.Context) bool {
	d.mu.Lock()
	names := d.listed
	d.mu.Unlock()
	if names == nil {
		names, _ = d.names(ctx) // without them, it is not known
	}
	return len(d.Saga) > 0 && len(names) >= len(d.Saga) && slices.Equal(names[:len(d.Saga)], d.Saga)
}

func (d *Deployment) InSaga(name string) bool { return slices.Contains(d.Saga, name) }

// RequireDatabase fails if the settings name none at all.
func (d *Deployment) RequireDatabase() error {
	if d.Settings.URL == "" && len(d.Settings.ByService) == 0 {
		return Usagef("RONDO_DATABASE_URL: not set (`rondo dev` starts a local stack and prints the variables)")
	}
	return nil
}

// Consumers returns the named consumer, or with no name all of them.
func (d *Deployment) Consumers(ctx context.Context, name string) ([]Consumer, error) {
	if err := d.RequireDatabase(); err != nil {
		return nil, err
	}
	if d.InSaga(name) {
		return d.Describe(ctx, name), nil
	}
	// If the listing fails, so does reading a consumer in that database, which then says why.
	known, unlisted := d.names(ctx)
	switch {
	case name == "" && len(known) == 0 && unlisted == nil:
		return nil, errNoConsumer
	case name == "":
		return d.withUnlisted(d.Describe(ctx, known...), unlisted), nil
	case unlisted == nil && !slices.Contains(known, name):
		return nil, Usagef("no consumer %q; choose one of %s", name, text.Join(known))
	}
	return d.Describe(ctx, name), nil
}

// Unlisted stands for the consumers of a database that cannot be read.
const Unlisted = "(unlisted)"

// withUnlisted adds a stand-in for the consumers that a failed listing hides, unless another tells of that database's outage.
func (d *Deployment) withUnlisted(all []Consumer, unlisted error) []Consumer {
	tells := func(c Consumer) bool { return c.Err != nil && d.Settings.ByService[c.Name] == "" }
	if unlisted == nil || slices.ContainsFunc(all, tells) {
		return all
	}
	others := Consumer{Schema: Schema{err: unlisted}, Err: unlisted}
	others.Name = Unlisted
	return append(all, others)
}

var errNoConsumer = errors.New("no consumer has tables in this database (run `rondo migrate`)")

// Describe reads some consumers' own descriptions, all at once.
func (d *Deployment) Describe(ctx context.Context, names ...string) []Consumer {
	all := make([]Consumer, len(names))
	var reads sync.WaitGroup
	for i, name := range names {
		reads.Go(func() { all[i] = d.DescribeOne(ctx, name) })
	}
	reads.Wait()
	return all
}

func (d *Deployment) DescribeOne(ctx context.Context, name string) Consumer {
	c := Consumer{Schema: d.Schema(name)}
	c.Err = c.Schema.readPromptly(ctx, "read its state", func(ctx context.Context, tx pgx.Tx) (err error) {
		if c.External, err = external.Read(ctx, tx, name); err != nil {
			return err
		}
		if c.IsExternal() {
			c.State = stateOf(*c.External, d.Settings.TopicPrefix)
			return nil
		}
		if first, builtIn := d.BuiltIn[name]; builtIn {
			if c.Namesake, err = pg.MigratedWithout(ctx, tx, name, first); err != nil {
				return err
			}
		}
		c.State, err = control.Read(ctx, tx)
		return err
	})
	c.Name = name
	c.BuiltIn = d.BuiltIn[name] != "" && !c.Namesake
	return c
}

// Consumer returns one consumer, which must be reachable and built on Rondo.
func (d *Deployment) Consumer(ctx context.Context, name string) (Consumer, error) {
	c, err := d.Participant(ctx, name)
	if err != nil {
		return c, err
	}
	return c, c.requireTables()
}

// Participant is Consumer for one that may be external.
func (d *Deployment) Participant(ctx context.Context, name string) (Consumer, error) {
	if name == "" {
		known, _ := d.names(ctx) // only a hint
		return Consumer{}, Usagef("--consumer is required; choose one of %s", text.Join(known))
	}
	found, err := d.Consumers(ctx, name)
	if err != nil {
		return Consumer{}, err
	}
	return found[0], found[0].Err
}

// Each visits the named consumer, or with no name all that are built on Rondo.
// It goes on past those that fail, and returns an Incomplete.
func (d *Deployment) Each(ctx context.Context, name string, visit func(Consumer) error) error {
	var refusal error
	err := d.EachParticipant(ctx, name, func(c Consumer) error {
		if !c.IsExternal() {
			return visit(c)
		}
		if name != "" {
			refusal = c.requireTables()
		}
		return nil
	})
	return cmp.Or(refusal, err)
}

// EachParticipant is Each with the external ones too.
func (d *Deployment) EachParticipant(ctx context.Context, name string, visit func(Consumer) error) error {
	all, err := d.Consumers(ctx, name)
	if err != nil {
		return err
	}
	var failures error
	for _, c := range all {
		if c.Err == nil {
			c.Err = visit(c)
		}
		failures = errors.Join(failures, c.Err)
	}
	if failures != nil {
		return Incomplete{error: fmt.Errorf("incomplete, as not every consumer could be read:\n%w", failures)}
	}
	return nil
}
