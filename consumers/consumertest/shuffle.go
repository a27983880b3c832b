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
	togetherOdds   = 3
	badCallOdds    = 3
)

const (
	maxSteps = 2000
	// repeatPrefix begins the new id of a repeat.
	repeatPrefix = "repeat-"
)

// Shuffle runs a saga once for each seed, on new tables. It hands over messages in any order that Kafka allows,
// a consumer's own too: only the first copies of one topic and key stay in order. It repeats them, also under new ids,
// and hands over several keys at once. It fails handlers after they have done their work, and fires timers at any
// moment. It delays calls, fails them, and loses their answers so that they are made again.
//
// A broken invariant, a dead letter or a saga of over 2,000 steps fails the test, with the seed and the story.
// A seed tells the same story again, unless the consumers go by the clock or by chance, or keys race for a row.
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

// route queues a record for those who want it. Its sender gets all of a topic that it reads, for [Emitted] to find.
func (s *shuffle) route(record events.Record, from *member) (wanted bool) {
	for _, m := range s.members {
		if m.wants(record) || m == from && m.reads(record.Topic) {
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

// step hands over messages, lets a call go or fires a timer. It is false if there is none of those.
func (s *shuffle) step() bool {
	s.t.Helper()
	withTimers := slices.DeleteFunc(slices.Clone(s.members), func(m *member) bool { return len(s.timers[m]) == 0 })
	calling := slices.DeleteFunc(slices.Clone(s.members), func(m *member) bool { return len(m.calls.all()) == 0 })
	switch {
	case len(withTimers) > 0 && (len(s.pending)+len(calling) == 0 || s.oneIn(earlyTimerOdds)):
		m := pick(s.random, withTimers)
		due := pick(s.random, s.timers[m])
		s.t.tell("%s: the timer %s fires for %q", m.state.Name, due.Type, due.Key)
		s.attempt(m, func() { m.fire(due) })
	case len(calling) > 0 && s.random.IntN(len(s.pending)+len(calling)) < len(calling):
		m, given := pick(s.random, calling), answered
		if s.oneIn(badCallOdds) {
			given = pick(s.random, []fate{unreached, answerLost})
		}
		call := pick(s.random, m.calls.all())
		s.t.tell("%s: the call %s %s", m.state.Name, call, given)
		s.attempt(m, func() { m.calls.release(call, given) })
	case len(s.pending) > 0:
		to, records := s.takeDeliveries()
		s.attempt(to, func() { to.produce(records...) })
	default:
		return false
	}
	return true
}

// attempt gives a member some work, which may fail once.
func (s *shuffle) attempt(m *member, give func()) {
	s.t.Helper()
	failHandler := s.oneIn(failureOdds)
	m.failHandler.Store(failHandler)
	give()
	s.collect(m)
	if failHandler && !m.failHandler.Load() {
		s.t.tell("    its transaction fails, and is retried")
	}
}

// takeDeliveries chooses the next one, and sometimes those of other keys on its topic too.
func (s *shuffle) takeDeliveries() (to *member, records []events.Record) {
	first := pick(s.random, s.pending)
	chosen := []delivery{first}
	if s.oneIn(togetherOdds) {
		for _, d := range s.pending {
			sameKey := func(other delivery) bool { return bytes.Equal(other.record.Key, d.record.Key) }
			if d.to == first.to && d.record.Topic == first.record.Topic && len(chosen) < lanes && !slices.ContainsFunc(chosen, sameKey) {
				chosen = append(chosen, d)
			}
		}
	}
	for i, queue := range chosen {
		d := s.takeFrom(queue)
		records = append(records, d.record)
		if i == 0 {
			s.t.tell("%s", d)
		} else {
			s.t.tell("    at the same time, %s", d)
		}
	}
	return first.to, records
}

// takeFrom takes the first of a delivery's queue, and may leave a repeat of it for later.
func (s *shuffle) takeFrom(chosen delivery) delivery {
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
		again.record = withID(d.record, fmt.Sprint(repeatPrefix, s.random.Uint64()))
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
