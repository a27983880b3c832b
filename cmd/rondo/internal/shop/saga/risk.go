package saga

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/text"
)

// Annotate adds what only the shop knows to a consumer's problem.
func (o Overview) Annotate(ctx context.Context, p *admin.Problem) {
	if !p.HoldsUpWork() {
		return
	}
	isParticipant := slices.Contains(shop.Participants(), p.Consumer) && o.Tools.HasSaga(ctx)
	if !isParticipant && !shop.IsStep(o.Tools.Describe(ctx, p.Consumer)[0]) {
		return
	}
	if !isParticipant && p.Kind == admin.WorkerMissing && p.Remedy.Command == "" && !strings.Contains(p.Remedy.Advice, "/readyz") { // a step has no program of its name
		p.Remedy = admin.Remedy{
			Advice: "start step-worker with RONDO_STEP_NAME=" + p.Consumer + ", or for a step in Go its own program",
		}
	}
	// The problem stands without this, and a database that cannot be read is one of its own.
	if d, err := o.WaitingFor(ctx, p.Consumer); err == nil && d.First != nil {
		p.AtRisk = d.risk(*p)
	}
}

func (d Deadlines) risk(p admin.Problem) string {
	waiting := text.Count(d.Pending, "order") + " waiting"
	stopped := []admin.ProblemKind{admin.ConsumerPaused, admin.ConsumerHalted, admin.WorkerMissing, admin.DatabaseReadOnly}
	switch left := time.Until(*d.First); {
	case p.Consumer == order.Name && slices.Contains(stopped, p.Kind):
		return waiting + ", and none times out until order has caught up"
	case left > 0:
		return fmt.Sprintf("%s, and the first times out at %s, in %s", waiting, text.Stamp(*d.First), text.Age(left))
	}
	return fmt.Sprintf("%s, and the first was due to time out at %s", waiting, text.Stamp(*d.First))
}
