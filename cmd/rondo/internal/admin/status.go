package admin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// StuckAfter is how long work may stay open before it counts as a problem, unless the operator says otherwise.
const StuckAfter = 10 * time.Minute

const (
	// brokerPatience is how long a report waits for the brokers before it does without them.
	brokerPatience = 4 * time.Second
	unsentTooLong  = time.Minute
)

// Monitor reports how the consumers are doing.
type Monitor struct{ d *Deployment }

// Status is every consumer at a glance.
type Status struct {
	Consumers []ConsumerStatus `json:"consumers"`
	Problems  []Problem        `json:"problem_details"`
	// Sentences are the same problems, each on a line.
	Sentences []string `json:"problems"`
}

// Add records some problems, each once.
func (s *Status) Add(problems ...Problem) {
	for _, p := range problems {
		if !slices.Contains(s.Problems, p) {
			s.Problems = append(s.Problems, p)
			s.Sentences = append(s.Sentences, p.String())
		}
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
	Workload

	lagErr error
}

// Status reads every consumer that it can reach.
func (m Monitor) Status(ctx context.Context) (Status, error) {
	all, err := m.d.Consumers(ctx, "")
	if err != nil {
		return Status{}, err
	}
	status := Status{Consumers: make([]ConsumerStatus, len(all)), Problems: []Problem{}, Sentences: []string{}}
	var reads sync.WaitGroup
	for i, c := range all {
		reads.Go(func() { status.Consumers[i] = m.statusOf(ctx, c) })
	}
	reads.Wait()
	for _, c := range status.Consumers {
		status.Add(c.problems()...)
	}
	return status, nil
}

func (m Monitor) statusOf(ctx context.Context, c Consumer) ConsumerStatus {
	if c.IsExternal() {
		return m.statusOfExternal(ctx, c)
	}
	s := ConsumerStatus{Name: c.Name, State: Running}
	if c.Err == nil {
		s.Workload, c.Err = Fetch(ctx, c.Schema, "count its queues", readWorkload)
	}
	switch {
	case c.Err != nil:
		s.State, s.Why = Unreachable, c.Err.Error()
		return s
	case c.Halt != "":
		s.State, s.Why = Halted, c.Halt
	case c.PausedAt != nil:
		s.State = Paused
		s.Why = fmt.Sprintf("by %s at %s: %s", c.PausedBy, c.PausedAt.UTC().Format(time.RFC3339), c.PauseReason)
	case c.Unused():
		s.State = Unused
	case len(s.Workers) == 0:
		s.State = NoWorker
	}
	s.Lag, s.lagErr = m.lagOf(ctx, c)
	return s
}

func (m Monitor) statusOfExternal(ctx context.Context, c Consumer) ConsumerStatus {
	s := ConsumerStatus{Name: c.Name, State: External, Why: c.Blindness(), Group: c.External.Group}
	s.Workers = []string{}
	s.Breakers = map[string]string{}
	if s.Lag, s.lagErr = m.lagOf(ctx, c); s.lagErr != nil {
		return s
	}
	var empty bool
	if empty, s.lagErr = m.d.groupIsEmpty(ctx, c); empty {
		s.State = NoWorker
	}
	return s
}

func (m Monitor) lagOf(ctx context.Context, c Consumer) (*int64, error) {
	ctx, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	if c.Unused() {
		if _, err := m.d.brokersOf(ctx, c); errors.Is(err, control.ErrOtherHome) {
			return nil, err
		}
		return new(int64), nil
	}
	r, err := m.d.read(ctx, c, Scope{})
	if err != nil {
		return nil, err
	}
	return new(r.lag()), nil
}

func (s ConsumerStatus) hasWork() bool {
	return s.Outbox+s.Parked+s.Calls+s.Requests+s.Overdue > 0 || s.Lag != nil && *s.Lag > 0
}

func (s ConsumerStatus) problems() (all []Problem) {
	add := func(kind ProblemKind, remedy Remedy, format string, args ...any) {
		all = append(all, Problem{Kind: kind, Consumer: s.Name, Cause: fmt.Sprintf(format, args...), Remedy: remedy})
	}
	switch {
	case s.State == Unreachable:
		add(DatabaseUnreachable, Remedy{}, "%s", s.Why)
	case s.State == Halted:
		add(ConsumerHalted, Remedy{}, "%s is halted: %s", s.Name, s.Why)
	case s.State == NoWorker && s.hasWork() && s.Group != "":
		add(WorkerMissing, startExternal(s.Name), "%s has work waiting and no member in its group %s", s.Name, s.Group)
	case s.State == NoWorker && s.hasWork():
		add(WorkerMissing, startWorker(s.Name), "%s has work waiting and no worker", s.Name)
	case s.SetAside == 0 && s.OutboxSeconds > unsentTooLong.Seconds():
		add(OutboxUnsent, Remedy{Advice: "check the brokers and its /readyz"},
			"%s has not sent its outbox for %.0f seconds", s.Name, s.OutboxSeconds)
	}
	if errors.Is(s.lagErr, control.ErrOtherHome) {
		add(OtherDeployment, Remedy{}, "%v", s.lagErr)
	} else if s.lagErr != nil { // with no consumer, so that one outage is one problem
		all = append(all, Problem{Kind: BrokersUnreachable, Cause: "lag is unknown: " + s.lagErr.Error()})
	}
	if s.CallError != "" && s.CallSeconds > StuckAfter.Seconds() {
		add(CallFailing, Remedy{}, "%s has %s to another system, and has been trying for over %s: %s",
			s.Name, text.Count(s.Calls, "open call"), StuckAfter, text.Safe(s.CallError, 200))
	}
	if s.SetAside > 0 {
		add(OutboxRefused, Remedy{}, "%s has set aside %s, to try again every 30 seconds: %s",
			s.Name, text.Count(s.SetAside, "outbox message"), s.Refusal)
	}
	for _, kind := range slices.Sorted(maps.Keys(s.Breakers)) {
		cause := fmt.Sprintf("%s has stopped trying %s, as most were failing: %s",
			s.Name, kind, text.Safe(s.Breakers[kind], 200))
		all = append(all, Problem{Kind: BreakerOpen, Consumer: s.Name, Subject: kind, Cause: cause})
	}
	if s.DeadLetters > 0 {
		add(LettersPending, Run("rondo dlq list --consumer "+s.Name+" --group"),
			"%s has %s", s.Name, text.Count(s.DeadLetters, "pending dead letter"))
	}
	return all
}
