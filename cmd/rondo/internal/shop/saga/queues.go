package saga

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// The problems of a step's queue. Their subject is the step.
const (
	OrdersPastLimit admin.ProblemKind = "orders_past_limit"
	StepUnseen      admin.ProblemKind = "step_unseen"
)

// StepQueue counts the orders that await one step. However many, and however long, that is normal within its limit.
type StepQueue struct {
	Step      events.StepName `json:"step"`
	Orders    int64           `json:"orders"`
	PastLimit int64           `json:"past_limit"`
	FirstDue  time.Time       `json:"first_due"`
}

func pastLimit(queues []StepQueue) (orders int64) {
	for _, q := range queues {
		orders += q.PastLimit
	}
	return orders
}

func (q StepQueue) problems(consumers []monitor.ConsumerStatus) (all []admin.Problem) {
	name := string(q.Step)
	if !slices.ContainsFunc(consumers, func(c monitor.ConsumerStatus) bool { return c.Name == name }) {
		cause := fmt.Sprintf("no step %s can be found, and it has %s waiting", name, text.Count(q.Orders, "order"))
		all = append(all, admin.Problem{
			Kind: StepUnseen, Consumer: name, Subject: name, Cause: cause, Remedy: findStep(q.Step),
		})
	}
	if time.Since(q.FirstDue) > shop.LimitGrace {
		all = append(all, admin.Problem{
			Kind: OrdersPastLimit, Consumer: name, Subject: name,
			Cause:  fmt.Sprintf("%s past the limit of the step %s", text.Count(q.PastLimit, "order"), name),
			Remedy: listThenExplain(admin.Task{Step: name}),
		})
	}
	return all
}

// findStep gives no command, since only its owner knows how a step is run.
func findStep(name events.StepName) admin.Remedy {
	return admin.Remedy{Advice: fmt.Sprintf("Migrate and start its worker. If it has a database of its own, "+
		"set RONDO_%s_DATABASE_URL here. If it is not built on Rondo, use `rondo consumer declare`.",
		strings.ToUpper(string(name)))}
}
