package engine

import (
	"cmp"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
)

// A batch locks its handlers' rows in the order of its messages, so two batches that share rows deadlock.
// PostgreSQL would take a second to notice. A batch gives up after rowPatience instead, and the instance changes its ways.
const (
	rowPatience = 50 * time.Millisecond
	// contentionLasts is how long a meeting is remembered.
	contentionLasts = 5 * time.Second
	// A handler that is slower than this gains more from running beside others than from sharing a commit.
	quickHandler = 5 * time.Millisecond

	// ContentionPart is where the advice shows.
	ContentionPart loop.Part = "shared rows"
)

// contention is how an instance avoids other transactions' rows: by taking turns with them, or by smaller batches.
type contention struct {
	mu         sync.Mutex
	each       time.Duration // what a message takes
	turnsUntil time.Time
	limit      int
	limitSince time.Time
}

func (c *contention) takesTurns() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Before(c.turnsUntil)
}

// most is the largest batch to try. It doubles again for each quiet while.
func (c *contention) most() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	quiet := int(time.Since(c.limitSince) / contentionLasts)
	if c.limit == 0 || quiet > 16 {
		return math.MaxInt
	}
	return c.limit << quiet
}

func (c *contention) passed(each time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.each = (3*cmp.Or(c.each, each) + each) / 4
}

// met reports whether an impatient transaction failed for another one's row.
func (t *transaction) met(err error) bool {
	return t != nil && t.impatient && t.verdicts != nil && (pg.Code(err) == pg.LockTimeout || pg.Classify(err) == pg.Collision)
}

func (e *Engine) noteContention(err error, batchSize int) {
	c := &e.contention
	c.mu.Lock()
	remedy := "uses smaller batches"
	if e.Lanes == 1 && c.each < quickHandler {
		c.turnsUntil, remedy = time.Now().Add(contentionLasts), "takes turns with them"
	} else {
		c.limit, c.limitSince = max(1, batchSize/4), time.Now()
	}
	c.mu.Unlock()
	table := cmp.Or(pg.LockedTable(err), "a table")
	e.Observer.Contended(table)
	e.Monitor.Advise(ContentionPart, fmt.Sprintf("its transactions meet others on rows of %s, so it %s; more instances or lanes will not be faster", table, remedy))
}
