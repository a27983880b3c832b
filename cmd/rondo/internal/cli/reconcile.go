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
	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/text"
)

type reconciling struct {
	ops.Reconciliation
	format
	repair, execute bool
	every           time.Duration
}

func (a *app) reconcile() *cobra.Command {
	var r reconciling
	cmd := a.command("reconcile", "Compare the services' own tables; exits 1 if they disagree", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		switch {
		case r.execute && !r.repair:
			return ops.Usagef("--execute goes with --repair")
		case r.every < 0:
			return ops.Usagef("--every cannot be negative")
		case r.every > 0:
			return r.schedule(ctx, a, o)
		}
		unmended, err := r.once(ctx, a, o)
		if err == nil && len(unmended) > 0 {
			return errReported
		}
		return err
	})
	flags := cmd.Flags()
	flags.DurationVar(&r.OlderThan, "older-than", ops.StuckAfter, "how long an order may be open")
	flags.StringVar((*string)(&r.Order), "order", "", "check only this order, however young")
	flags.BoolVar(&r.repair, "repair", false, "show which findings an ordinary message would mend")
	flags.BoolVar(&r.execute, "execute", false, "with --repair, send those messages")
	flags.DurationVar(&r.every, "every", 0, "run again after so long, and serve /metrics on RONDO_HTTP_ADDR (default 127.0.0.1:8084)")
	return r.flags(cmd, 1000)
}

// once returns how many findings of each kind it did not send a repair for.
func (r reconciling) once(ctx context.Context, a *app, o *ops.Ops) (map[ops.Mismatch]int, error) {
	unmended, found, repaired, checked := map[ops.Mismatch]int{}, 0, 0, int64(0)
	header := "KIND\tSUBJECT\tDETAIL"
	if r.repair {
		header += "\tREPAIR"
	}
	r.quiet = true
	err := columns[ops.Finding]{header, func(f ops.Finding) []string {
		if r.repair {
			return []string{string(f.Kind), f.Subject, f.Detail, f.Repair}
		}
		return []string{string(f.Kind), f.Subject, f.Detail}
	}}.stream(a, r.format, func(visit func(ops.Finding) error) (err error) {
		checked, err = o.Reconcile(ctx, r.Reconciliation, func(f ops.Finding) (err error) {
			if r.repair {
				if f, err = o.Repair(ctx, f, r.Order != "", r.execute); err != nil {
					return err
				}
			}
			if found++; f.Repaired {
				repaired++
			} else {
				unmended[f.Kind]++
			}
			return visit(f)
		})
		return err
	})
	summary := a.sayf
	if r.json || r.csv {
		summary = a.notef
	}
	switch {
	case err != nil:
	case checked == 0 && r.Order != "":
		err = fmt.Errorf("no service knows an order %q", r.Order)
	case found == 0:
		summary("Checked %s: the books agree.", text.Count(checked, "order"))
	case r.execute:
		summary("Checked %s: %s, %d with a repair sent.", text.Count(checked, "order"), text.Count(found, "finding"), repaired)
	case r.repair:
		summary("Checked %s: %s. Nothing was sent; --execute makes those repairs that need no person.", text.Count(checked, "order"), text.Count(found, "finding"))
	default:
		summary("Checked %s: %s. --repair shows what can be mended.", text.Count(checked, "order"), text.Count(found, "finding"))
	}
	return unmended, err
}

func (r reconciling) schedule(ctx context.Context, a *app, o *ops.Ops) error {
	registry := prometheus.NewRegistry()
	findings := promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: "rondo_reconcile_findings", Help: "Findings of the last run that had no repair sent."}, []string{"kind"})
	succeeded := promauto.With(registry).NewGauge(prometheus.GaugeOpts{Name: "rondo_reconcile_last_success_timestamp_seconds", Help: "When a run last read every service."})
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(o.Settings.HTTPAddr, "127.0.0.1:8084"))
	if err != nil && o.Settings.HTTPAddr == "" { // another one has the default port
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	}
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 5 * time.Second}
	defer server.Close()
	go server.Serve(listener) //nolint:errcheck // it returns only once it is closed
	a.notef("Serving http://%s/metrics", listener.Addr())
	for ctx.Err() == nil {
		if unmended, err := r.once(ctx, a, o); err == nil {
			for _, kind := range ops.Mismatches() {
				findings.WithLabelValues(string(kind)).Set(float64(unmended[kind]))
			}
			succeeded.SetToCurrentTime()
		} else if ctx.Err() == nil {
			a.notef("This run failed: %v", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(r.every):
		}
	}
	return nil
}
