//go:build long

package scenarios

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
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
)

// replicated is a shop whose commits wait for a synchronous standby.
type replicated struct {
	*shop
	primary ownPostgres
	standby *localstack.Postgres
	// stopInterrupting ends what loseStandby began.
	stopInterrupting func()
}

func newReplicated(t *testing.T) *replicated {
	r := &replicated{}
	r.shop = newShop(t, onePartition, r.primary.use, func(s *shop) { s.settings.HandlerTimeout = 2 * time.Second })
	dir := must(os.MkdirTemp("", "rondo"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	r.standby = must(r.primary.StartStandby(t.Context(), dir))
	t.Cleanup(r.standby.Crash)
	r.sql(`ALTER SYSTEM SET wal_keep_size = '1GB'`)
	r.sql(`ALTER SYSTEM SET synchronous_standby_names = '*'`)
	r.sql(`SELECT pg_reload_conf()`)
	r.await(`SELECT state, sync_state FROM pg_stat_replication`, "streaming sync")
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
	conn := r.connect()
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
	check(r.T, r.standby.Start(r.Context()))
}

// failOver loses the primary, and all that it alone had.
func (r *replicated) failOver() {
	r.stopInterrupting()
	r.primary.Crash()
	check(r.T, r.standby.Start(r.Context()))
	check(r.T, r.standby.Promote(r.Context()))
	r.url, r.settings.URL = r.standby.URL, r.standby.URL
}

// wantNotAccepted places an order again and again, as a client does that is told to.
func (r *replicated) wantNotAccepted(w *worker, id string, times int) {
	r.Helper()
	for try := 1; try <= times; try++ {
		response, _ := w.request(http.MethodPost, "/v1/orders", body(purchase(id, "rich")))
		if response.StatusCode != http.StatusServiceUnavailable {
			r.Errorf("POST number %d got %d without the standby", try, response.StatusCode)
		}
	}
	response, answer := w.request(http.MethodGet, "/v1/orders/"+id, "")
	if response.StatusCode == http.StatusOK {
		r.Errorf("GET shows an order that the standby lacks: %s", answer)
	}
}

func (r *replicated) wantNotAnnounced(topic events.Topic, key string) {
	r.Helper()
	if records := r.firstCopiesByKey(topic)[key]; len(records) > 0 {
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
			workers := r.start()
			r.supply(5, "1000")
			newAPI(workers["order"]).call(202, "POST", "/v1/orders", body(purchase("safe", "rich")))
			r.await(stockLevel, "4 0 1")
			r.drain()

			r.loseStandby(outage.interruption)
			r.wantNotAccepted(workers["order"], "lost", outage.posts)
			letLoopsComeRound()
			for _, w := range workers {
				w.stop() // which sends all that it thinks it may
			}
			r.wantNotAnnounced(events.OrderEvents, "lost")

			r.failOver()
			for id := range r.firstCopiesByKey(events.OrderEvents) {
				r.want(`SELECT order_id FROM orders WHERE order_id = '`+id+`'`, id)
			}
			a := newAPI(r.start()["order"])
			a.call(404, "GET", "/v1/orders/lost", "")
			a.call(202, "POST", "/v1/orders", body(purchase("lost", "rich")))
			r.await(stockLevel, "3 0 2")
			r.drain()
			r.rondo("reconcile")
		})
	}
}

func TestAnotherCopyDoesNotAcceptWhatTheStandbyLacks(t *testing.T) {
	r := newReplicated(t)
	first, second := r.start("order")["order"], r.start("order")["order"]
	r.start("inventory", "payment")
	r.supply(5, "1000")
	first.awaitReadiness("ok")
	second.awaitReadiness("ok")

	r.loseStandby(waitIsCancelled)
	r.wantNotAccepted(first, "A", 1)
	r.wantNotAccepted(second, "A", 1)
	letLoopsComeRound()
	r.wantNotAnnounced(events.OrderEvents, "A")

	r.regainStandby()
	newAPI(second).call(202, "POST", "/v1/orders", body(purchase("A", "rich")))
	r.await(stockLevel, "4 0 1")
	r.drain()
	r.rondo("reconcile")
}

// handleWithoutStandby has tally handle the note "safe", lose its standby, and then meet the note "unsafe".
func (r *replicated) handleWithoutStandby(interruption string, calls *atomic.Int64) *worker {
	r.Helper()
	w := r.run(callingTally(calls))
	r.send(note{"safe", "safe"})
	r.awaitPublished("safe")
	r.await(`SELECT count(*) FROM rondo_calls`, "0")
	until(r.T, "the group's offset", func() (bool, string) { return r.groupOffsets("tally") == 1, "" })

	r.loseStandby(interruption)
	r.send(note{"unsafe", "unsafe"})
	r.await(effects, "safe, unsafe") // on the primary alone
	return w
}

func (r *replicated) wantOnlySafeNoteActedOn(calls *atomic.Int64) {
	r.Helper()
	r.wantNotAnnounced("tally.events", "unsafe")
	if made := calls.Load(); made != 1 {
		r.Errorf("%d calls were made, and the standby knows of 1", made)
	}
	if offset := r.groupOffsets("tally"); offset != 1 {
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
			letLoopsComeRound()
			w.stop()
			// A new copy knows of no doubtful commit. It finds a checkpoint, an outbox row and a call.
			w = r.run(callingTally(&calls))
			letLoopsComeRound()
			w.stop()
			r.wantOnlySafeNoteActedOn(&calls)

			r.failOver()
			r.want(effects, "safe")
			r.run(callingTally(&calls))
			r.awaitAllAnnounced(2)
			r.await(`SELECT count(*) FROM rondo_calls`, "0")
			equal(t, "calls", calls.Load(), 2)
		})
	}
}

func TestConsumerGoesOnWhenItsStandbyIsBack(t *testing.T) {
	r := newReplicated(t)
	var calls atomic.Int64
	w := r.handleWithoutStandby(waitIsCancelled, &calls)
	r.stage(noted{"application", "app"})() // its commit, too, returns with only a warning
	letLoopsComeRound()
	r.wantOnlySafeNoteActedOn(&calls)
	r.wantNotAnnounced("tally.events", "application")

	r.regainStandby()
	r.awaitKeysOn("tally.events", 3)
	r.await(`SELECT count(*) FROM rondo_calls`, "0")
	equal(t, "calls", calls.Load(), 2)
	until(t, "the group's offset", func() (bool, string) { return r.groupOffsets("tally") == 2, "" })
	w.awaitReadiness("ok")
	r.want(effects, "safe, unsafe")
	r.want(letterCount, "0")
}

func TestStandbyIsCalledReadOnlyAndNotWithoutAWorker(t *testing.T) {
	r := newReplicated(t)
	r.settings.ByService = map[string]string{"payment": r.standby.URL}
	r.start("payment")
	contains(t, r.awaitProblem(admin.DatabaseReadOnly, "payment").String(), "is read-only", "promote this standby")
	conn := must(pgx.Connect(t.Context(), r.standby.URL))
	defer conn.Close(t.Context())
	r.sqlOn(conn, `SELECT pg_promote()`)
	r.awaitNoProblem()
}
