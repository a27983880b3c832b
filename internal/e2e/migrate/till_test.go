//go:build release

package migrate

import (
	"errors"
	"strings"
	"syscall"

	"github.com/rondo/rondo/internal/testkit"
)

// operateTill runs a consumer that was built on a release beside today's workers, until a newer build of it migrates its schema.
func operateTill(s *shop, released string) {
	then, now := s.version(released), s.version(today())
	now.rondo("migrate")
	now.startAll()
	now.supply()

	then.till("migrate")
	worker := then.start("till")
	then.till("checkout", "A")
	s.await(`SELECT order_id FROM rondo_till.receipts`, "A")
	s.contains(now.report("status"), "till", "migrate")

	rebuilt := s.version(s.TempDir())
	buildTill(s.T, testkit.Root(), rebuilt.Bin)
	rebuilt.till("migrate")
	s.awaitFence(worker)
	worker.End(syscall.SIGTERM)

	// What a released outbox.Write stores is sent by today's worker.
	rebuilt.start("till")
	operate(then, now, "B")
	s.await(`SELECT order_id FROM rondo_till.receipts ORDER BY 1`, "A, B1, B2, B3")
}

func (v version) till(args ...string) {
	v.Helper()
	_, err := testkit.Output(v.Command(v.Context(), "till-worker", args...))
	check(v.T, err)
}

// operate takes three orders, whose ids begin with the prefix, through what an operator does in an incident.
func operate(then, now version, prefix string) {
	fine, jammed, held := prefix+"1", prefix+"2", prefix+"3"
	receipts := `SELECT order_id FROM rondo_till.receipts WHERE order_id LIKE '` + prefix + `%' ORDER BY 1`

	now.sql(`INSERT INTO rondo_till.jams VALUES ('` + jammed + `')`)
	then.till("checkout", fine)
	then.till("checkout", jammed)
	now.await(receipts, fine)
	now.await(`SELECT key FROM rondo_till.rondo_dead_letters WHERE status = 'PENDING'`, jammed)
	letter := now.sql(`SELECT id FROM rondo_till.rondo_dead_letters WHERE status = 'PENDING'`)
	now.contains(now.report("status --json"), `"consumer":"till"`, "dead letter")
	now.contains(now.rondo("dlq list --json"), `"consumer":"till"`, letter)
	now.contains(now.rondo("dlq show "+letter), "the printer is jammed")
	now.contains(now.report("order explain "+jammed), "CONFIRMED")

	now.sql(`DELETE FROM rondo_till.jams`)
	now.rondo("dlq assign --to ann " + letter)
	now.contains(now.rondo("dlq redrive --consumer till --execute --wait"), "1 resolved")
	now.rondo("replay --consumer till --from-beginning --execute --wait")
	now.contains(now.rondo("replay list --consumer till --json"), `"DONE"`)

	// A pause stops its handlers, and not its outbox.
	now.rondo("pause till")
	now.until("status to show the pause", func() error {
		if status := now.report("status"); !strings.Contains(strings.ToLower(status), "paused") {
			return errors.New(status)
		}
		return nil
	})
	then.till("checkout", held)
	now.await(`SELECT sent_at IS NOT NULL FROM rondo_notify.notices WHERE order_id = '`+held+`'`, "t")
	now.want(receipts, fine+", "+jammed)
	now.rondo("offsets reset --consumer till --to-earliest --execute")
	now.contains(now.rondo("offsets show --consumer till"), "order.events")
	now.rondo("resume till")

	now.drain()
	now.want(receipts, fine+", "+jammed+", "+held)
	now.rondo("status")
}
