package ops

import (
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestRecoverBringsBackEachDatabase(t *testing.T) {
	t.Parallel()
	for _, name := range Participants {
		t.Run(name, func(t *testing.T) {
			s := NewShop(t, WithFee, func(s *Shop) { s.Settings.BatchSize = 5 })
			workers := s.Start()
			s.Supply(40, "3000")
			s.PlaceMany(0, 60, 4)
			s.Await(`SELECT count(*) > 10 FROM payments`, "t")
			restore := s.Dump(name)

			// After the backup: more stock and money, an order that only the API saw, and cancels that race.
			more, funds := Delivery(25), Deposit("1500")
			more.Reference, funds.Reference = "later", "later"
			s.PlaceMany(60, 40, 4)
			s.Send(more, funds)
			s.PlaceMany(100, 60, 4)
			for i := 100; i < 160; i += 3 {
				s.Send(events.CancelOrder{ForOrder: ForOrder(strconv.Itoa(i))})
			}
			workers["order"].Request("POST", "/v1/orders", Body(Purchase("by API", "rich")))
			s.Drain()
			// Then returns, a correction of each kind and one that is refused, and orders that live off them.
			confirmed := s.SQL(`SELECT order_id FROM orders WHERE status = 'CONFIRMED' ORDER BY placed_at LIMIT 3`)
			for id := range strings.SplitSeq(confirmed, ", ") {
				s.Send(GiveBack(id, "RMA", 1), GiveBack(id, "too many", 1))
			}
			s.Drain()
			s.Rondo("stock adjust --sku B-201 --quantity -1 --ref broken --reason test")
			s.RondoFails(1, "stock adjust --sku B-201 --quantity -999 --ref refused --reason test")
			s.Rondo("account adjust --customer rich --currency GBP --amount -0.01 --ref fee --reason test")
			s.Exit(0, "sku,quantity\nB-201,4\n", "stock", "import", "-", "--count", "--wait")
			s.PlaceMany(200, 8, 4)
			s.Drain()
			before := s.Books()

			workers[name].Stop()
			restore()
			if s.Books() == before {
				t.Fatal("the restore lost nothing")
			}
			s.Start(name)[name].AwaitReadiness("rondo recover --consumer " + name)
			for range 2 {
				s.Rondo("recover --wait --consumer " + name)
				s.Drain()
				Equal(t, "books", s.Books(), before)
			}
			Contains(t, s.Rondo("dlq list"), "Nothing to show")
			s.Rondo("reconcile")
		})
	}
}

func TestRecoverSaysWhatTheTopicsNoLongerHold(t *testing.T) {
	s := NewShop(t, OnePartition)
	w := s.Start("payment")["payment"]
	w.AwaitReadiness("ok")
	restore := s.Dump("payment")
	s.Send(Deposit("10"))
	s.Drain("payment")
	w.Stop()
	restore()
	s.DropRecords(events.PaymentCommands)
	s.DropRecords(events.PaymentEvents)
	Contains(t, s.RondoFails(1, "recover payment"),
		"to read again: "+s.Topic(events.PaymentCommands)+" partition 0 offsets 0 to 0",
		"announced since: "+s.Topic(events.PaymentEvents)+" partition 0 offsets 0 to 0")
	Contains(t, s.RondoFails(1, "status"), "payment is halted")
	s.Rondo("recover payment --accept-missing")
	s.Start("payment")["payment"].AwaitReadiness("ok")
}

func TestRestoredDatabaseRetriesNothingBeforeItHalts(t *testing.T) {
	s := NewShop(t)
	var fixed atomic.Bool
	slow := Tally(Failing(&fixed, consumers.RetryAfter(time.Hour, errors.New("later"))))
	w := s.RunWorker(slow)
	s.Send(Note{About: "a", Text: "bad"})
	s.Await(`SELECT count(*) FROM rondo_parked`, "1")
	w.Stop()
	fixed.Store(true)
	s.SQL(`UPDATE rondo_parked SET due_at = now(); UPDATE rondo_checkpoints SET next = 0`)
	s.RunWorker(slow).AwaitReadiness("rondo recover")
	s.Want(EffectCount, "0")
}
