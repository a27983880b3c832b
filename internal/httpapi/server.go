// Package httpapi is what the HTTP APIs of the order, inventory and payment workers share: tokens and their scopes,
// errors, limits on bodies, bounded use of the database, pages, and the one OpenAPI document.
package httpapi

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

//go:embed openapi.yaml
var document []byte

const (
	// mostReads and mostWrites leave the saga half of the 8 connections, however many clients ask.
	mostReads, mostWrites = 3, 1
	// databaseTimeout bounds the wait for a connection, and then the work on it.
	databaseTimeout = 10 * time.Second
)

// Server is one worker's part of the API.
type Server struct {
	worker  *consumers.Worker
	service string
	guard   *guard

	bodies, reads, writes *semaphore.Weighted
	ignored               prometheus.Counter
	logging               rate.Sometimes
}

// Route is one operation.
type Route struct {
	// Method and Path are as in a pattern of [http.ServeMux].
	Method, Path string
	// Scope is what a token needs for it.
	Scope Scope
	// Step returns the step that a request is about, if a token that is limited to one may make it. It may be nil.
	Step func(*http.Request) string
	// Serve returns the reply, or an error. Any but a [Problem] or a contradiction is answered with 503.
	Serve func(*Request) (Reply, error)
}

// Reply is a status, and a body to send as JSON.
type Reply struct {
	Status   int
	Body     any
	Location string
}

// OK returns a reply with the status 200.
func OK(body any) Reply { return Reply{Status: http.StatusOK, Body: body} }

// NewServer is called from a consumer's Setup. The name of the service appears in its errors.
func NewServer(w *consumers.Worker, service string, settings Settings) (*Server, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	return &Server{
		worker: w, service: service, guard: newGuard(settings),
		bodies: semaphore.NewWeighted(maxBodiesBytes),
		reads:  semaphore.NewWeighted(mostReads),
		writes: semaphore.NewWeighted(mostWrites),
		ignored: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "rondo_api_ignored_fields_total", Help: "Fields of accepted requests that the API does not know.",
		}),
		logging: rate.Sometimes{Interval: time.Minute},
	}, nil
}

// Handle adds all of the worker's routes, and /openapi.yaml. If no token is set, they are open to whoever reaches the port.
func (s *Server) Handle(routes ...Route) {
	s.worker.Metrics().MustRegister(s.ignored)
	methods := map[string][]string{}
	for _, route := range routes {
		s.worker.Handle(route.Method+" "+route.Path, s.handler(route))
		methods[route.Path] = append(methods[route.Path], route.Method)
	}
	for path, allowed := range methods {
		s.worker.Handle(path, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", strings.Join(allowed, ", "))
			Errorf(http.StatusMethodNotAllowed, "use %s", strings.Join(allowed, " or ")).send(w)
		}))
	}
	s.worker.Handle("GET /openapi.yaml", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(document)
	}))
	s.refuseTheRest("no such route on the " + s.service + " worker; see /openapi.yaml")
}

// HandleIfGuarded is Handle for a port that may be open for its probes. If no token is set, it serves
// only those routes that read, and only on loopback.
func (s *Server) HandleIfGuarded(routes ...Route) {
	if !s.guard.open {
		s.Handle(routes...)
		return
	}
	for _, route := range routes {
		if route.Method == http.MethodGet && s.OnLoopback() {
			s.worker.Handle(route.Method+" "+route.Path, s.handler(route))
		}
	}
	s.refuseTheRest("the " + s.service + " worker serves this only with RONDO_API_TOKEN or RONDO_API_TOKENS set")
}

// OnLoopback reports whether only this machine can reach the worker's port.
func (s *Server) OnLoopback() bool {
	addr, err := netip.ParseAddrPort(s.worker.Addr())
	return err == nil && addr.Addr().IsLoopback()
}

func (s *Server) refuseTheRest(why string) {
	s.worker.Handle("/", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		Errorf(http.StatusNotFound, "%s", why).send(w)
	}))
}

func (s *Server) handler(route Route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if refusal := s.guard.check(r, route); refusal != nil {
			refusal.send(w)
			return
		}
		body := &meteredBody{Reader: http.MaxBytesReader(w, r.Body, maxBodyBytes), all: s.bodies}
		defer body.release()
		request := &Request{Request: r, body: body}
		reply, err := route.Serve(request)
		if err != nil {
			s.problemOf(err).send(w)
			return
		}
		s.ignored.Add(float64(len(request.Ignored)))
		reply.send(w, "application/json")
	}
}

func (s *Server) problemOf(err error) *Problem {
	known, isKnown := errors.AsType[*Problem](err)
	var detail string
	switch {
	case isKnown && known.Status != http.StatusServiceUnavailable:
		return known
	case errors.Is(err, events.ErrContradiction):
		return Errorf(http.StatusConflict, "%v", err)
	case isKnown:
		detail = known.Detail
	case errors.Is(err, consumers.ErrStopped):
		detail = "the " + s.service + " service is paused"
	default:
		detail = "the " + s.service + " service cannot use its database"
	}
	s.logging.Do(func() { s.worker.Log().Warn("the API is answering 503", "error", fmt.Sprintf("%.2000s", err)) })
	return Errorf(http.StatusServiceUnavailable, "%s; sending the same request again is safe", detail)
}

func (r Reply) send(w http.ResponseWriter, contentType string) {
	if r.Location != "" {
		w.Header().Set("Location", r.Location)
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(r.Status)
	_ = json.NewEncoder(w).Encode(r.Body) // the client has gone
}

// Query is [consumers.Worker.Query] on one of the few connections that reads may hold.
func (s *Server) Query(ctx context.Context, queue func(queries *pgx.Batch)) error {
	return inTurn(ctx, s.reads, func(ctx context.Context) error { return s.worker.Query(ctx, queue) })
}

// Submit is [consumers.Worker.SubmitTo] for one request's message. Requests take turns.
func (s *Server) Submit(ctx context.Context, m *events.Message, open func([]*events.Message) consumers.Book) error {
	return inTurn(ctx, s.writes, func(ctx context.Context) error {
		return s.worker.SubmitTo(ctx, []*events.Message{m}, open)[0]
	})
}

// inTurn outlives its request's context, which also ends when the worker starts to drain.
func inTurn(ctx context.Context, turns *semaphore.Weighted, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), databaseTimeout)
	defer cancel()
	if turns.Acquire(ctx, 1) != nil {
		return ErrCrowded
	}
	defer turns.Release(1)
	// Work that began late gets its full time: a statement that is cut short costs the whole pool its connections.
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), databaseTimeout)
	defer cancel()
	return work(ctx)
}
