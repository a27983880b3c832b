package engine

import (
	"io"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
)

func TestGeneralToolsNeedNoShop(t *testing.T) {
	s := BareShop(t)
	Contains(t, s.RondoFails(1, "status"), "run `rondo migrate`")
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, Tally(nil)))
	status := s.Rondo("status")
	Contains(t, status, "tally", "Nothing needs a person")
	Equal(t, "status speaks of orders", strings.Contains(status, "order"), false)

	fixed := s.Buried(2)
	Contains(t, s.RondoFails(1, "status --json"),
		`{"kind":"dead_letters","consumer":"tally","cause":"tally has 2 pending dead letters",`+
			`"remedy":{"command":"rondo dlq list --consumer tally --group"}}`,
		"\"problems\":[\"tally has 2 pending dead letters: `rondo dlq list --consumer tally --group`\"]")
	Contains(t, s.Rondo("dlq list"), "bad deploy")
	Contains(t, s.Rondo("offsets show"), s.Topic(NoteTopic))
	Contains(t, s.Rondo("replay --consumer tally --from-beginning"), "2 dead letters")
	Contains(t, s.RondoFails(1, "order explain A"), "has no order, inventory or payment service")

	c := s.Console()
	Contains(t, c.Page("/"), `data-hop="tally/tally.commands"`, "See the causes")
	Contains(t, c.Page("/letters"), "bad deploy")
	Contains(t, c.Page("/replays"), "tally: all its topics")
	Contains(t, c.Status(404, "/orders"), "no order service")

	fixed.Store(true)
	Contains(t, s.Rondo("dlq redrive --all --execute --wait"), "2 resolved")
	Contains(t, c.Page("/"), "Nothing needs a person")
}
