package consumers

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// Handle, called from Setup, adds a route beside /healthz, /readyz and /metrics.
// A request's context ends when the worker starts to drain.
func (w *Worker) Handle(pattern string, handler http.Handler) {
	w.mux.Handle(pattern, w.tracing.Requests(pattern, handler))
}

// Addr returns the address that the worker listens on, from Setup onwards.
func (w *Worker) Addr() string { return w.addr }

// Mount returns the worker's probes, metrics and routes for a server of your own. Called before Run, it has the worker open no port.
func (w *Worker) Mount() http.Handler {
	w.mounted = true
	return w.mux
}

func (w *Worker) setUp() error {
	if w.consumer.Setup == nil {
		return nil
	}
	return w.consumer.Setup(w)
}

func (w *Worker) serve(ctx context.Context) (stop func(), err error) {
	if w.mounted {
		return func() {}, w.setUp()
	}
	var listen net.ListenConfig
	listener, err := listen.Listen(ctx, "tcp", cmp.Or(w.settings.HTTPAddr, fmt.Sprintf("127.0.0.1:%d", w.consumer.Port)))
	if err != nil && w.settings.HTTPAddr == "" { // another copy has the default port
		listener, err = listen.Listen(ctx, "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("RONDO_HTTP_ADDR: %w", err)
	}
	w.addr = listener.Addr().String()
	if err := w.setUp(); err != nil {
		_ = listener.Close()
		return nil, err
	}
	server := &http.Server{
		Handler: w.mux, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 15 * time.Second, WriteTimeout: 90 * time.Second,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(w.log.Handler(), slog.LevelWarn),
	}
	go server.Serve(listener) //nolint:errcheck // it returns only once it is closed
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), w.settings.ShutdownTimeout/3)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
	}, nil
}
