package modelcheck

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
)

// fate is what has become of a message to one reader.
type fate uint8

const (
	unsent fate = iota
	onItsWay
	deadLettered
	handled
)

// mailbag holds the fate of each of an order's messages, in two bits.
type mailbag [slots / 4]fate

const slots = 160

func (m mailbag) fate(slot int) fate { return m[slot/4] >> (slot % 4 * 2) & 3 }

func (m mailbag) with(slot int, f fate) mailbag {
	m[slot/4] ^= (m.fate(slot) ^ f) << (slot % 4 * 2)
	return m
}

type books struct {
	orders       [2]uint16
	stock, money uint16
	steps        [2]uint16
}

func (b *books) of(s service, who int) *uint16 {
	switch s {
	case orders:
		return &b.orders[who]
	case stockroom:
		return &b.stock
	case till:
		return &b.money
	default:
		return &b.steps[s-fraud]
	}
}

type world struct {
	mail [2]mailbag
	books
}

// letter is a message to one reader.
type letter struct {
	To          service
	Type        events.Type
	Data        events.Payload
	Compensates bool
}

type verb uint8

const (
	delivered verb = iota
	deliveredLate
	deliveredRefusing // as when a rival has taken the stock or the money
	repeated
	buried
	resolved
	happened // such as a cancel or a timeout, which need no sender
)

var wordsFor = map[verb]string{
	delivered:         "handles",
	deliveredLate:     "handles, past the deadline,",
	deliveredRefusing: "says no to",
	repeated:          "handles a repeat of",
	buried:            "dead-letters",
	resolved:          "writes off",
	happened:          "handles",
}

// move is one step of a story.
type move struct {
	who, slot uint8
	verb      verb
}

func moveOf(who, slot int, v verb) move { return move{who: uint8(who), slot: uint8(slot), verb: v} }

// effect is a decision with its reply addressed.
type effect struct {
	next  uint16
	sends []int
	err   error
	// refused says that the message is rightly dead-lettered.
	refused bool
}

type explorer struct {
	plot
	consumers []consumers.Consumer // by service
	// spontaneous counts each order's first slots, which need no sender.
	spontaneous [2]int

	stepStates interned[stepBooks]
	orders     interned[order.State]
	stocks     interned[stockBooks]
	moneys     interned[moneyBooks]
	letters    [2]interned[letter]
	effects    [2][slots][happened + 1][]*effect // each decision is made once, and remembered

	seen   map[world]struct{}
	judged map[books]bool
	worlds []world // breadth first, so that the first failure has the shortest story
	from   []int32
	moves  []move
}

func expiry(who int) events.Payload {
	return order.Expired{ForOrder: ids[who]}
}

func (x *explorer) slot(who int, to service, data events.Payload) int {
	slot := int(x.letters[who].id(letter{
		To: to, Type: data.Kind().Type, Data: data, Compensates: failureOf(data) != nil,
	}))
	if slot >= slots {
		panic("an order has more messages than a mailbag holds")
	}
	return slot
}

func (x *explorer) effect(state uint16, m move) *effect {
	byState := &x.effects[m.who][m.slot][m.verb]
	for len(*byState) <= int(state) {
		*byState = append(*byState, nil)
	}
	if (*byState)[state] == nil {
		who, l, d := int(m.who), x.letters[m.who].values[m.slot], decision{}
		switch m.verb {
		case buried:
			d = x.died(l.To, state, who, l.Data)
		case resolved:
			d.next = state
			if resolution(l.Data) != nil {
				d = x.decide(l.To, state, who, resolution(l.Data), delivered)
			}
		default:
			d = x.decide(l.To, state, who, l.Data, m.verb)
		}
		e := &effect{next: d.next, err: d.err}
		if errors.Is(d.err, events.ErrContradiction) && l.To == orders && x.misdirected(state, l.Data) {
			e.err, e.refused = nil, true
		}
		if _, sale := d.out.(events.OrderConfirmed); sale && who == 0 {
			e.sends = x.returnSlots()
		}
		if d.out != nil {
			_, unsendable := events.New(l.To.String(), d.out).Encode()
			e.err = errors.Join(e.err, unsendable)
			for _, to := range x.readers(d.out) {
				e.sends = append(e.sends, x.slot(who, to, d.out))
			}
		}
		if d.toSelf != nil {
			e.sends = append(e.sends, x.slot(who, l.To, d.toSelf))
		}
		(*byState)[state] = e
	}
	return (*byState)[state]
}

// step makes a move from the world at an index, and checks where it leads.
func (x *explorer) step(at int, m move) error {
	w, who, slot := x.worlds[at], int(m.who), int(m.slot)
	state := w.of(x.letters[who].values[slot].To, who)
	e, was, before := x.effect(*state, m), w.mail[who].fate(slot), *state
	if e.refused { // it can be redriven, so it is as good as on its way
		return nil
	}
	*state = e.next
	if m.verb < repeated {
		w.mail[who] = w.mail[who].with(slot, handled)
	} else if m.verb == buried && was == onItsWay {
		w.mail[who] = w.mail[who].with(slot, deadLettered)
	}
	for _, sent := range e.sends {
		if w.mail[who].fate(sent) == unsent { // made again, it has the same id
			w.mail[who] = w.mail[who].with(sent, onItsWay)
		}
	}
	err := e.err
	if was == handled && x.letters[who].values[slot].hadEffect(m.verb, before, e) {
		err = errors.New("a repeat had an effect")
	}
	if w == x.worlds[at] && err == nil {
		return nil
	}
	x.settle(&w, who)
	if _, seen := x.seen[w]; seen && err == nil {
		return nil
	}
	x.seen[w] = struct{}{}
	x.worlds = append(x.worlds, w)
	x.from = append(x.from, int32(at))
	x.moves = append(x.moves, m)
	if err == nil && !x.judged[w.books] {
		err = x.safe(w.books)
		x.judged[w.books] = true
	}
	return errors.Join(err, x.canEnd(w, who))
}

// hadEffect judges the repeat of a message that was handled.
func (l letter) hadEffect(v verb, before uint16, e *effect) bool {
	if l.To.isStep() {
		// A repeat may drop or store again the order's content. An undo's call can end a later one, as they have one id.
		_, call := l.Data.(step.UndoRequest)
		return v == repeated && e.sends != nil && !call
	}
	// A charge that came too late left no row, so its repeat is its first try.
	charge := l.To == till && l.leadsOn()
	return e.next != before && !charge
}

// leadsOn is true of a message that can begin its reader's turn.
func (l letter) leadsOn() bool {
	switch l.Data.(type) {
	case events.OrderPlaced, events.StockReserved, events.PaymentCaptured, events.StepSucceeded:
		return l.To != orders
	}
	return false
}

// settle counts as handled the messages that would do nothing now, which merges many states and
// loses no story: their repeats can still come at any later moment, and must do nothing then too.
func (x *explorer) settle(w *world, who int) {
	for slot := range x.letters[who].values {
		if f := w.mail[who].fate(slot); f == onItsWay || f == deadLettered {
			state := *w.of(x.letters[who].values[slot].To, who)
			e := x.effect(state, moveOf(who, slot, delivered))
			if e.next == state && e.sends == nil && e.err == nil && !e.refused {
				w.mail[who] = w.mail[who].with(slot, handled)
			}
		}
	}
}

// options returns the moves that a message allows.
func (x *explorer) options(w world, who, slot int, into []verb) []verb {
	l, f := x.letters[who].values[slot], w.mail[who].fate(slot)
	if slot < x.spontaneous[who] {
		return append(into, happened)
	} else if f == unsent {
		return into
	}
	// A repeat that overtakes its original is the same as the original followed by a repeat,
	// so a message on its way needs none. Burying a handled one stands for burying its repeat.
	if f != onItsWay {
		into = append(into, repeated)
	}
	if f != handled {
		into = append(into, delivered)
	}
	if f != handled && l.leadsOn() && l.To != stockroom {
		into = append(into, deliveredLate)
	}
	if f != handled && l.leadsOn() && x.routed() && (!l.To.isStep() || x.wayOf(l.To) == inGo) {
		into = append(into, deliveredRefusing)
	}
	// Nothing and nobody answers the death of any other message, so that is the same as its being on its way for ever.
	if f != deadLettered && (l.Compensates || resolution(l.Data) != nil) && x.mayDie(l) {
		into = append(into, buried)
	}
	if f == deadLettered {
		into = append(into, resolved)
	}
	return into
}

const expirySlot = 1

func (x *explorer) run() error {
	x.seen, x.judged = map[world]struct{}{}, map[books]bool{}
	x.consumers = x.participants()
	x.orders.id(order.State{})
	x.stepStates.id(stepBooks{})
	x.stocks.id(x.openingStock())
	x.moneys.id(moneyBooks{Ledger: map[payment.Account]int64{payment.Customer: opening}})
	var start world
	for who := range 2 {
		x.slot(who, orders, events.CancelOrder{ForOrder: ids[who]})
		x.slot(who, orders, expiry(who))
	}
	if x.routed() {
		x.addStepEvents(fraud)
		x.addStepEvents(dispatch)
	}
	x.spontaneous = [2]int{len(x.letters[0].values), len(x.letters[1].values)}
	buyers, first := 2, []int{x.slot(0, orders, events.PlaceOrder{Order: x.orderOf(0)})}
	if x.alone || x.routed() {
		buyers, first = 1, append(first, x.returnSlots()...)
	} else {
		start.mail[1] = start.mail[1].with(x.slot(1, orders, events.PlaceOrder{Order: x.orderOf(1)}), onItsWay)
	}
	if x.located {
		first = append(first, x.slot(0, stockroom, van))
	}
	for _, slot := range first {
		start.mail[0] = start.mail[0].with(slot, onItsWay)
	}
	x.worlds, x.from, x.moves = []world{start}, []int32{0}, []move{{}}
	var verbs []verb
	for at := 0; at < len(x.worlds); at++ {
		for who := range buyers {
			for slot := range x.letters[who].values {
				verbs = x.options(x.worlds[at], who, slot, verbs[:0])
				for _, v := range verbs {
					if err := x.step(at, moveOf(who, slot, v)); err != nil {
						return fmt.Errorf("%w, after:\n%s", err, x.story(len(x.worlds)-1))
					}
				}
			}
		}
	}
	return nil
}

func (x *explorer) story(at int) string {
	var lines []string
	for ; at > 0; at = int(x.from[at]) {
		m := x.moves[at]
		l := x.letters[m.who].values[m.slot]
		line := fmt.Sprintf("  %s %s %s of order %s %s",
			l.To, wordsFor[m.verb], l.Type, l.Data.Key(), referenceIn(l.Data))
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}
