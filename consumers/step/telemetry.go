package step

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// outcomeLabels names what a step can announce of an order.
var outcomeLabels = map[events.Kind]string{
	events.StepSucceeded{}.Kind(): "done",
	events.StepRefused{}.Kind():   "refused",
	events.StepTimedOut{}.Kind():  "timed_out",
	events.StepUndone{}.Kind():    "undone",
}

// outcomes counts those announcements.
type outcomes struct{ *prometheus.CounterVec }

func newOutcomes() outcomes {
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "rondo_step_outcomes_total", Help: "Orders that this step has done, refused, timed out or undone.",
	}, []string{"outcome"})
	for _, label := range outcomeLabels {
		counter.WithLabelValues(label)
	}
	return outcomes{counter}
}

// count takes a message that the transaction sends, or nil.
func (o outcomes) count(tx *consumers.Tx, sent events.Payload) {
	if sent == nil {
		return
	}
	if label, counted := outcomeLabels[sent.Kind()]; counted {
		tx.AfterCommit(o.WithLabelValues(label).Inc)
	}
}

// warnIfOffRoute points out a misspelt name. It is no error, as a step that was taken off the route must finish its orders.
func warnIfOffRoute(w *consumers.Worker, name events.StepName, setting events.RouteSetting) {
	route, err := events.ParseRoute(setting.Route, time.Minute)
	if err == nil && !route.Has(name) {
		w.Log().Warn("this step is not on "+events.RouteVariable+", so no new order will reach it", "route", setting.Route)
	}
}
