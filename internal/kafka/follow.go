package kafka

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// followWait is how long a broker holds a fetch that finds nothing. A partition
	// that has recovered, or changed its leader, waits as long to join that broker's next.
	followWait = 500 * time.Millisecond
	// followPatience is how long replies may bring a partition nothing, as under a quota, before that is reported.
	followPatience = 30 * time.Second
)

// Follow sends chunks to out, in order for each partition, about 2 MiB or one record at a time.
// A partition that fails is tried again while the others go on; report is told of that, and with nil of its end.
// Follow returns when ctx ends, or when an offset or a topic is gone: its log may have been cut back or made anew,
// so the caller must choose where to go on.
func (c *Client) Follow(ctx context.Context, from Positions, out chan<- []Chunk, report func(error)) error {
	f := &follower{
		fetcher: c.newFetcher(),
		busy:    map[brokerID]bool{},
		results: make(chan *poll, len(from)),
		report:  report,
	}
	for _, p := range from.Offsets().Partitions() {
		f.partitions = append(f.partitions, &followed{cursor: newCursor(p, from[p])})
	}
	f.turns = slices.Clone(f.partitions)

	ctx, cancel := context.WithCancel(ctx)
	defer f.running.Wait()
	defer cancel()
	handOver := func(chunks []Chunk) error {
		select {
		case out <- chunks:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	for {
		f.startPolls(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := f.review(); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-f.nextRetry():
		case p := <-f.results:
			if err := f.finish(p, handOver); err != nil {
				return err
			}
		}
	}
}

// follower is one call of Follow. Its state belongs to the calling goroutine, which also does all the unpacking.
type follower struct {
	fetcher
	partitions []*followed
	// turns has those served longest ago first, since a broker fills its reply in the order asked.
	turns   []*followed
	busy    map[brokerID]bool // the leaders with a poll under way
	results chan *poll
	running sync.WaitGroup

	report   func(error)
	reported bool
	problem  error // as last reported
}

// followed is a partition of a follower.
type followed struct {
	cursor
	polling  bool
	answered bool // its leader has replied at least once
}

// poll is one fetch from one leader.
type poll struct {
	leader     brokerID
	partitions []*followed
	cursors    []*cursor
	// confirmed is the cursors as they are once their doubts are settled. Only the calling goroutine changes the originals.
	confirmed []cursor
	reply     fetchReply
	err       error
}

// startPolls asks each idle leader for its partitions that are due.
func (f *follower) startPolls(ctx context.Context) {
	fresh := map[brokerID]*poll{}
	var outage error // spares the other partitions the same wait
	now := time.Now()
	for _, p := range f.turns {
		if p.polling || now.Before(p.notBefore) {
			continue
		}
		var l layout
		if outage == nil {
			l, outage = f.client.recentLayout(ctx, p.Topic)
		}
		leader, err := l.leaderOf(p.Partition)
		if err := cmp.Or(outage, err); err != nil {
			p.fail(err)
			continue
		}
		p.notBefore = time.Time{}
		if f.busy[leader] {
			continue // it joins that leader's next poll
		}
		if fresh[leader] == nil {
			fresh[leader] = &poll{leader: leader}
		}
		fresh[leader].add(p)
	}
	for leader, p := range fresh {
		f.busy[leader] = true
		request := fetchRequest(p.cursors, p.wait())
		f.running.Go(func() {
			for i := 0; i < len(p.confirmed) && p.err == nil; i++ {
				p.err = f.client.confirm(ctx, &p.confirmed[i])
			}
			if p.err == nil {
				p.reply, p.err = f.fetch(ctx, p.leader, request)
			}
			f.results <- p
		})
	}
}

func (p *poll) add(partition *followed) {
	partition.polling = true
	p.partitions = append(p.partitions, partition)
	p.cursors = append(p.cursors, &partition.cursor)
	p.confirmed = append(p.confirmed, partition.cursor)
}

// wait is zero while a partition's health is in doubt, so that good news is prompt.
func (p *poll) wait() time.Duration {
	if slices.ContainsFunc(p.partitions, func(p *followed) bool { return !p.answered || p.failure != nil }) {
		return 0
	}
	return followWait
}

// nextRetry fires when the first paused partition is due. It is nil if none is paused.
func (f *follower) nextRetry() <-chan time.Time {
	var first time.Time
	for _, p := range f.partitions {
		paused := !p.polling && !p.notBefore.IsZero()
		if paused && (first.IsZero() || p.notBefore.Before(first)) {
			first = p.notBefore
		}
	}
	if first.IsZero() {
		return nil
	}
	return time.After(time.Until(first))
}

// finish delivers what a poll has brought.
func (f *follower) finish(done *poll, handOver func([]Chunk) error) error {
	delete(f.busy, done.leader)
	for i, p := range done.partitions {
		p.trusted, p.doubt = done.confirmed[i].trusted, done.confirmed[i].doubt
		p.polling = false
		if done.err != nil {
			p.fail(done.err)
		} else {
			p.answered = true
		}
	}
	if done.err != nil {
		return nil
	}
	defer f.release(done.reply)
	for _, answer := range done.reply.answers {
		if len(answer.batches) > 0 {
			f.sendToBack(answer)
		}
	}
	return done.reply.deliver(done.cursors, handOver)
}

func (f *follower) sendToBack(served fetchAnswer) {
	at := slices.IndexFunc(f.turns, func(p *followed) bool { return p.Partition == served.Partition })
	if at >= 0 {
		p := f.turns[at]
		f.turns = append(slices.Delete(f.turns, at, at+1), p)
	}
}

// review reports a change in the partitions' health. It returns an error that ends the following.
func (f *follower) review() error {
	var first error
	allAnswered := true
	for _, p := range f.partitions {
		problem := p.problem(followPatience)
		if errors.Is(problem, ErrOutOfRange) || errors.Is(problem, ErrNoTopic) || errors.Is(problem, ErrTruncated) {
			return problem
		}
		first = cmp.Or(first, problem)
		allAnswered = allAnswered && p.answered
	}
	known := first != nil || allAnswered
	if known && (!f.reported || !sameText(first, f.problem)) {
		f.reported = true
		f.problem = first
		f.report(AsFailure(first))
	}
	return nil
}

func sameText(a, b error) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return a.Error() == b.Error()
}
