package main

import (
	"context"
	"errors"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/rondo/rondo/internal/testkit"
)

// drillClientID is franz-go's default, under which the drill itself has no quota.
const drillClientID = "kgo"

// quota holds every worker to a trickle, in and out, on every broker.
func (d dealer) quota() fault {
	// In bytes a second. Under less, one large write earns a throttle that outlasts the quota by a minute.
	const trickle, plenty = 250_000, 1e9
	length := d.seconds(3, 8)
	return fault{kind: "broker quota", target: "quota", strike: func(ctx context.Context) error {
		err := errors.Join(d.client.setQuota(ctx, new(drillClientID), plenty), d.client.setQuota(ctx, nil, trickle))
		pause(ctx, length)
		return errors.Join(err, d.client.setQuota(ctx, nil, 0))
	}}
}

// setQuota sets the rate of one client id, or the default. Zero removes it.
func (c *client) setQuota(ctx context.Context, clientID *string, rate float64) error {
	change := kadm.AlterClientQuotaEntry{Entity: kadm.ClientQuotaEntity{{Type: "client-id", Name: clientID}}}
	for _, key := range []string{"producer_byte_rate", "consumer_byte_rate"} {
		change.Ops = append(change.Ops, kadm.AlterClientQuotaOp{Key: key, Value: rate, Remove: rate == 0})
	}
	return testkit.Until(ctx, 2*time.Minute, "a quota to be set", func() (bool, error) {
		results, err := kadm.NewClient(c.kafka).AlterClientQuotas(ctx, []kadm.AlterClientQuotaEntry{change})
		for _, result := range results {
			err = errors.Join(err, result.Err)
		}
		return true, err
	})
}
