package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
)

const reconcileAddr = "127.0.0.1:8084"

// schedule reconciles again and again, and serves the results as metrics.
func (r reconciling) schedule(ctx context.Context, a *app, t *toolbox.Tools) error {
	registry := prometheus.NewRegistry()
	findings := promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "rondo_reconcile_findings", Help: "Findings of the last run that had no repair sent.",
	}, []string{"kind"})
	succeeded := promauto.With(registry).NewGauge(prometheus.GaugeOpts{
		Name: "rondo_reconcile_last_success_timestamp_seconds", Help: "When a run last read every service.",
	})
	server, err := serveMetrics(ctx, t.Settings.HTTPAddr, registry)
	if err != nil {
		return err
	}
	defer server.Close()
	a.notef("Serving http://%s/metrics", server.Addr)
	kinds := map[reconcile.Mismatch]bool{} // a consumer's own join them once they are found
	for _, kind := range reconcile.Mismatches() {
		kinds[kind] = true
	}
	for ctx.Err() == nil {
		result, err := r.once(ctx, a, t)
		switch {
		case err == nil:
			for kind := range result.unmended {
				kinds[kind] = true
			}
			for kind := range kinds {
				findings.WithLabelValues(string(kind)).Set(float64(result.unmended[kind]))
			}
			succeeded.SetToCurrentTime()
		case ctx.Err() == nil:
			a.notef("This run failed: %v", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(r.every):
		}
	}
	return nil
}

func serveMetrics(ctx context.Context, addr string, registry *prometheus.Registry) (*http.Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(addr, reconcileAddr))
	if err != nil && addr == "" { // another one has the default port
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("RONDO_HTTP_ADDR: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	server := &http.Server{Addr: listener.Addr().String(), Handler: mux, ReadHeaderTimeout: 5 * time.Second}
	go server.Serve(listener) //nolint:errcheck // it returns only once it is closed
	return server, nil
}
