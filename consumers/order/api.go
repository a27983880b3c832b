package order

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

const maxWait = time.Minute

type api struct {
	settings *Settings
	worker   *consumers.Worker
	server   *httpapi.Server
	intake   *intake
	reader   *reader
}

// api gathers the fields that the three workers share. They were released as Settings' own, so they cannot be embedded.
func (s *Settings) api() httpapi.Settings {
	return httpapi.Settings{APIToken: s.APIToken, APITokens: s.APITokens}
}

func (s *service) serveAPI(w *consumers.Worker) error {
	server, err := httpapi.NewServer(w, Name, s.settings.api())
	if err != nil {
		return err
	}
	if !server.OnLoopback() && !s.settings.api().HasToken() {
		return errors.New("RONDO_API_TOKEN: required, or RONDO_API_TOKENS, because RONDO_HTTP_ADDR reaches beyond loopback")
	}
	a := &api{settings: s.settings, worker: w, server: server, intake: s.newIntake(w), reader: &reader{s, server}}
	server.Handle(
		httpapi.Route{Method: http.MethodGet, Path: "/v1/orders", Scope: httpapi.ReadOrders, Serve: a.list, Step: stepInQuery},
		httpapi.Route{Method: http.MethodPost, Path: "/v1/orders", Scope: httpapi.WriteOrders, Serve: a.place},
		httpapi.Route{Method: http.MethodGet, Path: "/v1/orders/{id}", Scope: httpapi.ReadOrders, Serve: a.get},
		httpapi.Route{Method: http.MethodPost, Path: "/v1/orders/{id}/cancel", Scope: httpapi.WriteOrders, Serve: a.cancel},
		httpapi.Route{Method: http.MethodPost, Path: "/v1/orders/{id}/returns", Scope: httpapi.WriteReturns, Serve: a.takeBack},
		httpapi.Route{Method: http.MethodPost, Path: "/v1/orders/{id}/steps/{name}", Scope: httpapi.WriteSteps, Serve: a.answer, Step: stepInPath},
		httpapi.Route{Method: http.MethodPost, Path: "/v1/orders/{id}/steps/{name}/limit", Scope: httpapi.WriteSteps, Serve: a.extend, Step: stepInPath},
	)
	return nil
}

func stepInPath(r *http.Request) string  { return r.PathValue("name") }
func stepInQuery(r *http.Request) string { return r.URL.Query().Get("step") }

func (a *api) place(r *httpapi.Request) (httpapi.Reply, error) {
	command, err := httpapi.Decode(r, events.PlaceOrder{})
	if err != nil {
		return httpapi.Reply{}, err
	}
	return a.send(r, command)
}

func (a *api) cancel(r *httpapi.Request) (httpapi.Reply, error) {
	id, err := httpapi.Named[events.OrderID](r, "id")
	if err != nil {
		return httpapi.Reply{}, err
	}
	command := events.CancelOrder{ForOrder: events.ForOrder{OrderID: id}}
	if named, err := httpapi.Decode(r, command); err == nil { // no body keeps an order from being cancelled
		command = named
	}
	return a.send(r, command)
}

func (a *api) takeBack(r *httpapi.Request) (httpapi.Reply, error) {
	id, err := httpapi.Named[events.OrderID](r, "id")
	if err != nil {
		return httpapi.Reply{}, err
	}
	command, err := httpapi.Decode(r, events.ReturnOrder{Return: events.Return{ForOrder: events.ForOrder{OrderID: id}}})
	if err != nil {
		return httpapi.Reply{}, err
	}
	return a.send(r, command)
}

func (a *api) send(r *httpapi.Request, command events.Payload) (httpapi.Reply, error) {
	order, _, err := a.submit(r, command)
	if err != nil {
		return httpapi.Reply{}, err
	}
	return httpapi.Reply{Status: http.StatusAccepted, Body: order.view(nil), Location: "/v1/orders/" + url.PathEscape(command.Key())}, nil
}

// submit returns the order as a command left it, and whether another person's decision came first.
func (a *api) submit(r *httpapi.Request, command events.Payload) (_ row, overruled bool, _ error) {
	order, err := a.intake.submit(r.Context(), r.Message(command))
	if err != nil || order.Status != "" {
		return order, false, err
	}
	stored, _, err := readOrder(r.Context(), a.server, events.OrderID(command.Key()))
	if err != nil {
		return row{}, false, err
	}
	return *stored, true, nil
}

func (a *api) get(r *httpapi.Request) (httpapi.Reply, error) {
	wait, err := waitIn(r, 0)
	if err != nil {
		return httpapi.Reply{}, err
	}
	id, err := httpapi.Named[events.OrderID](r, "id")
	if err != nil {
		return httpapi.Reply{}, err
	}
	reached, known := map[string]goal{"": State.settled, "paid": paidOrEnded}[r.URL.Query().Get("until")]
	if !known {
		return httpapi.Reply{}, httpapi.Errorf(http.StatusBadRequest, "until can only be paid")
	}
	shown, err := a.reader.await(r.Context(), id, wait, reached)
	return httpapi.OK(shown), err
}

// waitIn returns how long a request asks to wait.
func waitIn(r *httpapi.Request, byDefault time.Duration) (time.Duration, error) {
	asked := r.URL.Query().Get("wait")
	if asked == "" {
		return byDefault, nil
	}
	wait, err := time.ParseDuration(asked)
	if err != nil || wait < 0 || wait > maxWait {
		return 0, httpapi.Errorf(http.StatusBadRequest, "wait must be a duration such as 10s, up to 60s")
	}
	return wait, nil
}
