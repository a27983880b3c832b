package progress

import (
	"testing"
	"time"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

func waitingFor(reason control.Reason, failure string) evidence {
	return evidence{running: true, waits: []control.Wait{{Worker: "w", Reason: reason, Error: failure, Seconds: 60}}}
}

func TestAStallGetsTheCauseThatAPersonCanActOn(t *testing.T) {
	paused := evidence{running: true, state: control.State{}}
	paused.state.PausedAt = new(time.Now())
	halted := paused
	halted.state.Halt = "restored"
	for _, c := range []struct {
		name     string
		evidence evidence
		work     Work
		failure  string
		want     Cause
	}{
		{"no worker", evidence{}, Unread, "", NoWorker},
		{"a standby hides its workers", evidence{readOnly: pg.ReadOnly{Standby: true}}, Unread, "", ReadOnly},
		{"a pause", paused, Parked, "no such plan", Paused},
		{"a halt comes before a pause", halted, Unread, "", Halted},
		{"a pause does not stop the outbox", paused, Unsent, "", OutboxUnsent},
		{"a handler's error", evidence{running: true}, Parked, "no such plan", MessageFailing},
		{"a call's error", evidence{running: true}, Calls, "503", CallFailing},
		{"a row's error", evidence{running: true}, Unsent, "too large", OutboxRefused},
		{"a full disk is not the message's fault", evidence{running: true}, Parked, "no space (SQLSTATE 53100)", DiskFull},
		{"the brokers hold up reading", waitingFor(control.ForBrokers, "refused"), Unread, "", BrokersRefused},
		{"the brokers do not hold up a redrive", waitingFor(control.ForBrokers, "refused"), Redrives, "", NotMoving},
		{"a quota", waitingFor(control.ForBrokers, kafka.Throttled), Unsent, "", Throttled},
		{"a session that blocks", evidence{running: true, holders: []pg.LockHolder{{Blocks: true}}}, Unread, "", LockHeld},
		{"a session that blocks no one", evidence{running: true, holders: []pg.LockHolder{{}}}, Unread, "", NotMoving},
	} {
		got := c.evidence.explain(Stall{Work: c.work, Backlog: pg.Backlog{Count: 1, Error: c.failure}}).Cause
		if got != c.want {
			t.Errorf("%s: the cause is %s, want %s", c.name, got, c.want)
		}
	}
}

func TestALongWaitIsToldOnce(t *testing.T) {
	for _, c := range []struct {
		name     string
		evidence evidence
		known    []Stall
		limit    time.Duration
		want     int
	}{
		{"with no work in sight", waitingFor(control.ForBrokers, "refused"), nil, time.Second, 1},
		{"within the limit", waitingFor(control.ForBrokers, "refused"), nil, time.Hour, 0},
		{"beside a stall with its cause", waitingFor(control.ForBrokers, "refused"), []Stall{{Work: Unsent, Cause: BrokersRefused}}, time.Second, 1},
		{"for a person", waitingFor(control.ForPerson, ""), nil, time.Second, 0},
	} {
		if got := c.evidence.addLongWaits(c.known, time.Now(), c.limit); len(got) != c.want {
			t.Errorf("%s: the stalls are %+v, want %d", c.name, got, c.want)
		}
	}
}
