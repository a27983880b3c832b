package order

import (
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

//go:embed openapi.yaml
var openAPI []byte

const (
	maxBodyBytes = 2 << 20
	// maxBodiesBytes bounds the bodies of all requests in progress.
	maxBodiesBytes = 32 << 20
	maxWait        = time.Minute
)

type api struct {
	settings *Settings
	intake   *intake
	reader   *reader
	bodies   *semaphore.Weighted
	ignored  prometheus.Counter
	log      *slog.Logger
	logging  rate.Sometimes
}

func (s *service) serveAPI(w *consumers.Worker) error {
	if addr, err := netip.ParseAddrPort(w.Addr()); s.settings.APIToken == "" && (err != nil || !addr.Addr().IsLoopback()) {
		return errors.New("RONDO_API_TOKEN: required, because RONDO_HTTP_ADDR reaches beyond loopback")
	}
	a := &api{
		settings: s.settings, intake: s.newIntake(w), reader: s.newReader(w), bodies: semaphore.NewWeighted(maxBodiesBytes),
		log: w.Log(), logging: rate.Sometimes{Interval: time.Minute},
		ignored: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "rondo_api_ignored_fields_total", Help: "Fields of accepted requests that the API does not know.",
		}),
	}
	w.Metrics().MustRegister(a.ignored)
	for path, route := range map[string]struct {
		method string
		serve  http.HandlerFunc
	}{
		"/v1/orders":                   {http.MethodPost, a.place},
		"/v1/orders/{id}":              {http.MethodGet, a.get},
		"/v1/orders/{id}/cancel":       {http.MethodPost, a.cancel},
		"/v1/orders/{id}/returns":      {http.MethodPost, a.takeBack},
		"/v1/orders/{id}/steps/{name}": {http.MethodPost, a.answer},
	} {
		w.Handle(route.method+" "+path, a.guard(route.serve))
		w.Handle(path, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", route.method)
			problem(w, http.StatusMethodNotAllowed, "use "+route.method)
		}))
	}
	w.Handle("GET /openapi.yaml", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(openAPI)
	}))
	w.Handle("/", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		problem(w, http.StatusNotFound, "no such route; see /openapi.yaml")
	}))
	return nil
}

// guard asks for the token. Without one, it still keeps a web page from posting to loopback.
func (a *api) guard(next http.HandlerFunc) http.HandlerFunc {
	want, origins := sha256.Sum256([]byte(a.settings.APIToken)), http.NewCrossOriginProtection()
	return func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(token))
		switch {
		case a.settings.APIToken == "" && origins.Check(r) != nil:
			problem(w, http.StatusForbidden, "a browser may not send this from another site")
		case a.settings.APIToken != "" && (!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1):
			w.Header().Set("WWW-Authenticate", "Bearer")
			problem(w, http.StatusUnauthorized, "send the API token as Authorization: Bearer")
		default:
			next(w, r)
		}
	}
}

func (a *api) place(w http.ResponseWriter, r *http.Request) { a.sendBody(w, r, events.PlaceOrder{}) }

func (a *api) takeBack(w http.ResponseWriter, r *http.Request) {
	if order, ok := named(w, r); ok {
		a.sendBody(w, r, events.ReturnOrder{Return: events.Return{ForOrder: order}})
	}
}

func (a *api) sendBody(w http.ResponseWriter, r *http.Request, like events.Payload) {
	metered := a.meter(w, r)
	defer metered.release()
	if command, ignored, ok := a.readBody(w, r.Header, metered, like); ok {
		a.send(w, r, command, ignored)
	}
}

func (a *api) meter(w http.ResponseWriter, r *http.Request) *meteredBody {
	return &meteredBody{Reader: http.MaxBytesReader(w, r.Body, maxBodyBytes), all: a.bodies}
}

// readBody decodes a request's body, or else replies why not.
func (a *api) readBody(
	w http.ResponseWriter, header http.Header, from io.Reader, like events.Payload,
) (command events.Payload, ignored []string, ok bool) {
	body, err := io.ReadAll(from)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		problem(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", maxBodyBytes))
	case errors.Is(err, errCrowded):
		a.fail(w, err)
	case err != nil:
		problem(w, http.StatusBadRequest, "the body could not be read: "+err.Error())
	default:
		command, ignored, err = decode(body, like, a.settings.Strict || prefersStrict(header))
		if err != nil {
			problem(w, http.StatusBadRequest, err.Error())
		}
	}
	return command, ignored, err == nil
}

func messageOf(r *http.Request, command events.Payload) *events.Message {
	m := events.New("api", command)
	m.TraceParent, m.TraceState = r.Header.Get("Traceparent"), r.Header.Get("Tracestate")
	return m
}

func (a *api) cancel(w http.ResponseWriter, r *http.Request) {
	if order, ok := named(w, r); ok {
		a.send(w, r, events.CancelOrder{ForOrder: order}, nil)
	}
}

func (a *api) send(w http.ResponseWriter, r *http.Request, command events.Payload, ignored []string) {
	order, err := a.intake.submit(r.Context(), messageOf(r, command))
	if err != nil {
		a.fail(w, err)
		return
	}
	a.ignored.Add(float64(len(ignored)))
	answer := order.view(nil)
	answer.IgnoredFields = ignored
	w.Header().Set("Location", "/v1/orders/"+url.PathEscape(command.Key()))
	reply(w, http.StatusAccepted, "application/json", answer)
}

func (a *api) get(w http.ResponseWriter, r *http.Request) {
	wait, ok := waitIn(w, r, 0)
	if !ok {
		return
	}
	if order, ok := named(w, r); ok {
		if v, err := a.reader.await(r.Context(), order.OrderID, wait); err != nil {
			a.fail(w, err)
		} else {
			reply(w, http.StatusOK, "application/json", v)
		}
	}
}

// waitIn returns how long a request asks to wait, or else replies why it cannot.
func waitIn(w http.ResponseWriter, r *http.Request, byDefault time.Duration) (_ time.Duration, ok bool) {
	asked := r.URL.Query().Get("wait")
	if asked == "" {
		return byDefault, true
	}
	wait, err := time.ParseDuration(asked)
	if err != nil || wait < 0 || wait > maxWait {
		problem(w, http.StatusBadRequest, "wait must be a duration such as 10s, up to 60s")
		return 0, false
	}
	return wait, true
}

// named returns the order in the path. An id that no order could have is not found.
func named(w http.ResponseWriter, r *http.Request) (events.ForOrder, bool) {
	order := events.ForOrder{OrderID: events.OrderID(r.PathValue("id"))}
	err := order.Validate()
	if err != nil {
		problem(w, http.StatusNotFound, err.Error())
	}
	return order, err == nil
}

func (a *api) fail(w http.ResponseWriter, err error) {
	detail := "the order service cannot use its database"
	switch _, refused := errors.AsType[conflict](err); {
	case errors.Is(err, errNoOrder), errors.Is(err, errNoStep):
		problem(w, http.StatusNotFound, err.Error())
		return
	case refused, errors.Is(err, events.ErrContradiction):
		problem(w, http.StatusConflict, err.Error())
		return
	case errors.Is(err, errBacklog), errors.Is(err, errCrowded):
		detail = err.Error()
	case errors.Is(err, errBehind):
		detail = errBehind.Error()
	case errors.Is(err, consumers.ErrStopped):
		detail = "the order service is paused"
	}
	a.logging.Do(func() { a.log.Warn("the API is answering 503", "error", fmt.Sprintf("%.2000s", err)) })
	w.Header().Set("Retry-After", "2")
	problem(w, http.StatusServiceUnavailable, detail+"; sending the same request again is safe")
}

// problemDetails is RFC 9457's error body.
type problemDetails struct {
	Type   string `json:"type"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	// Answer is the fate of an answer that the order did not take.
	Answer events.Fate `json:"answer,omitempty"`
}

func newProblem(status int, detail string) problemDetails {
	return problemDetails{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail}
}

func problem(w http.ResponseWriter, status int, detail string) {
	reply(w, status, "application/problem+json", newProblem(status, detail))
}

func reply[Body view | problemDetails](w http.ResponseWriter, status int, contentType string, body Body) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
