package scenarios

import (
	"io"
	"strings"
	"testing"

	"github.com/rondo/rondo/consumers"
)

func TestGeneralToolsNeedNoShop(t *testing.T) {
	s := bareShop(t)
	contains(t, s.rondoFails(1, "status"), "run `rondo migrate`")
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, tally(nil)))
	status := s.rondo("status")
	contains(t, status, "tally", "Nothing needs a person")
	equal(t, "status speaks of orders", strings.Contains(status, "order"), false)

	fixed := s.buried(2)
	contains(t, s.rondoFails(1, "status --json"),
		`{"kind":"dead_letters","consumer":"tally","cause":"tally has 2 pending dead letters",`+
			`"remedy":{"command":"rondo dlq list --consumer tally --group"}}`,
		"\"problems\":[\"tally has 2 pending dead letters: `rondo dlq list --consumer tally --group`\"]")
	contains(t, s.rondo("dlq list"), "bad deploy")
	contains(t, s.rondo("offsets show"), s.topic(noteTopic))
	contains(t, s.rondo("replay --consumer tally --from-beginning"), "2 dead letters")
	contains(t, s.rondoFails(1, "order explain A"), "has no order, inventory or payment service")

	c := s.console()
	contains(t, c.page("/"), `data-hop="tally/tally.commands"`, "See the causes")
	contains(t, c.page("/letters"), "bad deploy")
	contains(t, c.page("/replays"), "tally: all its topics")
	contains(t, c.status(404, "/orders"), "no order service")

	fixed.Store(true)
	contains(t, s.rondo("dlq redrive --all --execute --wait"), "2 resolved")
	contains(t, c.page("/"), "Nothing needs a person")
}
