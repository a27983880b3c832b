// Package console is the pages for the person on call: requests in, the packages admin and shop in the middle, HTML out.
package console

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/config"
)

// DefaultAddr is where the console listens unless told otherwise. If it is taken, a free port is used.
const DefaultAddr = "127.0.0.1:8085"

//go:embed pages static
var files embed.FS

// Config says what to serve, and to whom.
type Config struct {
	Settings config.Settings
	// Actor is who actions are recorded under, unless someone has signed in.
	Actor string
	// Token and OIDC are the ways to sign in. Without either, only loopback is served.
	Token    string
	OIDC     OIDC
	ReadOnly bool
}

func (cfg Config) needsSignIn() bool { return cfg.Token != "" || cfg.OIDC.enabled() }

type console struct {
	Config
	token    *config.Secret
	tools    *toolbox.Tools
	provider *provider
	meter    meter
	signOuts signOuts
	redrives redrives
}

func (cfg Config) open(actor string) *toolbox.Tools {
	return toolbox.Open(admin.Config{Settings: cfg.Settings, Actor: actor, Waiter: admin.Waiter{Patience: time.Minute}})
}

func newConsole(ctx context.Context, cfg Config) *console {
	tools := cfg.open(cfg.Actor)
	return &console{
		Config: cfg, token: config.Follow("RONDO_CONSOLE_TOKEN", cfg.Token), tools: tools, provider: newProvider(cfg.OIDC),
		signOuts: signOuts{deployment: tools.Deployment, until: map[uuid.UUID]time.Time{}},
		redrives: redrives{ctx: ctx, settings: cfg.Settings, underWay: map[string]bool{}, failures: map[string]string{}},
	}
}

// Serve tells ready where it listens, and serves until ctx ends.
func Serve(ctx context.Context, cfg Config, ready func(addr string)) error {
	ctx, stop := context.WithCancel(ctx)
	c := newConsole(ctx, cfg)
	defer c.tools.Close()
	defer c.provider.client.CloseIdleConnections()
	defer c.redrives.runs.Wait()
	defer stop()
	if err := c.tools.RequireDatabase(); err != nil {
		return err
	}
	listener, err := cfg.listen()
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: c.guard(c.routes()), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: slowLimit + time.Minute,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
	}
	ready(listener.Addr().String())
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	_ = server.Shutdown(draining) // what has not finished is cut off next
	return errors.Join(err, server.Close())
}

func (cfg Config) listen() (net.Listener, error) {
	addr, err := net.ResolveTCPAddr("tcp", cmp.Or(cfg.Settings.HTTPAddr, DefaultAddr))
	if err != nil {
		return nil, admin.Usagef("RONDO_HTTP_ADDR: %w", err)
	}
	if !cfg.needsSignIn() && !addr.IP.IsLoopback() {
		return nil, admin.Usagef("RONDO_CONSOLE_TOKEN: required, because RONDO_HTTP_ADDR reaches beyond loopback " +
			"(or set RONDO_OIDC_ISSUER)")
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil && cfg.Settings.HTTPAddr == "" {
		listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: addr.IP})
	}
	if err != nil {
		return nil, fmt.Errorf("RONDO_HTTP_ADDR: %w", err)
	}
	return listener, nil
}

func (c *console) routes() http.Handler {
	private := http.NewServeMux()
	private.Handle("GET /{$}", show(c, "overview", c.overview))
	private.Handle("GET /orders", show(c, "orders", c.orders))
	private.Handle("GET /order", show(c, "order", c.order)) // by a query, since an id such as ".." cannot be in a path
	private.Handle("GET /order/confirm", c.writable(show(c, "question", c.askAboutOrder)))
	private.Handle("POST /order", c.act(decideOrder))
	private.Handle("GET /findings", show(c, "findings", c.findings))
	private.Handle("POST /findings", c.act(repair))
	private.Handle("GET /explain", show(c, "explain", c.explain))
	private.Handle("POST /retry", c.act(retry))
	private.Handle("GET /consumers/{name}", show(c, "consumer", c.consumer))
	private.Handle("POST /consumers/{name}", c.act(switchConsumer))
	private.Handle("GET /waiting", show(c, "waiting", c.waiting))
	private.HandleFunc("GET /letters.csv", c.export)
	private.HandleFunc("GET /letters.jsonl", c.export)
	private.Handle("GET /letters", show(c, "letters", c.letters))
	private.Handle("GET /letters/{id}", show(c, "letter", c.letter))
	private.Handle("POST /letters/{id}", c.act(changeLetter))
	private.Handle("GET /letters/{id}/abandon", c.writable(show(c, "question", c.askToAbandonLetter)))
	private.Handle("GET /letters/{id}/correct", c.writable(show(c, "correct", c.correct)))
	private.Handle("POST /letters/{id}/correct", c.writable(show(c, "correct", c.correct))) // too long for a query
	private.Handle("GET /topic", show(c, "topic", c.topic))
	private.Handle("POST /selections", c.act(saveSelection))
	private.Handle("GET /selections/{id}", show(c, "selection", c.selection))
	private.Handle("POST /selections/{id}", c.act(c.changeSelection))
	private.Handle("GET /selections/{id}/abandon", c.writable(show(c, "question", c.askToAbandonSelection)))
	private.Handle("GET /actions", show(c, "audit", c.audit))
	private.Handle("GET /replays", show(c, "replays", c.replays))
	private.Handle("POST /replays", c.act(startReplay))
	private.Handle("GET /replays/{consumer}/{id}", show(c, "replay", c.replay))
	private.Handle("POST /replays/{consumer}/{id}", c.act(cancelReplay))
	private.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		c.fail(w, r, notFound("There is no page at this address."))
	})

	all := http.NewServeMux()
	all.Handle("GET /static/{file}", http.FileServerFS(files))
	all.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	if c.OIDC.enabled() {
		all.HandleFunc("GET "+startPath, c.startOIDC)
		all.HandleFunc("GET "+callbackPath, c.finishOIDC)
	}
	all.HandleFunc("POST /sign-in", c.signIn)
	all.HandleFunc("POST /sign-out", c.signOut)
	all.Handle("/", c.signedIn(private))
	return all
}
