package dlq

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/text"
)

// Redrives has consumers handle their dead letters once more.
type Redrives struct{ Deployment *admin.Deployment }

// RedriveOptions say how to redrive.
type RedriveOptions struct {
	// Rate is in letters a second; 0 means no limit.
	Rate float64
	// Canary is how many must be resolved first. If one fails or is stopped, the rest are left alone.
	Canary int
	Wait   bool
	Amendment
	// Insist redrives letters although later records of their keys have gone ahead.
	Insist bool
}

// gap is the time between two letters. Each gets its own, so the pace holds after this program exits.
func (o RedriveOptions) gap() time.Duration {
	if o.Rate == 0 {
		return time.Microsecond
	}
	return max(time.Microsecond, time.Duration(float64(time.Second)/o.Rate))
}

// Redriven counts the results. Skipped letters were closed, stopped, or redriven since they were picked.
type Redriven struct {
	Requested   int `json:"requested"`
	Resolved    int `json:"resolved"`
	FailedAgain int `json:"failed_again"`
	Skipped     int `json:"skipped"`
	NotTried    int `json:"not_tried"`
	// LeftOut are those that could not be corrected or sent back. SentBack counts the resolved ones that only went back to a topic.
	LeftOut  Misses `json:"left_out,omitzero"`
	SentBack int    `json:"sent_back,omitempty"`
	// FailedBefore counts the skipped canaries that had failed in another run.
	FailedBefore int `json:"failed_before"`
	// Stopped says that someone stopped the run before it had asked for every letter.
	Stopped bool `json:"stopped"`
}

// Start asks each letter's own consumer to handle it once more.
func (r Redrives) Start(ctx context.Context, picks []deadletter.Pick, how RedriveOptions) (Redriven, error) {
	run := &redriveRun{d: r.Deployment, how: how, picks: len(picks), inSteps: how.Canary > 0 || len(picks) > admin.ChunkSize, sentBack: map[uuid.UUID]bool{}}
	if how.Patch != "" { // a program that is stopped halfway must not leave half of them corrected
		if _, err := r.Foresee(ctx, picks, how.Amendment); err != nil {
			return Redriven{}, err
		}
	}
	err := run.all(ctx, picks)
	if err == nil && run.reached < run.picks { // the trial failed, so the rest no longer wait for their turn
		_, err = r.Stop(ctx, picks[run.reached:])
	}
	if errors.Is(err, errStopped) {
		run.result.Stopped = true
		err = nil
	}
	run.result.NotTried = run.picks - run.reached
	return run.result, err
}

// Stop withdraws the redrives that no worker has made yet, ends any run that has yet to ask for them, and counts them.
func (r Redrives) Stop(ctx context.Context, picks []deadletter.Pick) (int64, error) {
	return changeLetters(ctx, r.Deployment, picks, "stop redrives", func(tx pgx.Tx, ids []uuid.UUID) (int64, error) {
		return deadletter.StopRedrives(ctx, tx, ids, r.Deployment.Actor)
	})
}

var errStopped = errors.New("someone stopped the redrive")

// redriveRun is one call of Start.
type redriveRun struct {
	d   *admin.Deployment
	how RedriveOptions
	// inSteps says that it asks more than once, so its letters are queued first, where a stop can reach them.
	inSteps bool
	// Of its picks, it has so far reached some: asked for them, or found them stale.
	picks, reached int
	result         Redriven
	sentBack       map[uuid.UUID]bool
}

func (run *redriveRun) all(ctx context.Context, picks []deadletter.Pick) error {
	if err := run.queue(ctx, picks); err != nil {
		return err
	}
	for proven := 0; proven < run.how.Canary && len(picks) > 0; {
		canaries := picks[:min(run.how.Canary-proven, len(picks))]
		picks = picks[len(canaries):]
		resolved, err := run.tryCanaries(ctx, canaries)
		if err != nil || run.result.FailedAgain+run.result.FailedBefore > 0 {
			return err
		}
		proven += resolved
	}
	requested, err := run.request(ctx, picks)
	if err != nil || !run.how.Wait {
		return err
	}
	return run.await(ctx, requested, run.count)
}

func (run *redriveRun) queue(ctx context.Context, picks []deadletter.Pick) error {
	if !run.inSteps {
		return nil
	}
	for consumer, own := range byConsumer(picks) {
		err := run.d.Schema(consumer).Write(ctx, "queue redrives", func(tx pgx.Tx) error {
			return deadletter.NoteQueued(ctx, tx, own, run.d.Actor)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// tryCanaries returns how many were resolved. It also judges those that another run
// has asked for, so that asking again cannot pass over canaries that failed.
func (run *redriveRun) tryCanaries(ctx context.Context, canaries []deadletter.Pick) (resolved int, _ error) {
	requested, err := run.request(ctx, canaries)
	if err != nil {
		return 0, err
	}
	ours := map[uuid.UUID]bool{}
	for _, pick := range requested {
		ours[pick.ID] = true
	}
	stopped := false
	err = run.await(ctx, slices.Clone(canaries), func(id uuid.UUID, stage deadletter.Stage) {
		if stage == deadletter.StageResolved {
			resolved++
		}
		if ours[id] {
			run.count(id, stage)
			stopped = stopped || stage == deadletter.StageStopped
		} else if stage == deadletter.StageFailed {
			run.result.FailedBefore++
		}
	})
	if err == nil && stopped {
		err = errStopped
	}
	return resolved, err
}

func (run *redriveRun) count(id uuid.UUID, stage deadletter.Stage) {
	switch stage {
	case deadletter.StageResolved:
		if run.result.Resolved++; run.sentBack[id] {
			run.result.SentBack++
		}
	case deadletter.StageFailed:
		run.result.FailedAgain++
	default: // abandoned or stopped meanwhile
		run.result.Skipped++
	}
}

// request asks for some letters, and returns those whose picks were not stale.
func (run *redriveRun) request(ctx context.Context, picks []deadletter.Pick) ([]deadletter.Pick, error) {
	var requested []deadletter.Pick
	for consumer, own := range byConsumer(picks) {
		size := admin.ChunkSize
		if run.how.Patch != "" { // their payloads are held meanwhile
			size = 250
		}
		for chunk := range slices.Chunk(own, size) {
			outlook, err := Redrives{run.d}.amend(ctx, chunk, run.how.Amendment, true)
			if err != nil {
				return nil, err
			}
			taken := slices.DeleteFunc(slices.Clone(chunk), func(p deadletter.Pick) bool { return outlook.refused[p.ID] })
			marked, err := run.requestChunk(ctx, consumer, deadletter.RedriveRequest{
				Picks: taken, Actor: run.d.Actor, Corrections: outlook.corrections, Insist: run.how.Insist,
				Delay: time.Duration(len(requested)) * run.how.gap(), Gap: run.how.gap(),
			})
			if err != nil {
				return nil, err
			}
			for _, pick := range marked {
				run.sentBack[pick.ID] = len(outlook.SentBack) > 0
			}
			requested = append(requested, marked...)
			run.reached += len(chunk)
			run.result.Requested += len(marked)
			run.result.Skipped += len(taken) - len(marked)
			left := &run.result.LeftOut
			left.Count, left.First = left.Count+len(chunk)-len(taken), cmp.Or(left.First, outlook.LeftOut.First, outlook.Invalid.First)
		}
	}
	return requested, nil
}

func (run *redriveRun) requestChunk(
	ctx context.Context, consumer string, r deadletter.RedriveRequest,
) ([]deadletter.Pick, error) {
	var marked []deadletter.Pick
	err := run.d.Schema(consumer).Write(ctx, "ask for redrives", func(tx pgx.Tx) (err error) {
		if run.inSteps {
			stopped, err := deadletter.QueueStopped(ctx, tx, r.Picks)
			if err != nil {
				return err
			}
			if stopped {
				return errStopped
			}
		}
		marked, err = deadletter.RequestRedrives(ctx, tx, r)
		return err
	})
	return marked, err
}

// await waits until no worker has any of some letters left to redrive, and tells ended of each once.
func (run *redriveRun) await(ctx context.Context, picks []deadletter.Pick, ended func(uuid.UUID, deadletter.Stage)) error {
	stillWaiting := func(chunk []deadletter.Pick) (waiting []deadletter.Pick, _ error) {
		stages, err := admin.Fetch(ctx, run.d.Schema(chunk[0].Consumer), "follow redrives",
			func(ctx context.Context, tx pgx.Tx) (map[uuid.UUID]deadletter.Stage, error) {
				return deadletter.Stages(ctx, tx, chunk)
			})
		if err != nil {
			return nil, err
		}
		for _, pick := range chunk {
			if stages[pick.ID] == deadletter.StageWaiting {
				waiting = append(waiting, pick)
			} else {
				ended(pick.ID, stages[pick.ID])
			}
		}
		return waiting, nil
	}
	waiter := run.d.Waiter
	waiter.Patience += run.how.gap().Round(time.Millisecond)
	waiting := byConsumer(picks)
	return waiter.Await(ctx, "Redriving", int64(len(picks)), func(stalled bool) (left admin.Remaining, err error) {
		var why string
		for consumer := range waiting {
			if waiting[consumer], err = admin.DropFinished(waiting[consumer], stalled, stillWaiting); err != nil {
				return left, err
			}
			left.Count += int64(len(waiting[consumer]))
			if stalled && len(waiting[consumer]) > 0 {
				why = " (" + run.d.WhyIdle(ctx, consumer) + ")"
			}
		}
		left.What = text.Count(left.Count, "redrive") + why
		return left, nil
	})
}

// Obstacle says what keeps a consumer from making its redrives. It is empty if nothing is known to.
func (r Redrives) Obstacle(ctx context.Context, consumer string) string {
	c, err := r.Deployment.Consumer(ctx, consumer)
	if err != nil {
		return err.Error()
	}
	return r.Deployment.WhyConsumerIdle(ctx, c, progress.Redrives)
}
