// Package monitor says how the consumers are doing, and what one key waits for. It changes nothing.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// StuckAfter is how long work may stay open before it counts as a problem, unless the operator says otherwise.
const StuckAfter = 10 * time.Minute

// Monitor reports how the consumers are doing.
type Monitor struct{ Deployment *admin.Deployment }

// Status is every consumer at a glance.
type Status struct {
	Consumers []ConsumerStatus `json:"consumers"`
	Problems  []admin.Problem  `json:"problem_details"`
	// Sentences are the same problems, each on a line.
	Sentences []string `json:"problems"`
}

// Add records some problems, each once.
func (s *Status) Add(problems ...admin.Problem) {
	for _, p := range problems {
		if !slices.Contains(s.Problems, p) {
			s.Problems = append(s.Problems, p)
			s.Sentences = append(s.Sentences, p.String())
		}
	}
}

// Amend lets a caller add what it knows to each problem.
func (s *Status) Amend(change func(*admin.Problem)) {
	for i := range s.Problems {
		change(&s.Problems[i])
		s.Sentences[i] = s.Problems[i].String()
	}
}

// ConsumerState is whether a consumer is at work.
type ConsumerState string

// The states.
const (
	Running     ConsumerState = "running"
	NoWorker    ConsumerState = "no worker"
	Unused      ConsumerState = "unused" // it has never run, and nothing waits for it
	Paused      ConsumerState = "paused"
	Halted      ConsumerState = "halted"
	ReadOnly    ConsumerState = "read-only" // its database is, so its workers cannot be seen
	Unreachable ConsumerState = "unreachable"
	External    ConsumerState = "external" // it is not built on Rondo, and its group has members
)

// ConsumerStatus is one consumer's part.
type ConsumerStatus struct {
	Name  string        `json:"consumer"`
	State ConsumerState `json:"state"`
	// Why is the reason for a pause, a halt or the failure to reach it, or what cannot be seen of it.
	Why string `json:"why,omitempty"`
	// Lag is nil if the brokers could not be asked, or are not the schema's.
	Lag *int64 `json:"lag"`
	// Group is set only for an external participant, whose workload cannot be seen.
	Group string `json:"external_group,omitempty"`
	// Stalled says that some of its work has waited too long without moving.
	Stalled bool `json:"stalled"`
	// Advice is what holds nothing up, and would make it faster.
	Advice []string `json:"advice,omitempty"`
	// Skipped counts the records of each type that it read, and that no handler took.
	Skipped []control.SkippedType `json:"skipped_types,omitempty"`
	admin.Workload

	problems []admin.Problem
}

// Status reads every consumer that it can reach.
func (m Monitor) Status(ctx context.Context) (Status, error) {
	all, err := m.Deployment.Consumers(ctx, "")
	if err != nil {
		return Status{}, err
	}
	status := Status{Consumers: make([]ConsumerStatus, len(all)), Problems: []admin.Problem{}, Sentences: []string{}}
	var reads sync.WaitGroup
	for i, c := range all {
		reads.Go(func() { status.Consumers[i] = m.statusOf(ctx, c) })
	}
	reads.Wait()
	for _, c := range status.Consumers {
		status.Add(c.problems...)
	}
	return status, nil
}

func (m Monitor) statusOf(ctx context.Context, c admin.Consumer) ConsumerStatus {
	s := ConsumerStatus{Name: c.Name}
	if c.Err != nil {
		return unreachable(ctx, c, c.Err)
	}
	if err := s.count(ctx, c); err != nil {
		return unreachable(ctx, c, err)
	}
	r, lagErr := m.Deployment.CurrentLogs(ctx, c)
	if lagErr == nil && len(s.Workers) == 0 {
		c = m.Deployment.WithUnnoticedRestore(ctx, c)
	}
	if lagErr == nil {
		s.Lag = new(r.Lag())
	}
	report, err := m.Deployment.ProgressOf(ctx, c, r)
	if err != nil {
		return unreachable(ctx, c, err)
	}
	if c.IsExternal() && lagErr == nil {
		var empty bool
		if empty, lagErr = m.Deployment.GroupIsEmpty(ctx, c); empty {
			report.Idle = progress.NoWorker
		}
	}
	s.State, s.Why = stateFrom(c, report.Idle)
	s.Stalled = len(report.Stalls) > 0
	s.problems = slices.Concat(m.standstills(ctx, c, s, report), lagProblems(c, lagErr), s.queueProblems())
	return s
}

func (s *ConsumerStatus) count(ctx context.Context, c admin.Consumer) (err error) {
	if c.IsExternal() {
		s.Group = c.External.Group
		s.Workers = []string{}
		s.Breakers = map[string]string{}
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, admin.CountPatience)
	defer cancel()
	return c.Schema.Read(ctx, "count its queues", func(tx pgx.Tx) (err error) {
		if s.Workload, err = admin.ReadWorkload(ctx, tx); err != nil {
			return err
		}
		if s.Skipped, err = skippedTypes(ctx, tx, c); err != nil {
			return err
		}
		waits, err := control.Waits(ctx, tx)
		for _, wait := range waits {
			if wait.Reason == control.AsAdvice && wait.Error != control.CallsHealed && !slices.Contains(s.Advice, wait.Error) {
				s.Advice = append(s.Advice, wait.Error)
			}
		}
		return err
	})
}

// unreachable is the status of a consumer that cannot be read. If its database answers and its tables do not, they are locked.
func unreachable(ctx context.Context, c admin.Consumer, err error) ConsumerStatus {
	p := admin.Problem{Kind: admin.DatabaseUnreachable, Consumer: c.Name, Cause: err.Error()}
	var holders []pg.LockHolder
	if errors.Is(err, context.DeadlineExceeded) {
		ctx, cancel := context.WithTimeout(ctx, admin.HungPatience)
		defer cancel()
		holders, _ = admin.Fetch(ctx, c.Schema, "look for locks", func(ctx context.Context, tx pgx.Tx) ([]pg.LockHolder, error) {
			return pg.LockHolders(ctx, tx, admin.HungPatience)
		})
	}
	if len(holders) > 0 {
		p = c.StallProblem(progress.Report{Holders: holders}, []progress.Stall{{Cause: progress.LockHeld}})
	}
	return ConsumerStatus{Name: c.Name, State: Unreachable, Why: err.Error(), problems: []admin.Problem{p}}
}

func stateFrom(c admin.Consumer, idle progress.Cause) (state ConsumerState, why string) {
	switch {
	case c.IsExternal() && idle == progress.NoWorker:
		return NoWorker, c.Blindness()
	case c.IsExternal():
		return External, c.Blindness()
	case c.Halt != "":
		return Halted, c.Halt
	case c.PausedAt != nil:
		return Paused, fmt.Sprintf("by %s at %s: %s", c.PausedBy, c.PausedAt.UTC().Format(time.RFC3339), c.PauseReason)
	case c.Unused():
		return Unused, ""
	case idle == progress.ReadOnly:
		return ReadOnly, ""
	case idle == progress.NoWorker:
		return NoWorker, ""
	}
	return Running, ""
}

func (s ConsumerStatus) hasWork() bool {
	return s.Outbox+s.Parked+s.Calls+s.Requests+s.Overdue > 0 || s.Lag != nil && *s.Lag > 0
}

// standstills are the problems of work that is not moving. What no wait will cure is one at once.
func (m Monitor) standstills(ctx context.Context, c admin.Consumer, s ConsumerStatus, report progress.Report) []admin.Problem {
	atOnce := func(stall progress.Stall) { report.Stalls = append(report.Stalls, stall) }
	switch {
	case s.State == NoWorker && s.hasWork() && c.IsExternal():
		cause := fmt.Sprintf("%s has work waiting and no member in its group %s", s.Name, s.Group)
		return []admin.Problem{{Kind: admin.WorkerMissing, Consumer: s.Name, Cause: cause, Remedy: c.StartRemedy()}}
	case s.State == NoWorker && s.hasWork():
		atOnce(progress.Stall{Cause: progress.NoWorker})
	case s.State == Halted:
		atOnce(progress.Stall{Cause: progress.Halted})
	case s.State == ReadOnly:
		atOnce(progress.Stall{Cause: progress.ReadOnly})
	}
	if s.SetAside > 0 {
		refused := progress.Stall{Cause: progress.OutboxRefused}
		refused.Error = s.Refusal
		atOnce(refused)
	}
	all := c.StallProblems(report)
	for i, p := range all {
		if p.Kind == admin.WorkerMissing && s.Stalled && s.Lag != nil && m.hasMembers(ctx, c) {
			all[i].Cause += " that reaches its " + c.Schema.Where + ", though its group has members"
			all[i].Remedy = admin.Remedy{Advice: "read their /readyz, and mend their way to that database"}
		}
	}
	return all
}

func (m Monitor) hasMembers(ctx context.Context, c admin.Consumer) bool {
	empty, err := m.Deployment.GroupIsEmpty(ctx, c)
	return err == nil && !empty
}

func lagProblems(c admin.Consumer, lagErr error) []admin.Problem {
	switch {
	case lagErr == nil:
		return nil
	case errors.Is(lagErr, control.ErrOtherDeployment):
		return []admin.Problem{{Kind: admin.OtherDeployment, Consumer: c.Name, Cause: lagErr.Error()}}
	}
	// With no consumer, so that one outage is one problem.
	return []admin.Problem{{Kind: admin.BrokersUnreachable, Cause: "lag is unknown: " + lagErr.Error()}}
}

func (s ConsumerStatus) queueProblems() (all []admin.Problem) {
	for _, kind := range slices.Sorted(maps.Keys(s.Breakers)) {
		cause := fmt.Sprintf("%s has stopped trying %s, as all were failing: %s",
			s.Name, kind, text.Safe(s.Breakers[kind], 200))
		remedy := admin.ResumeRemedy(s.Name)
		remedy.Advice = "mend the cause, and the breaker closes by itself; `" + remedy.Command + "` closes it now"
		all = append(all, admin.Problem{Kind: admin.BreakerOpen, Consumer: s.Name, Subject: kind, Cause: cause, Remedy: remedy})
	}
	if s.DeadLetters > 0 {
		cause := fmt.Sprintf("%s has %s", s.Name, text.Count(s.DeadLetters, "pending dead letter"))
		remedy := admin.Task{Verb: admin.ListLetters, Consumer: s.Name, Flags: "--group"}.Remedy()
		all = append(all, admin.Problem{Kind: admin.LettersPending, Consumer: s.Name, Cause: cause, Remedy: remedy})
	}
	return all
}
