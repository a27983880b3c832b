package admin

import (
	"context"
	"errors"
	"time"

	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
)

// judgeOf returns a consumer's judge, which remembers what it has read of the topics.
func (d *Deployment) judgeOf(c Consumer) *progress.Judge {
	client, _ := d.Client() // without one there are no logs to give the judge
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.judges[c.Name] == nil {
		d.judges[c.Name] = progress.NewJudge(c.Schema.DB, client, d.Settings.StallAfter)
	}
	return d.judges[c.Name]
}

// CurrentLogs reads the logs that a consumer's lag is counted in. One that is not in use has none.
func (d *Deployment) CurrentLogs(ctx context.Context, c Consumer) (Reading, error) {
	ctx, cancel := context.WithTimeout(ctx, BrokerPatience)
	defer cancel()
	if !c.Unused() {
		return d.ReadLogs(ctx, c, Scope{})
	}
	if _, err := d.BrokersOf(ctx, c); errors.Is(err, control.ErrOtherDeployment) {
		return Reading{}, err
	}
	return Reading{}, nil
}

// ProgressOf finds the work that is not moving in a consumer's tables, and in the logs of a reading, which may be empty.
func (d *Deployment) ProgressOf(ctx context.Context, c Consumer, r Reading) (progress.Report, error) {
	if c.IsExternal() {
		return d.judgeOf(c).LookAtGroup(ctx, r.Logs, r.Checkpoints), nil
	}
	ctx, cancel := context.WithTimeout(ctx, CountPatience)
	defer cancel()
	report, err := d.judgeOf(c).Look(ctx, r.Logs)
	return report, c.Schema.Explain("look for work that is not moving", err)
}

// recentReport is a report on a consumer's tables, and when it was made.
type recentReport struct {
	progress.Report
	made time.Time
}

// RecentProgressOf is progressOf the tables alone, as it was within the last moment, for callers that follow many keys.
func (d *Deployment) RecentProgressOf(ctx context.Context, c Consumer) (progress.Report, error) {
	d.mu.Lock()
	recent := d.reports[c.Name]
	d.mu.Unlock()
	if time.Since(recent.made) < time.Second {
		return recent.Report, nil
	}
	report, err := d.ProgressOf(ctx, c, Reading{})
	if err == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.reports[c.Name] = recentReport{Report: report, made: time.Now()}
	}
	return report, err
}

// WhyIdle says what keeps a consumer from making progress, as far as its schema tells.
func (d *Deployment) WhyIdle(ctx context.Context, name string) string {
	c, err := d.Consumer(ctx, name)
	if err != nil {
		return err.Error()
	}
	if why := d.WhyConsumerIdle(ctx, c, progress.Unread, progress.Redrives, progress.Replays, progress.Parked); why != "" {
		return why
	}
	return "see `rondo status`"
}

// WhyConsumerIdle is empty if nothing is known to be in the way of some sorts of work.
func (d *Deployment) WhyConsumerIdle(ctx context.Context, c Consumer, sorts ...progress.Work) string {
	if err := c.Stopped(); err != nil {
		return c.Name + " is " + err.Error()
	}
	r, _ := d.CurrentLogs(ctx, c) // without the brokers, the tables must do
	report, err := d.ProgressOf(ctx, c, r)
	switch {
	case err != nil:
		return err.Error()
	case report.Idle == progress.NoWorker:
		return "no " + c.Name + " worker is running"
	case report.Idle != "":
		return c.ObstacleOf(report, progress.Stall{Cause: report.Idle}).Clause
	}
	for _, work := range sorts {
		if stall, found := report.Of(work); found {
			return c.StallProblem(report, []progress.Stall{stall}).String()
		}
	}
	return ""
}

const (
	// BrokerPatience is how long a report waits for the brokers before it does without them.
	BrokerPatience = 4 * time.Second
	// CountPatience is how long it waits for a count of a consumer's queues.
	CountPatience = 8 * time.Second
)
