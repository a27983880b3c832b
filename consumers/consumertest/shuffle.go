package consumertest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// Saga is some consumers, what sets them going, and what must be true of them.
type Saga struct {
	Consumers []consumers.Consumer
	// Messages and Records come from outside. A record's topic is written as in a Kind.
	Messages []events.Payload
	Records  []events.Record
	// Invariant is checked when no message and no timer is left. It gets the workers by name.
	// They share a database, so a query can join their tables as rondo_<name>.<table>.
	Invariant func(workers map[string]*Worker) error
	// Always, if set, is checked after every step.
	Always func(workers map[string]*Worker) error
	// Seeds has one seed for each run. By default they are 1 to 5.
	Seeds []uint64
	// TrustIDs leaves out the repeats that only a handler's own guard can stop:
	// a message under a new id, and a second copy of a record that has a decoder.
	TrustIDs bool
}

// The odds of each mishap are one in so many.
const (
	repeatOdds     = 4
	failureOdds    = 8
	earlyTimerOdds = 10
)

const maxSteps = 2000

// Shuffle runs a saga once for each seed, on new tables. It hands over one message at a time, in any order
// that Kafka allows: only the first copies of one topic and key stay in order. It repeats messages, also under
// new ids, fails handlers and calls after they have done their work, and fires timers at any moment.
//
// A broken invariant, a dead letter or a saga of over 2,000 steps fails the test, with the seed and the story.
// A seed tells the same story again, unless the consumers go by the clock or by chance, or make several calls at
// once. A consumer's messages to itself, and its calls, are not delayed.
func Shuffle(t testing.TB, saga Saga) {
	t.Helper()
	if saga.Invariant == nil || len(saga.Messages)+len(saga.Records) == 0 {
		t.Fatalf("consumertest: a Saga needs an Invariant, and some Messages or Records")
	}
	seeds := saga.Seeds
	if len(seeds) == 0 {
		seeds = []uint64{1, 2, 3, 4, 5}
	}
	settings := startServers(t)
	for _, seed := range seeds {
		s := &shuffle{
			saga: saga, t: &story{TB: t, seed: seed},
			random: rand.New(rand.NewPCG(seed, 0)), workers: map[string]*Worker{},
		}
		s.run(settings)
	}
}

// shuffle is the run of one seed.
type shuffle struct {
	saga    Saga
	t       *story
	random  *rand.Rand
	members []*member
	workers map[string]*Worker
	// pending is in the order of sending.
	pending []delivery
	// timers holds those that could fire next, of each member.
	timers map[*member][]timer
}

func (s *shuffle) run(settings consumers.Settings) {
	s.t.Helper()
	defer s.t.end()
	s.start(settings)
	s.sendInputs()
	for steps := 0; s.step(); steps++ {
		if steps == maxSteps {
			s.t.Fatalf("consumertest: the saga has not ended after %d steps", maxSteps)
		}
		s.require(s.saga.Always)
	}
	s.require(s.saga.Invariant)
}

func (s *shuffle) start(settings consumers.Settings) {
	s.t.Helper()
	url, err := testkit.NewDatabase(s.t.Context(), settings.URL, "shuffle")
	check(s.t, err)
	settings.URL = url
	s.timers = map[*member][]timer{}
	for _, c := range s.saga.Consumers {
		m := startMember(s.t, c, settings)
		s.members = append(s.members, m)
		s.workers[m.state.Name] = m.Worker
	}
	for _, m := range s.members {
		s.collect(m)
	}
}

func (s *shuffle) sendInputs() {
	s.t.Helper()
	records := slices.Clone(s.saga.Records)
	for _, data := range s.saga.Messages {
		record, err := events.New(sender, data).Encode()
		check(s.t, err)
		records = append(records, record)
	}
	for _, record := range records {
		if !s.route(record, nil) {
			s.t.Fatalf("consumertest: no consumer takes the message for %q on %s", record.Key, record.Topic)
		}
	}
}

// route queues a record for those who want it. Its sender has it already, from its own broker.
func (s *shuffle) route(record events.Record, from *member) (wanted bool) {
	for _, m := range s.members {
		if m != from && m.wants(record) {
			s.pending = append(s.pending, delivery{to: m, record: record})
			wanted = true
		}
	}
	return wanted
}

// collect waits for a member, and takes up what it has emitted and set.
func (s *shuffle) collect(m *member) {
	s.t.Helper()
	for _, record := range m.finish() {
		s.route(record, m)
	}
	s.timers[m] = m.nextTimers()
}

// step hands over a message or fires a timer, and is false if there is neither.
func (s *shuffle) step() bool {
	s.t.Helper()
	withTimers := slices.DeleteFunc(slices.Clone(s.members), func(m *member) bool { return len(s.timers[m]) == 0 })
	switch {
	case len(withTimers) > 0 && (len(s.pending) == 0 || s.oneIn(earlyTimerOdds)):
		m := pick(s.random, withTimers)
		due := pick(s.random, s.timers[m])
		s.t.tell("%s: the timer %s fires for %q", m.state.Name, due.Type, due.Key)
		s.attempt(m, func() { m.fire(due) })
	case len(s.pending) > 0:
		d := s.takeDelivery()
		s.t.tell("%s", d)
		s.attempt(d.to, func() { d.to.produce(d.record) })
	default:
		return false
	}
	return true
}

// attempt gives a member some work, which may fail once.
func (s *shuffle) attempt(m *member, give func()) {
	s.t.Helper()
	failHandler, failCall := s.oneIn(failureOdds), s.oneIn(failureOdds)
	m.failHandler.Store(failHandler)
	m.failCall.Store(failCall)
	give()
	s.collect(m)
	if failHandler && !m.failHandler.Load() {
		s.t.tell("    its transaction fails, and is retried")
	}
	if failCall && !m.failCall.Load() {
		s.t.tell("    the answer to its call is lost, and it calls again")
	}
}

// takeDelivery chooses the next one, and may leave a repeat of it for later.
func (s *shuffle) takeDelivery() delivery {
	chosen := pick(s.random, s.pending)
	i := slices.IndexFunc(s.pending, chosen.sameQueue)
	d := s.pending[i]
	s.pending = slices.Delete(s.pending, i, i+1)
	if !s.oneIn(repeatOdds) {
		return d
	}
	again := delivery{to: d.to, record: d.record, repeat: ", again"}
	switch {
	case d.to.decodes(d.record.Topic):
		if s.saga.TrustIDs {
			return d
		}
	case !s.saga.TrustIDs && !d.record.Structured() && s.oneIn(2):
		again.record = withID(d.record, fmt.Sprint("repeat-", s.random.Uint64()))
		again.repeat = ", again under a new id"
	}
	s.pending = append(s.pending, again)
	return d
}

func (s *shuffle) require(invariant func(map[string]*Worker) error) {
	s.t.Helper()
	if invariant == nil {
		return
	}
	if err := invariant(s.workers); err != nil {
		s.t.Fatalf("consumertest: the invariant is broken: %v", err)
	}
}

func (s *shuffle) oneIn(odds int) bool { return s.random.IntN(odds) == 0 }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// delivery is a record on its way to one member.
type delivery struct {
	to     *member
	record events.Record
	// repeat is empty for a first copy.
	repeat string
}

// sameQueue is true if the two arrive in the order of their sending. First copies can overtake a repeat.
func (d delivery) sameQueue(other delivery) bool {
	return d.to == other.to && d.repeat == other.repeat &&
		d.record.Topic == other.record.Topic && bytes.Equal(d.record.Key, other.record.Key)
}

func (d delivery) String() string {
	what := "a record of " + string(d.record.Topic)
	if envelope, err := events.Open(d.record); err == nil {
		what = fmt.Sprintf("%s from %s", envelope.Type, envelope.Source)
	}
	return fmt.Sprintf("%s: gets %s for %q%s", d.to.state.Name, what, d.record.Key, d.repeat)
}

func withID(record events.Record, id string) events.Record {
	record.Headers = slices.Clone(record.Headers)
	for i, header := range record.Headers {
		if header.Key == "ce_id" {
			record.Headers[i].Value = []byte(id)
		}
	}
	return record
}
