package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/rondo/rondo/internal/testkit"
)

// The faults here are what people do to a running deployment.

// addPartition widens a topic that only the workers write, up to twice its width.
func (d dealer) addPartition() fault {
	topic := oneOf(d.random, []string{"rondo.order.events", "rondo.inventory.events", "rondo.app.events"})
	return fault{kind: "partition added", target: "partitions", strike: func(ctx context.Context) error {
		admin := kadm.NewClient(d.client.kafka)
		topics, err := admin.ListTopics(ctx, topic)
		if err != nil || len(topics[topic].Partitions) >= 2*partitions {
			return errMissed
		}
		if added, err := admin.CreatePartitions(ctx, 1, topic); err != nil || added.Error() != nil { // as while a broker is down
			return errMissed
		}
		return nil
	}}
}

// deployNewType restarts one copy of the meter on a build that handles one more type, sends that type, and then restarts the other.
func (d dealer) deployNewType() fault {
	first := 2 * slices.Index(d.services(), "meter")
	return fault{kind: "rolling deploy that adds a type", target: everything, strike: func(ctx context.Context) error {
		d.meterTypes.Store(2)
		if err := errors.Join(d.restart(ctx, first, syscall.SIGTERM), d.worker(first).Ready(ctx)); err != nil {
			return err
		}
		d.version.Store(2)
		pause(ctx, 4*time.Second)
		return d.restart(ctx, first+1, syscall.SIGTERM)
	}}
}

// forgetASetting runs one more copy for a while, without a variable that the others have.
func (d dealer) forgetASetting() fault {
	service, variable, _ := strings.Cut(oneOf(d.random, []string{"order RONDO_ORDER_ROUTE", "payment RONDO_STRIPE_KEY", "payment RONDO_PAYMENT_URL"}), " ")
	length := d.seconds(4, 8)
	return fault{kind: "worker with a setting missing", target: "extra " + service, strike: func(ctx context.Context) error {
		extra, err := d.proxied.Start(ctx, service, variable+"=")
		if err == nil {
			pause(ctx, length)
			extra.End(syscall.SIGTERM)
		}
		return err
	}}
}

// forPeople starts the id of an order that the step's endpoint leaves to a person.
const forPeople = "for-people-"

// decideAtOnce has one person approve an order while another refuses it. At most one may be told that they won, and they must have.
func (d dealer) decideAtOnce() fault {
	p := &purchase{ID: fmt.Sprint(forPeople, d.random.Uint64()), Customer: "probe", Currency: "GBP", Lines: []line{{SKU: "probe", Quantity: 1, Price: "0"}}}
	return fault{kind: "two people deciding at once", target: p.ID, strike: func(ctx context.Context) error {
		p.sent = time.Now()
		d.client.record(p, d.client.placeOnKafka(ctx, p))
		err := testkit.Until(ctx, 5*time.Minute, p.ID+" to wait for a person", func() (bool, error) {
			return d.exists(ctx, `SELECT FROM rondo_order.orders WHERE order_id = '`+p.ID+`' AND (turn_due IS NOT NULL OR status <> 'PENDING')`)
		})
		if err != nil {
			return err
		}
		var people sync.WaitGroup
		var approved, refused error
		answer := func(args ...string) error {
			_, err := d.operator.Rondo(ctx, append([]string{"order", "step", p.ID, "--step", stepName, "--wait"}, args...)...)
			return err
		}
		people.Go(func() { approved = answer("--done", "--by", "ann") })
		people.Go(func() { refused = answer("--refuse", "no", "--by", "bob") })
		people.Wait()
		p.approved, p.refused = approved == nil, refused == nil
		if !p.approved && !p.refused { // other faults have failed both commands, and one may yet count
			return errors.Join(d.client.produce(ctx, "order.commands", "order.cancel", p.ID, []byte(`{"order_id": "`+p.ID+`"}`)), errMissed)
		}
		return nil
	}}
}

func (a *audit) judgeDecision(p *purchase) {
	status := a.orders[p.ID]
	a.require(!p.approved || !p.refused, "one decision wins", "both were told that they won %s", p.ID)
	a.require(!p.refused || status == "CANCELLED refused", "a decision that won holds", "%s was refused, and is %s", p.ID, status)
	a.require(!p.approved || status != "CANCELLED refused", "a decision that won holds", "%s was approved, and is %s", p.ID, status)
}
