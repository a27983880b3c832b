// Package source has the ways in which messages reach the engine, a file for each:
// live, retry, redrive, replay, timer, call and recover.
//
// Each finds its work, claims it under the locks of its keys, and stores what became of it. Any instance may
// take any of the work but the live: a row's lock or version settles who does.
package source

import (
	"errors"
	"time"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/store/control"
)

// The parts of a worker that the sources report under.
const (
	LivePart     loop.Part = "consumer"
	RetryPart    loop.Part = "retries"
	RedrivePart  loop.Part = "redrives"
	ReplayPart   loop.Part = "replay"
	PreviewPart  loop.Part = "previews"
	TimerPart    loop.Part = "timers"
	DeadlinePart loop.Part = "deadlines"
	CallPart     loop.Part = "calls"
	RecoverPart  loop.Part = "recovery"
	fetchPart    loop.Part = "fetch"
	decodePart   loop.Part = "decoder"
)

// unlessLeft is a step's result. Work that waits for a person, or for another instance, is no outage.
func unlessLeft(wait time.Duration, err error) (time.Duration, error) {
	if errors.Is(err, control.ErrStopped) || errors.Is(err, engine.ErrOutdated) || errors.Is(err, control.ErrReplayMoved) {
		return time.Second, nil
	}
	return wait, err
}
