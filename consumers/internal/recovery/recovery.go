// Package recovery brings back a consumer whose database was restored from a backup.
package recovery

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/live"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Recovery is one run of `recover`.
type Recovery struct {
	Engine    *engine.Engine
	Positions *live.Positions
	// Adopt takes the consumer's own messages, which Own routes, from the topics Announced.
	Adopt     *engine.Handler
	Own       engine.Routes
	Announced []events.Topic
	// AcceptMissing goes on although some of what was announced cannot be read or adopted.
	AcceptMissing bool
	Out           io.Writer
}

// Run leaves the consumer halted if it fails.
func (r Recovery) Run(ctx context.Context) error {
	name, client := r.Engine.Consumer, r.Positions.Kafka
	err := r.Positions.Halt(ctx, "`rondo recover --consumer "+name+"` began and has not finished")
	if !errors.Is(err, control.ErrStopped) {
		return err
	}
	if err := client.AwaitEmpty(ctx, r.Positions.Group); err != nil {
		return err
	}
	plan, err := r.plan(ctx)
	if err != nil {
		return err
	}
	if err := r.accept("the topics no longer reach back to the backup", plan.missing); err != nil {
		return err
	}
	adoption, err := r.adopt(ctx, plan.announced)
	if err != nil {
		return err
	}
	if err := r.accept(text.Count(adoption.refused, "announced message")+" could not be adopted", adoption.reasons); err != nil {
		return err
	}
	if err := control.Reset(ctx, r.Engine.DB, client, r.Positions.Group, plan.resume, "recover"); err != nil {
		return err
	}
	fmt.Fprintf(r.Out, "%s: checked %s against the database; its workers have %s to catch up on\n",
		name, text.Count(adoption.checked, "announced message"), text.Count(plan.lag, "record"))
	return nil
}

// accept fails for what is missing, or with AcceptMissing only tells of it.
func (r Recovery) accept(what string, missing []string) error {
	if len(missing) == 0 {
		return nil
	}
	report := what + ":\n  " + strings.Join(missing, "\n  ")
	if !r.AcceptMissing {
		return errors.New(report + "\nRestore a newer backup, or go on with --accept-missing and then run `rondo reconcile`")
	}
	fmt.Fprintf(r.Out, "%s: %s\n", r.Engine.Consumer, report)
	return nil
}

// adoption counts the consumer's own messages, and has the reasons of the first that were refused.
type adoption struct {
	checked, refused int
	reasons          []string
}

func (r Recovery) adopt(ctx context.Context, logs []kafka.Range) (a adoption, _ error) {
	way := engine.Direct{Handler: r.Adopt, WhileStopped: true}
	pipeline := r.Engine.NewPipeline("")
	source := events.SourceOf(r.Engine.Consumer)
	err := r.Positions.Kafka.Scan(ctx, logs, func(chunk kafka.Chunk) error {
		var messages []*events.Message
		for _, record := range chunk.Records {
			if err := kafka.Unreadable(record); err != nil {
				a.refuse(err.Error())
			} else if m := r.Own.OpenEvent(record).Message; m.Data != nil && m.Source == source {
				messages = append(messages, m)
			}
		}
		for i, err := range way.Submit(ctx, pipeline, messages) {
			if err := a.count(messages[i], err); err != nil {
				return err
			}
		}
		return nil
	})
	return a, err
}

// count returns an error that is not the message's fault.
func (a *adoption) count(m *events.Message, err error) error {
	if err == nil {
		a.checked++
		return nil
	}
	if failure, failed := errors.AsType[*engine.Failure](err); !failed || failure.Blameless {
		return fmt.Errorf("adopt %s for %q: %w", m.Type, m.Data.Key(), err)
	}
	a.refuse(fmt.Sprintf("%s for %q: %s", m.Type, m.Data.Key(), err))
	return nil
}

func (a *adoption) refuse(reason string) {
	const mostReasons = 20
	a.refused++
	if a.refused <= mostReasons {
		a.reasons = append(a.reasons, text.Safe(reason, 600))
	}
}
