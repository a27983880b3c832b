package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/kafka/wire"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Recovery is one run of `recover`.
type Recovery struct {
	Positions *Positions
	Pipeline  *engine.Pipeline
	Guard     *marker.Guard
	Prefix    string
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
	name, client := r.Positions.Consumer, r.Positions.Kafka
	err := r.Positions.Halt(ctx, "`rondo recover --consumer "+name+"` began and has not finished")
	if !errors.Is(err, control.ErrStopped) {
		return err
	}
	if err := client.AwaitEmpty(ctx, r.Positions.Group); err != nil {
		return err
	}
	published, err := r.Guard.Published(ctx)
	if err != nil {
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
	decided, err := r.restoreDecisions(ctx)
	if err != nil {
		return err
	}
	err = control.Reset(ctx, r.Positions.DB, client, r.Positions.Group, plan.resume, "recover", func(writes *pgx.Batch) {
		published.Adopt(writes)
		control.SetCatchUp(writes, plan.unread)
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(r.Out, "%s: checked %s against the database; its workers have %s to catch up on\n",
		name, text.Count(adoption.checked, "announced message"), text.Count(control.Lag(plan.unread, nil), "record"))
	if decided > 0 {
		fmt.Fprintf(r.Out, "%s: restored %s about dead letters\n", name, text.Count(decided, "decision"))
	}
	return nil
}

// restoreDecisions abandons and corrects again what people did since the backup, before any of it is read again.
func (r Recovery) restoreDecisions(ctx context.Context) (restored int, _ error) {
	logs, err := r.Positions.Kafka.Logs(ctx, events.Decisions.In(r.Prefix))
	if err != nil {
		return 0, err
	}
	err = r.Positions.Kafka.Scan(ctx, logs, func(chunk kafka.Chunk) error {
		return r.Positions.DB.Write(ctx, func(tx pgx.Tx) error {
			for _, record := range chunk.Records {
				if decision, ours := deadletter.ReadDecision(record, r.Positions.Consumer); ours {
					again, err := decision.Restore(ctx, tx)
					if err != nil {
						return fmt.Errorf("restore a decision about %s: %w", decision.Key, err)
					} else if again {
						restored++
					}
				}
			}
			return nil
		})
	})
	return restored, err
}

// Serve is the loop.Step of a worker that carries out `rondo recover`, which does not have its Adopt.
func (r Recovery) Serve(ctx context.Context) (time.Duration, error) {
	db := r.Positions.DB
	var asked control.Recovery
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := db.Write(query, func(tx pgx.Tx) (err error) {
		if _, err := control.EndCatchUp(query, tx); err != nil {
			return err
		}
		asked, err = control.TakeRecovery(query, tx)
		return err
	})
	if err != nil || asked == control.RecoveryNotAsked {
		return loop.UntilWoken, err
	}
	var report strings.Builder
	r.Out, r.AcceptMissing = &report, asked == control.RecoveryAcceptingMissing
	ended := control.RecoveryNotAsked
	if err := r.Run(ctx); err != nil {
		ended = control.RecoveryFailed
		report.WriteString(err.Error())
	}
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), loop.QueryTimeout)
	defer cancel()
	return 0, db.Write(ctx, func(tx pgx.Tx) error {
		return control.SetRecovery(ctx, tx, ended, text.SafeLines(report.String(), 20_000))
	})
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
	fmt.Fprintf(r.Out, "%s: %s\n", r.Positions.Consumer, report)
	return nil
}

// adoption counts the consumer's own messages, and has the reasons of the first that were refused.
type adoption struct {
	checked, refused int
	reasons          []string
}

func (r Recovery) adopt(ctx context.Context, logs []kafka.Range) (a adoption, _ error) {
	direct := engine.Direct{Handler: r.Adopt, WhileStopped: true}
	source := events.SourceOf(r.Positions.Consumer)
	err := r.Positions.Kafka.Scan(ctx, logs, func(chunk kafka.Chunk) error {
		var messages []*events.Message
		for _, record := range chunk.Records {
			if err := wire.Unreadable(record); err != nil {
				a.refuse(err.Error())
			} else if m := r.Own.OpenEvent(record).Message; m.Data != nil && m.Source == source {
				messages = append(messages, m)
			}
		}
		for i, err := range direct.Submit(ctx, r.Pipeline, messages) {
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
	if failure, failed := errors.AsType[*engine.Failure](err); !failed || failure.Infrastructure {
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
