package consumers

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/runtime"
	"github.com/rondo/rondo/consumers/internal/source"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/outbox"
)

const (
	databasePart loop.Part = "database"
	outboxPart   loop.Part = "outbox"
	sweeperPart  loop.Part = "outbox clearing"
)

// namedLoop is a step that a goroutine repeats for as long as the worker runs.
type namedLoop struct {
	part loop.Part
	step loop.Step
	wake loop.Wakeup
	// hasWork, if set, is asked at each poll whether to wake it.
	hasWork func(*pgx.Batch, *bool)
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
		w.health.Expect(source.LivePart)
	}
	stopServing, err := w.serve(ctx)
	if err != nil {
		return err
	}
	w.log.Info("started", "version", config.Version(), "http", w.addr)
	defer w.log.Info("stopped")

	poller := &runtime.Poller{DB: w.db, Heartbeat: w.heartbeat, Usable: w.schema.Usable}
	retries := w.retries()
	if !w.start(ctx, poller, retries) {
		stopServing()
		return nil
	}
	making := w.addSources(retries)
	w.addOutboxLoops()
	w.loops = append(w.loops, namedLoop{part: quotaPart, step: w.noteThrottle, reportsItself: true})
	for _, l := range w.loops {
		if l.hasWork != nil {
			poller.Queues = append(poller.Queues, runtime.Queue{Any: l.hasWork, Wake: l.wake})
		}
	}
	var running sync.WaitGroup
	for _, l := range append(w.loops, namedLoop{part: databasePart, step: poller.Step}) {
		running.Go(func() { w.repeat(ctx, l) })
	}
	<-ctx.Done()
	stopServing()
	running.Wait()

	if making != nil {
		making.Finish(context.WithoutCancel(ctx))
	}
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	w.outbox.Finish(leaving)
	poller.SignOff(context.WithoutCancel(ctx))
	return nil
}

func (w *Worker) reads() bool { return len(w.positions.Topics) > 0 }

// start registers the worker, and is false if ctx ends first. Other instances learn what it handles before it joins their group.
func (w *Worker) start(ctx context.Context, poller *runtime.Poller, retries *source.Retries) bool {
	for failures := 1; ctx.Err() == nil; failures++ {
		err := w.schema.Register(ctx)
		if err == nil {
			_, err = poller.Step(ctx)
		}
		if err == nil {
			err = retries.Rekey(ctx)
		}
		if err == nil {
			return true
		}
		w.health.Report(databasePart, err)
		loop.Sleep(ctx, loop.OutageBackoff(failures), nil)
	}
	return false
}

func (w *Worker) retries() *source.Retries {
	return &source.Retries{
		DB: w.db, Pipeline: w.engine.NewPipeline(source.RetryPart), Routes: w.engine.Routes,
		BreakerWindow: w.settings.BreakerWindow, Review: w.engine.ReviewStrain,
	}
}

// addSources adds the loops that hand messages to the engine. It returns the one that makes calls, if there is one.
func (w *Worker) addSources(retries *source.Retries) (making *source.Calls) {
	e := w.engine
	// A restored database must not retry, replay or call before its checkpoints have been found sound.
	sound := make(chan struct{})
	markSound := sync.OnceFunc(func() { close(sound) })
	add := func(part loop.Part, step loop.Step, wake loop.Wakeup, hasWork func(*pgx.Batch, *bool)) {
		w.loops = append(w.loops, namedLoop{part: part, step: loop.After(sound, step), wake: wake, hasWork: hasWork})
	}
	add(source.RetryPart, retries.Step, w.wakeRetries, parked.QueueAny)
	redrives := &source.Redrives{DB: w.db, Pipeline: e.NewPipeline(source.RedrivePart), Routes: e.Routes, Instance: e.Instance.ID, LetterID: e.LetterID}
	add(source.RedrivePart, redrives.Step, loop.NewWakeup(), deadletter.QueueAnyRedrive)
	if caller := w.consumer.Caller; caller.Call != nil {
		making = &source.Calls{
			DB: w.db, Guard: w.guard, Pipeline: e.NewPipeline(source.CallPart), Routes: e.Routes, Call: caller.Call, Reply: caller.replyHandler(),
			Concurrency: w.settings.CallConcurrency, Timeout: w.settings.CallTimeout, Wake: w.wakeCalls, Monitor: w.health, OthersKinds: e.OthersKinds,
		}
		add(source.CallPart, making.Step, w.wakeCalls, calls.QueueAny)
	}
	firing := func(part loop.Part, schedule source.Schedule) loop.Step {
		t := &source.Timers{Positions: w.positions, Schedule: schedule, Pipeline: e.NewPipeline(part), Routes: e.Routes, HasReply: making.HasReply}
		return t.Step
	}
	if w.consumer.hasTimers() {
		add(source.TimerPart, firing(source.TimerPart, timers.Table{}), w.wakeTimers, timers.QueueAnySoon)
	}
	if d := w.consumer.Deadlines; d.Query != "" {
		add(source.DeadlinePart, firing(source.DeadlinePart, timers.Column{Consumer: e.Consumer, Query: d.Query, Message: d.Message}), nil, nil)
	}
	w.loops = append(w.loops,
		namedLoop{part: source.RecoverPart, step: w.recovery().Serve, wake: loop.NewWakeup(), hasWork: control.QueueAnyRecovery},
		namedLoop{part: databasePart, step: w.compareWithMarkers, reportsItself: true})
	if !w.reads() {
		markSound()
		return making
	}
	live := &source.Live{
		Positions: w.positions, Pipeline: e.NewPipeline(source.LivePart), Routes: e.Routes, Monitor: w.health,
		Confirm: w.confirm, OthersKinds: e.OthersKinds, Unhurried: map[events.Type]bool{}, Positioned: markSound,
		MostCalls: w.consumer.Caller.Backlog,
	}
	for _, like := range w.consumer.Unhurried {
		live.Unhurried[like.Kind().Type] = true
	}
	w.loops = append(w.loops, namedLoop{part: source.LivePart, step: live.Step})
	replays := &source.Replays{
		DB: w.db, Kafka: w.kafka, Pipeline: e.NewPipeline(source.ReplayPart), Routes: e.Routes,
		Instance: e.Instance.ID, BatchSize: w.settings.BatchSize, OthersKinds: e.OthersKinds,
	}
	add(source.ReplayPart, replays.Step, loop.NewWakeup(), control.QueueAnyReplay)
	previews := &source.Previews{DB: w.db, Kafka: w.kafka, Engine: e}
	w.loops = append(w.loops, namedLoop{part: source.PreviewPart, step: previews.Step, wake: loop.NewWakeup(), hasWork: control.QueueAnyPreview})
	if retention := w.settings.InboxRetention; retention > 0 {
		add("pruning", runtime.NewPruner(w.positions, retention).Step, nil, nil)
	}
	return making
}

// compareWithMarkers catches a marker that another instance wrote late, from a server that has been lost since.
// The loops that need the comparison report its failure.
func (w *Worker) compareWithMarkers(ctx context.Context) (time.Duration, error) {
	if err := w.guard.Verify(ctx); err != nil && !errors.Is(err, control.ErrStopped) {
		return time.Second, nil
	}
	return 10 * time.Second, nil
}

func (w *Worker) addOutboxLoops() {
	unsent := runtime.Queue{Any: outbox.QueueAny, Wake: w.outbox.Relay.Wake}
	listener := &runtime.Listener{DB: w.db, Channel: outbox.Channel(w.consumer.Name), Queue: unsent, Heard: w.outbox.Relay.Expect}
	w.loops = append(w.loops,
		namedLoop{part: outboxPart, step: w.outbox.Sender.Step, wake: w.outbox.Sender.Wake, reportsItself: true},
		namedLoop{part: outboxPart, step: w.outbox.Relay.Step, wake: unsent.Wake, hasWork: unsent.Any, reportsItself: true},
		namedLoop{part: outboxPart, step: listener.Step, reportsItself: true},
		namedLoop{part: sweeperPart, step: w.outbox.Sweeper.Step, wake: w.outbox.Sweeper.Wake})
}

const quotaPart loop.Part = "the brokers' quota"

// noteThrottle lets status name a throttle, which fails nothing.
func (w *Worker) noteThrottle(context.Context) (time.Duration, error) {
	w.health.Advise(quotaPart, w.kafka.Throttle())
	return time.Second, nil
}

func (w *Worker) repeat(ctx context.Context, l namedLoop) {
	loop.Repeat(ctx, l.step, l.wake, func(err error) {
		if err != nil || !l.reportsItself {
			w.health.Report(l.part, err)
		}
		w.engine.EvictFrozen(ctx, err)
	})
}
