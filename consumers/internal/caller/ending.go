package caller

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/inbox"
)

// ending is the engine.Way of calls that have ended.
type ending struct {
	worker string
	calls  map[*engine.Delivery]ended
}

func (ending) Rules() engine.Rules {
	return engine.Rules{
		Retries: engine.UnlessFinal, PassesParked: true, PassesBreaker: true, Unordered: true, Quick: true,
		Retakes: func(*engine.Delivery, inbox.Entry) bool { return true }, // a call's row guards it, and not the inbox
	}
}

func (ending) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	open := map[uuid.UUID]bool{}
	calls.Look(queries, engine.StoredIDs(batch), open)
	return func(d *engine.Delivery) bool { return open[d.Stored.ID] }
}

func (w ending) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	var over []uuid.UUID
	for _, v := range verdicts {
		switch v.Outcome {
		case engine.Ignored, engine.Duplicate: // it outlasted its lease, and was made twice
		case engine.Parked:
			calls.Postpone(&s.Writes, v.Stored.ID, s.Wait(v), v.Cause.Text())
		default:
			over = append(over, v.Stored.ID)
			w.settleLetter(s, v)
		}
	}
	calls.End(&s.Writes, over)
}

// settleLetter makes or ends the call's dead letter, which is about the request and not the reply.
func (w ending) settleLetter(s *engine.Settlement, v engine.Verdict) {
	call := w.calls[v.Delivery]
	asked := *v.Delivery // the original keeps its reply, in case the transaction runs again
	asked.Message = &events.Message{Envelope: v.Message.Envelope, Data: call.request}
	v.Delivery = &asked
	if call.redriven {
		s.Record(v)
		s.EndRedrive(v, w.worker)
	} else if v.Outcome == engine.Dead {
		s.Keep(v)
	}
}
