package step

import (
	"context"
	"errors"
	"fmt"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/webhook"
)

// Settings are step-worker's own variables.
type Settings struct {
	events.RouteSetting
	Name   events.StepName `envconfig:"RONDO_STEP_NAME" desc:"The step on the route that step-worker runs. Required by it."`
	URL    string          `envconfig:"RONDO_STEP_URL" secret:"true" desc:"Where it posts each do and undo. Without it, every order waits for an answer."`
	Secret string          `envconfig:"RONDO_STEP_SECRET" secret:"true" desc:"Its Standard Webhooks secret: whsec_ and random bytes in base64. Required for a URL beyond loopback."`
}

// Validate requires a name.
func (s *Settings) Validate() error {
	problems := []error{s.RouteSetting.Validate()}
	if err := s.Name.Validate(); err != nil {
		problems = append(problems, fmt.Errorf("RONDO_STEP_NAME: %w", err))
	}
	return errors.Join(append(problems, webhook.CheckSettings("RONDO_STEP", s.URL, s.Secret))...)
}

// New describes step-worker: a step over HTTP or, without a URL, by hand.
// consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	remote, counted := &overHTTP{endpoint: newEndpoint(settings)}, newOutcomes()
	return consumers.Consumer{
		Name: "step", Migrations: migrations, Settings: settings, Port: 8086,
		Configure: func(c *consumers.Consumer) {
			p := participant{name: settings.Name, way: remote, outcomes: counted}
			if settings.URL == "" {
				p.way = byHand{remote}
			}
			p.describe(c)
			// Even without a URL: a copy by hand must leave the requests of an earlier setting waiting, and visible.
			c.Caller = consumers.Caller{
				Of: []events.Payload{DoRequest{}, UndoRequest{}}, Call: remote.call, Reply: p.handler(Decide),
			}
		},
		Setup: func(w *consumers.Worker) error {
			remote.worker = w
			warnIfOffRoute(w, settings.Name, settings.RouteSetting)
			return w.Metrics().Register(counted)
		},
	}
}

// byHand leaves every order to an answer. It has nothing to undo, unless the order's do went over HTTP.
type byHand struct{ remote *overHTTP }

func (byHand) do(_ context.Context, _ *consumers.Tx, _ *events.Message, r DoRequest, _ Turn) (events.Payload, error) {
	return DoEnded{r.ForOrder, Outcome{Verdict: Later}}, nil
}

func (h byHand) undo(ctx context.Context, tx *consumers.Tx, m *events.Message, r UndoRequest, turn Turn) (events.Payload, error) {
	if turn.called {
		return h.remote.undo(ctx, tx, m, r, turn)
	}
	return UndoEnded{r.ForOrder}, nil
}
