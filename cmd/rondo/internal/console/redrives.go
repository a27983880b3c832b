package console

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/text"
)

// trialPatience is how long a trial waits for a worker. The page says meanwhile why none takes it.
const trialPatience = 12 * time.Hour

// redrives runs the redrives of selections, since one with a trial outlasts its request.
// If the console stops during a trial, the rest of the letters stay untried.
type redrives struct {
	ctx      context.Context
	settings config.Settings
	runs     sync.WaitGroup

	mu       sync.Mutex
	underWay map[string]bool
	// failures holds why a selection's latest run broke off.
	failures map[string]string
}

// trial is how a selection's redrive stands in this console.
type trial struct {
	UnderWay bool
	Failure  string
}

func (rs *redrives) of(selection string) trial {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return trial{UnderWay: rs.underWay[selection], Failure: rs.failures[selection]}
}

func (rs *redrives) begin(selection string) (first bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	first = !rs.underWay[selection]
	rs.underWay[selection] = true
	delete(rs.failures, selection)
	return first
}

func (rs *redrives) end(selection string, err error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	delete(rs.underWay, selection)
	if err != nil {
		rs.failures[selection] = err.Error()
	}
}

// start returns once the redrive is all asked for, or has begun to wait for its trial.
func (rs *redrives) start(selection, actor string, picks []deadletter.Pick, how dlq.RedriveOptions) (string, error) {
	if !rs.begin(selection) {
		return "", stale("A redrive of this selection is already under way.")
	}
	waiting := make(chan struct{})
	beginWaiting := sync.OnceFunc(func() { close(waiting) })
	waiter := admin.Waiter{Patience: trialPatience, OnProgress: func(_ string, done, total int64) {
		if done < total {
			beginWaiting()
		}
	}}
	ended := make(chan struct{})
	var result dlq.Redriven
	var err error
	rs.runs.Go(func() {
		defer close(ended)
		tools := toolbox.Open(admin.Config{Settings: rs.settings, Actor: actor, Waiter: waiter})
		defer tools.Close()
		result, err = tools.Redrives.Start(rs.ctx, picks, how)
		rs.end(selection, err)
	})
	select {
	case <-waiting:
		first := text.Count(min(how.Canary, len(picks)), "letter")
		return fmt.Sprintf("Asked for a trial of %s. How it goes is shown below.", first), nil
	case <-ended:
	}
	if err == nil && result.FailedBefore > 0 && result.NotTried > 0 {
		return "", badRequest("%s of the first tries had already failed, so the rest were left alone. "+
			"Once the cause is mended, select the letters anew.", text.Number(result.FailedBefore))
	}
	return sayRedriven(result), err
}
