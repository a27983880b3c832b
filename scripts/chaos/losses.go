package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/testkit"
)

// The faults here make a server forget what it had acknowledged.

// loseCommits goes on from a copy of the database that lacks the commits of some while.
// What only the database knew would be lost with it, as the manual says, so the client keeps to Kafka meanwhile.
func (d dealer) loseCommits(kind string, lost time.Duration) fault {
	return fault{kind: kind, target: everything, strike: func(ctx context.Context) error {
		d.client.onlyInDatabase.Lock()
		defer d.client.onlyInDatabase.Unlock()
		standby, dir, err := d.startStandby(ctx)
		if err != nil {
			return err
		}
		standby.Stop()
		d.client.allowed.Add(100)
		pause(ctx, 2*time.Second) // for the workers to connect again
		d.client.allowed.Add(100)
		pause(ctx, lost)
		d.postgres.Crash()
		if err := errors.Join(standby.Start(ctx), d.promote(ctx, standby, dir)); err != nil {
			return err
		}
		return d.obeyStatus(ctx)
	}}
}

var quotedCommand = regexp.MustCompile("`(rondo [^`]+)`")

// obeyStatus is the operator after a restore, who runs what status says and nothing else, until it has nothing more to say.
func (w *world) obeyStatus(ctx context.Context) error {
	obeyed, calm := 0, 0
	err := testkit.Until(ctx, 5*time.Minute, "status to name no halted consumer", func() (bool, error) {
		pause(ctx, time.Second)
		problems, err := w.problems(ctx)
		if calm++; err != nil {
			calm = 0
		}
		for _, p := range problems {
			advice := quotedCommand.FindStringSubmatch(p.Cause + " `" + p.Remedy.Command + "`")
			if p.Kind == "database_unreachable" {
				calm = 0
			} else if p.Kind == "halted" && advice != nil {
				log.Print("status says: ", advice[1])
				_, err = w.operator.Rondo(ctx, strings.Fields(advice[1])[1:]...)
				obeyed, calm = obeyed+1, 0
			}
		}
		return calm >= 3, err
	})
	if err == nil && obeyed == 0 {
		return errors.New("commits were lost, and status gave no command")
	}
	return err
}

// lostRecords matches the dead letter that tells of a truncated log.
var lostRecords = regexp.MustCompile(`the brokers have lost ` + fragileTopic)

// truncateLog cuts off records that the meter has read, and writes more than as many in their place.
func (d dealer) truncateLog() fault {
	return fault{kind: "log truncated", target: everything, strike: func(ctx context.Context) error {
		send := func(count int) error {
			for range count {
				if err := d.client.kafka.ProduceSync(ctx, d.use(fragileTopic)).FirstErr(); err != nil {
					return err
				}
			}
			ends, err := kadm.NewClient(d.client.kafka).ListEndOffsets(ctx, fragileTopic)
			end, _ := ends.Lookup(fragileTopic, 0)
			return errors.Join(err, testkit.Until(ctx, 2*time.Minute, "the meter to read "+fragileTopic, func() (bool, error) {
				return d.exists(ctx, fmt.Sprintf(`SELECT FROM rondo_meter.rondo_checkpoints WHERE topic = '%s' AND next = %d`, fragileTopic, end.Offset))
			}))
		}
		segments, _ := filepath.Glob(filepath.Join(d.kafka.Dir, "*", fragileTopic+"-0", "00000000000000000000.log"))
		if err := send(2); err != nil || len(segments) != 1 {
			return errors.Join(err, fmt.Errorf("the segments are %v", segments))
		}
		kept, err := os.Stat(segments[0])
		if err = errors.Join(err, send(3)); err != nil {
			return err
		}
		broker := filepath.Base(filepath.Dir(filepath.Dir(segments[0])))
		_, killing := d.kafka.Run(ctx, "kill", broker)
		cutting := os.Truncate(segments[0], kept.Size())
		_, starting := d.kafka.Run(ctx, "start", broker)
		d.client.kafka.PurgeTopicsFromProducing(fragileTopic)
		return errors.Join(killing, cutting, starting, d.awaitReplicas(ctx, d.client), d.writeAnew(ctx, 5))
	}}
}

// writeAnew takes a new producer, as the broker has forgotten the last one's sequence numbers.
func (d dealer) writeAnew(ctx context.Context, count int) error {
	producer, err := kgo.NewClient(kgo.SeedBrokers(d.kafka.Brokers...))
	if err != nil {
		return err
	}
	defer producer.Close()
	for range count {
		err = errors.Join(err, producer.ProduceSync(ctx, d.use(fragileTopic)).FirstErr())
	}
	return err
}

// expireOffsets deletes a group's offsets, as the brokers do after a long stop.
func (d dealer) expireOffsets() fault {
	service := consumerOf(d.anyReader())
	return fault{kind: "offsets expired", target: "group " + service, strike: func(ctx context.Context) error {
		pausing := d.insist(ctx, "pause", service)
		deleting := testkit.Until(ctx, 2*time.Minute, "the group to be deleted", func() (bool, error) {
			_, err := kadm.NewClient(d.client.kafka).DeleteGroup(ctx, "rondo."+service)
			if errors.Is(err, kerr.GroupIDNotFound) { // the reply to an earlier try was lost
				return true, nil
			}
			return true, err
		})
		return errors.Join(pausing, deleting, d.insist(ctx, "resume", service))
	}}
}
