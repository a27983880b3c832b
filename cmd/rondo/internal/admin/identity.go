package admin

import (
	"cmp"
	"context"
	"errors"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/store/control"
)

// Identity returns the deployment that the settings name.
func (d *Deployment) Identity(ctx context.Context) (control.Identity, error) {
	client, err := d.Client()
	if err != nil {
		return control.Identity{}, err
	}
	cluster, err := client.ClusterID(ctx)
	return control.Identity{Prefix: d.Settings.TopicPrefix, Cluster: cluster}, err
}

// BrokersOf returns the brokers, unless the consumer's schema belongs to another prefix or cluster.
// Whatever puts a schema and the brokers together goes through it.
func (d *Deployment) BrokersOf(ctx context.Context, c Consumer) (*kafka.Client, error) {
	if err := c.CheckIdentity(control.Identity{Prefix: d.Settings.TopicPrefix}); err != nil { // even with the brokers down
		return nil, err
	}
	here, err := d.Identity(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.CheckIdentity(here); err != nil {
		return nil, err
	}
	return d.Client()
}

// RequireWhole fails while any of some consumers' tables may lack what it has done, as after a restore.
func (d *Deployment) RequireWhole(ctx context.Context, names ...string) (problems error) {
	for _, c := range d.Describe(ctx, names...) {
		if c.Err != nil || c.IsExternal() { // whoever reads it next says why
			continue
		}
		checkpoints, err := Fetch(ctx, c.Schema, "read its checkpoints", control.Checkpoints)
		problems = errors.Join(problems, cmp.Or(err, d.WithUnnoticedRestore(ctx, c).Whole(checkpoints)))
	}
	return problems
}

// WithUnnoticedRestore returns a consumer as halted if its next worker would halt it. It does without brokers that are down.
func (d *Deployment) WithUnnoticedRestore(ctx context.Context, c Consumer) Consumer {
	if c.Halt != "" || c.IsExternal() || c.StartedAt == nil || len(d.Settings.Brokers) == 0 {
		return c
	}
	ctx, cancel := context.WithTimeout(ctx, BrokerPatience/2)
	defer cancel()
	client, err := d.BrokersOf(ctx, c)
	if err != nil {
		return c
	}
	guard := marker.NewGuard(c.Schema.DB, client, c.Name, d.Settings.TopicPrefix, func(context.Context) error { return nil })
	if published, err := guard.Published(ctx); err == nil {
		if behind, _ := Fetch(ctx, c.Schema, "compare it with its commit markers", published.Behind); behind {
			c.Halt = marker.Cause(c.Name)
		}
	}
	return c
}
