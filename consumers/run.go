package consumers

import (
	"context"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers/internal/caller"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/live"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/consumers/internal/prune"
	"github.com/rondo/rondo/consumers/internal/replay"
	"github.com/rondo/rondo/consumers/internal/retry"
	"github.com/rondo/rondo/consumers/internal/timer"
	"github.com/rondo/rondo/consumers/internal/watch"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/outbox"
	"github.com/rondo/rondo/internal/store/parked"
	"github.com/rondo/rondo/internal/store/timers"
)

const (
	databasePart health.Part = "database"
	outboxPart   health.Part = "outbox"
	sweeperPart  health.Part = "outbox clearing"
)

// namedLoop is a step that a goroutine repeats for as long as the worker runs.
type namedLoop struct {
	part health.Part
	step loop.Step
	wake loop.Bell
	// reportsItself says that a step without an error may still have a problem to show.
	reportsItself bool
}

// Run works until ctx ends, then drains. It waits out every outage, and fails only if it cannot start.
func (w *Worker) Run(ctx context.Context) error {
	defer w.close()
	stopTracing, err := w.tracing.Start(ctx, w.consumer.Name, w.positions.Group)
	if err != nil {
		return err
	}
	defer stopTracing()
	w.health.Expect(databasePart)
	if w.reads() {
		w.health.Expect(live.Part)
	}
	stopServing, err := w.serve(ctx)
	if err != nil {
		return err
	}
	w.log.Info("started", "version", config.Version(), "http", w.addr)
	defer w.log.Info("stopped")
	if !w.awaitSchema(ctx) {
		stopServing()
		return nil
	}

	heartbeat := watch.Heartbeat{Worker: w.id, Waits: w.health.Waits, Totals: w.metrics.Activity}
	poller := &watch.Poller{DB: w.db, Heartbeat: heartbeat, Usable: w.schema.Usable}
	finishCalls := w.addReadingLoops(poller)
	w.addOutboxLoops(poller)
	w.loops = append(w.loops, namedLoop{part: databasePart, step: poller.Step})
	var running sync.WaitGroup
	for _, l := range w.loops {
		running.Go(func() { w.repeat(ctx, l) })
	}

	<-ctx.Done()
	stopServing()
	running.Wait()
	finishCalls(context.WithoutCancel(ctx))
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	w.outbox.Finish(leaving)
	poller.SignOff(context.WithoutCancel(ctx))
	return nil
}

func (w *Worker) reads() bool { return len(w.positions.Topics) > 0 }

// awaitSchema registers the worker, and is false if ctx ends first.
func (w *Worker) awaitSchema(ctx context.Context) bool {
	for failures := 1; ctx.Err() == nil; failures++ {
		err := w.schema.Register(ctx)
		if err == nil {
			return true
		}
		w.health.Report(databasePart, err)
		loop.Sleep(ctx, loop.OutageBackoff(failures), nil)
	}
	return false
}

// addReadingLoops adds the loops that hand messages to the engine. The function returned records the calls that a shutdown ends.
func (w *Worker) addReadingLoops(poller *watch.Poller) (finishCalls func(context.Context)) {
	// A restored database must not retry, replay or call before its checkpoints have been found sound.
	sound := make(chan struct{})
	markSound := sync.OnceFunc(func() { close(sound) })
	if w.reads() {
		w.addTopicLoops(poller, sound, markSound)
	} else {
		markSound()
	}
	if w.consumer.hasTimers() {
		w.loops = append(w.loops, namedLoop{part: timer.Part, step: loop.After(sound, timer.NewLoop(w.engine).Step), wake: w.timerBell})
		poller.Queues = append(poller.Queues, watch.Queue{Look: timers.LookSoon, Wake: w.timerBell})
	}
	w.loops = append(w.loops, namedLoop{part: retry.Part, step: loop.After(sound, retry.NewLoop(w.engine, w.id).Step), wake: w.retryBell})
	poller.Queues = append(poller.Queues,
		watch.Queue{Look: parked.LookWaiting, Wake: w.retryBell},
		watch.Queue{Look: letters.LookRedriving, Wake: w.retryBell})
	if w.consumer.Caller.Call == nil {
		return func(context.Context) {}
	}
	making := caller.NewLoop(caller.Config{
		Engine: w.engine, Call: w.consumer.Caller.Call, Reply: w.consumer.Caller.replyHandler().adapt(), Worker: w.id,
	})
	w.loops = append(w.loops, namedLoop{part: caller.Part, step: loop.After(sound, making.Step), wake: w.callBell})
	poller.Queues = append(poller.Queues, watch.Queue{Look: calls.LookWaiting, Wake: w.callBell})
	return making.Finish
}

func (w *Worker) addTopicLoops(poller *watch.Poller, sound <-chan struct{}, markSound func()) {
	unhurried := map[events.Type]bool{}
	for _, like := range w.consumer.Unhurried {
		unhurried[like.Kind().Type] = true
	}
	reader := live.NewReader(live.Config{
		Engine: w.engine, Kafka: w.kafka, Positions: w.positions,
		ConfirmCluster: w.schema.ConfirmCluster, Unhurried: unhurried, Positioned: markSound,
	})
	replayBell := loop.NewBell()
	w.loops = append(w.loops,
		namedLoop{part: live.Part, step: reader.Step},
		namedLoop{part: replay.Part, step: loop.After(sound, replay.NewLoop(w.engine, w.kafka, w.id).Step), wake: replayBell})
	poller.Queues = append(poller.Queues, watch.Queue{Look: control.LookReplaying, Wake: replayBell})
	if retention := w.settings.InboxRetention; retention > 0 {
		w.loops = append(w.loops, namedLoop{part: "pruning", step: loop.After(sound, prune.NewLoop(w.positions, retention).Step)})
	}
}

func (w *Worker) addOutboxLoops(poller *watch.Poller) {
	unsent := watch.Queue{Look: outbox.LookWaiting, Wake: w.outbox.Relay.Wake}
	listener := &watch.Listener{DB: w.db, Channel: outbox.Channel(w.consumer.Name), Queue: unsent, Heard: w.outbox.Relay.Expect}
	w.loops = append(w.loops,
		namedLoop{part: outboxPart, step: w.outbox.Sender.Step, wake: w.outbox.Sender.Wake, reportsItself: true},
		namedLoop{part: outboxPart, step: w.outbox.Relay.Step, wake: w.outbox.Relay.Wake, reportsItself: true},
		namedLoop{part: outboxPart, step: listener.Step, reportsItself: true},
		namedLoop{part: sweeperPart, step: w.outbox.Sweeper.Step, wake: w.outbox.Sweeper.Wake})
	poller.Queues = append(poller.Queues, unsent)
}

func (w *Worker) repeat(ctx context.Context, l namedLoop) {
	loop.Repeat(ctx, l.step, l.wake, func(err error) {
		if err != nil || !l.reportsItself {
			w.health.Report(l.part, err)
		}
		w.engine.EvictFrozen(ctx, err)
	})
}
