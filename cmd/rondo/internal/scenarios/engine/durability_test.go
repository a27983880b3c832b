//go:build long

package engine

import (
	"context"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
)

// replicated is a shop whose commits wait for a synchronous standby.
type replicated struct {
	*Shop
	primary ownPostgres
	standby *localstack.Postgres
	// stopInterrupting ends what loseStandby began.
	stopInterrupting func()
}

func newReplicated(t *testing.T) *replicated {
	r := &replicated{}
	r.Shop = NewShop(t, OnePartition, r.primary.use, func(s *Shop) { s.Settings.HandlerTimeout = 2 * time.Second })
	dir := Must(os.MkdirTemp("", "rondo"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	r.standby = Must(r.primary.StartStandby(t.Context(), dir))
	t.Cleanup(r.standby.Crash)
	r.SQL(`ALTER SYSTEM SET wal_keep_size = '1GB'`)
	r.SQL(`ALTER SYSTEM SET synchronous_standby_names = '*'`)
	r.SQL(`SELECT pg_reload_conf()`)
	r.Await(`SELECT state, sync_state FROM pg_stat_replication`, "streaming sync")
	return r
}

// The ways in which a commit's wait for the standby ends early. Each leaves it committed on the primary alone.
const (
	waitIsCancelled  = `SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`
	waitIsTerminated = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`
	waitTimesOut     = `SELECT`
)

// loseStandby stops the standby, and keeps interrupting the commits that wait for it.
func (r *replicated) loseStandby(interruption string) {
	r.standby.Stop()
	conn := r.Connect()
	ctx, cancel := context.WithCancel(r.Context())
	var interrupting sync.WaitGroup
	interrupting.Go(func() {
		defer conn.Close(context.Background())
		for ctx.Err() == nil {
			if _, err := conn.Exec(context.Background(), interruption); err != nil {
				r.Errorf("interrupt commits: %v", err)
				return
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
	r.stopInterrupting = func() {
		cancel()
		interrupting.Wait()
	}
	r.Cleanup(r.stopInterrupting)
}

func (r *replicated) regainStandby() {
	r.stopInterrupting()
	Check(r.T, r.standby.Start(r.Context()))
}

// failOver loses the primary, and all that it alone had.
func (r *replicated) failOver() {
	r.stopInterrupting()
	r.primary.Crash()
	Check(r.T, r.standby.Start(r.Context()))
	Check(r.T, r.standby.Promote(r.Context()))
	r.URL, r.Settings.URL = r.standby.URL, r.standby.URL
}

// wantNotAccepted places an order again and again, as a client does that is told to.
func (r *replicated) wantNotAccepted(w *Worker, id string, times int) {
	r.Helper()
	for try := 1; try <= times; try++ {
		response, _ := w.Request(http.MethodPost, "/v1/orders", Body(Purchase(id, "rich")))
		if response.StatusCode != http.StatusServiceUnavailable {
			r.Errorf("POST number %d got %d without the standby", try, response.StatusCode)
		}
	}
	response, answer := w.Request(http.MethodGet, "/v1/orders/"+id, "")
	if response.StatusCode == http.StatusOK {
		r.Errorf("GET shows an order that the standby lacks: %s", answer)
	}
}

func (r *replicated) wantNotAnnounced(topic events.Topic, key string) {
	r.Helper()
	if records := firstCopiesByKey(r.Shop, topic)[key]; len(records) > 0 {
		r.Errorf("%s holds %d messages for %q, which the standby lacks", topic, len(records), key)
	}
}

func TestOrderIsNotAcceptedOrAnnouncedBeforeTheStandbyHasIt(t *testing.T) {
	t.Parallel()
	for name, outage := range map[string]struct {
		interruption string
		posts        int
	}{
		"wait cancelled":  {waitIsCancelled, 4},
		"wait terminated": {waitIsTerminated, 4},
		"wait times out":  {waitTimesOut, 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReplicated(t)
			workers := r.Start()
			r.Supply(5, "1000")
			NewAPI(workers["order"]).Call(202, "POST", "/v1/orders", Body(Purchase("safe", "rich")))
			r.Await(StockLevel, "4 0 1")
			r.Drain()

			r.loseStandby(outage.interruption)
			r.wantNotAccepted(workers["order"], "lost", outage.posts)
			LetLoopsComeRound()
			for _, w := range workers {
				w.Stop() // which sends all that it thinks it may
			}
			r.wantNotAnnounced(events.OrderEvents, "lost")

			r.failOver()
			for id := range firstCopiesByKey(r.Shop, events.OrderEvents) {
				r.Want(`SELECT order_id FROM orders WHERE order_id = '`+id+`'`, id)
			}
			a := NewAPI(r.Start()["order"])
			a.Call(404, "GET", "/v1/orders/lost", "")
			a.Call(202, "POST", "/v1/orders", Body(Purchase("lost", "rich")))
			r.Await(StockLevel, "3 0 2")
			r.Drain()
			r.Rondo("reconcile")
		})
	}
}

func TestAnotherCopyDoesNotAcceptWhatTheStandbyLacks(t *testing.T) {
	r := newReplicated(t)
	first, second := r.Start("order")["order"], r.Start("order")["order"]
	r.Start("inventory", "payment")
	r.Supply(5, "1000")
	first.AwaitReadiness("ok")
	second.AwaitReadiness("ok")

	r.loseStandby(waitIsCancelled)
	r.wantNotAccepted(first, "A", 1)
	r.wantNotAccepted(second, "A", 1)
	LetLoopsComeRound()
	r.wantNotAnnounced(events.OrderEvents, "A")

	r.regainStandby()
	NewAPI(second).Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")))
	r.Await(StockLevel, "4 0 1")
	r.Drain()
	r.Rondo("reconcile")
}

// handleWithoutStandby has tally handle the note "safe", lose its standby, and then meet the note "unsafe".
func (r *replicated) handleWithoutStandby(interruption string, calls *atomic.Int64) *Worker {
	r.Helper()
	w := r.RunWorker(CallingTally(calls))
	r.Send(Note{About: "safe", Text: "safe"})
	awaitPublished(r.Shop, "safe")
	r.Await(`SELECT count(*) FROM rondo_calls`, "0")
	Until(r.T, "the group's offset", func() (bool, string) { return groupOffsets(r.Shop, "tally") == 1, "" })

	r.loseStandby(interruption)
	r.Send(Note{About: "unsafe", Text: "unsafe"})
	r.Await(Effects, "safe, unsafe") // on the primary alone
	return w
}

func (r *replicated) wantOnlySafeNoteActedOn(calls *atomic.Int64) {
	r.Helper()
	r.wantNotAnnounced("tally.events", "unsafe")
	if made := calls.Load(); made != 1 {
		r.Errorf("%d calls were made, and the standby knows of 1", made)
	}
	if offset := groupOffsets(r.Shop, "tally"); offset != 1 {
		r.Errorf("the group's offset is %d, and the standby's checkpoint 1", offset)
	}
}

func TestFailoverLosesNothingThatAConsumerActedOn(t *testing.T) {
	t.Parallel()
	for name, interruption := range map[string]string{
		"wait cancelled":  waitIsCancelled,
		"wait terminated": waitIsTerminated,
	} {
		t.Run(name, func(t *testing.T) {
			r := newReplicated(t)
			var calls atomic.Int64
			w := r.handleWithoutStandby(interruption, &calls)
			LetLoopsComeRound()
			w.Stop()
			// A new copy knows of no doubtful commit. It finds a checkpoint, an outbox row and a call.
			w = r.RunWorker(CallingTally(&calls))
			LetLoopsComeRound()
			w.Stop()
			r.wantOnlySafeNoteActedOn(&calls)

			r.failOver()
			r.Want(Effects, "safe")
			r.RunWorker(CallingTally(&calls))
			awaitAllAnnounced(r.Shop, 2)
			r.Await(`SELECT count(*) FROM rondo_calls`, "0")
			Equal(t, "calls", calls.Load(), 2)
		})
	}
}

func TestConsumerGoesOnWhenItsStandbyIsBack(t *testing.T) {
	r := newReplicated(t)
	var calls atomic.Int64
	w := r.handleWithoutStandby(waitIsCancelled, &calls)
	stage(r.Shop, Noted{About: "application", Text: "app"})() // its commit, too, returns with only a warning
	LetLoopsComeRound()
	r.wantOnlySafeNoteActedOn(&calls)
	r.wantNotAnnounced("tally.events", "application")

	r.regainStandby()
	awaitKeysOn(r.Shop, "tally.events", 3)
	r.Await(`SELECT count(*) FROM rondo_calls`, "0")
	Equal(t, "calls", calls.Load(), 2)
	Until(t, "the group's offset", func() (bool, string) { return groupOffsets(r.Shop, "tally") == 2, "" })
	w.AwaitReadiness("ok")
	r.Want(Effects, "safe, unsafe")
	r.Want(LetterCount, "0")
}

func TestStandbyIsCalledReadOnlyAndNotWithoutAWorker(t *testing.T) {
	r := newReplicated(t)
	r.Settings.ByService = map[string]string{"payment": r.standby.URL}
	r.Start("payment")
	Contains(t, r.AwaitProblem(admin.DatabaseReadOnly, "payment").String(), "is read-only", "promote this standby")
	conn := Must(pgx.Connect(t.Context(), r.standby.URL))
	defer conn.Close(t.Context())
	r.SQLOn(conn, `SELECT pg_promote()`)
	r.AwaitNoProblem()
}
