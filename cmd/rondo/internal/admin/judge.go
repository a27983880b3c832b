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
	client, _ := d.kafka() // without one there are no logs to give the judge
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.judges[c.Name] == nil {
		d.judges[c.Name] = progress.NewJudge(c.Schema.db, client, d.Settings.StallAfter)
	}
	return d.judges[c.Name]
}

// currentLogs reads the logs that a consumer's lag is counted in. One that is not in use has none.
func (d *Deployment) currentLogs(ctx context.Context, c Consumer) (reading, error) {
	ctx, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	if !c.Unused() {
		return d.read(ctx, c, Scope{})
	}
	if _, err := d.brokersOf(ctx, c); errors.Is(err, control.ErrOtherDeployment) {
		return reading{}, err
	}
	return reading{}, nil
}

// progressOf finds the work that is not moving in a consumer's tables, and in the logs of a reading, which may be empty.
func (d *Deployment) progressOf(ctx context.Context, c Consumer, r reading) (progress.Report, error) {
	if c.IsExternal() {
		return d.judgeOf(c).LookAtGroup(ctx, r.logs, r.checkpoints), nil
	}
	ctx, cancel := context.WithTimeout(ctx, countPatience)
	defer cancel()
	report, err := d.judgeOf(c).Look(ctx, r.logs)
	return report, c.Schema.explain("look for work that is not moving", err)
}

// recentReport is a report on a consumer's tables, and when it was made.
type recentReport struct {
	progress.Report
	made time.Time
}

// recentProgressOf is progressOf the tables alone, as it was within the last moment, for callers that follow many keys.
func (d *Deployment) recentProgressOf(ctx context.Context, c Consumer) (progress.Report, error) {
	d.mu.Lock()
	recent := d.reports[c.Name]
	d.mu.Unlock()
	if time.Since(recent.made) < time.Second {
		return recent.Report, nil
	}
	report, err := d.progressOf(ctx, c, reading{})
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
	if why := d.whyIdle(ctx, c, progress.Unread, progress.Redrives, progress.Replays, progress.Parked); why != "" {
		return why
	}
	return "see `rondo status`"
}

// whyIdle is empty if nothing is known to be in the way of some sorts of work.
func (d *Deployment) whyIdle(ctx context.Context, c Consumer, sorts ...progress.Work) string {
	if err := c.Stopped(); err != nil {
		return c.Name + " is " + err.Error()
	}
	r, _ := d.currentLogs(ctx, c) // without the brokers, the tables must do
	report, err := d.progressOf(ctx, c, r)
	switch {
	case err != nil:
		return err.Error()
	case report.Idle == progress.NoWorker:
		return "no " + c.Name + " worker is running"
	case report.Idle != "":
		return c.obstacleOf(report, progress.Stall{Cause: report.Idle}).clause
	}
	for _, work := range sorts {
		if stall, found := report.Of(work); found {
			return c.stallProblem(report, []progress.Stall{stall}).String()
		}
	}
	return ""
}
