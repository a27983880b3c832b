package consumertest

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// fate is what becomes of one try at a call.
type fate string

const (
	answered   fate = "is answered"
	unreached  fate = "fails before it arrives"
	answerLost fate = "arrives, and its answer is lost"
)

// heldCalls are the calls that a member is making. Each waits until the shuffle gives it a fate.
type heldCalls struct {
	mu   sync.Mutex
	byID map[string]heldCall
}

type heldCall struct {
	*events.Message
	fate chan fate
}

func (h *heldCalls) hold(caller consumers.Caller) consumers.Caller {
	call := caller.Call
	if call == nil {
		return caller
	}
	h.byID = map[string]heldCall{}
	caller.Call = func(ctx context.Context, request *events.Message, since time.Time) (events.Payload, error) {
		held := heldCall{request, make(chan fate, 1)}
		h.mu.Lock()
		h.byID[request.ID] = held
		h.mu.Unlock()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case given := <-held.fate:
			if given == unreached {
				return nil, errInjected
			}
			reply, err := call(ctx, request, since)
			if err == nil && given == answerLost {
				return nil, errInjected
			}
			return reply, err
		}
	}
	return caller
}

// all returns them in an order that is the same in every run.
func (h *heldCalls) all() []heldCall {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.byID), func(a, b heldCall) int { return strings.Compare(a.String(), b.String()) })
}

func (h *heldCalls) release(call heldCall, given fate) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.byID, call.ID)
	call.fate <- given
}

func (c heldCall) String() string { return string(c.Type) + " for " + `"` + c.Subject + `"` }
