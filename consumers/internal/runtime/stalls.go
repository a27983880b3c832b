package runtime

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/progress"
)

// Stalls exports the work that is not moving, as it is judged at each scrape.
type Stalls struct {
	Judge  *progress.Judge
	Kafka  *kafka.Client
	Topics []events.Topic
}

var stalledSeconds = prometheus.NewDesc("rondo_stalled_seconds",
	"How long work has waited without moving, once that is over RONDO_STALL_AFTER, by the kind of problem. Kind none is always 0.",
	[]string{"kind"}, nil)

// Describe implements prometheus.Collector.
func (Stalls) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s Stalls) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 6*time.Second)
	defer cancel()
	asking, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	logs, err := s.Kafka.Logs(asking, s.Topics...)
	if err != nil { // if that lasts, the copy's own report shows it
		logs = nil
	}
	report, err := s.Judge.Look(ctx, logs)
	if err != nil { // rondo_database_up tells of that
		return
	}
	longest := map[progress.Cause]time.Duration{"none": 0}
	for _, stall := range report.Stalls {
		longest[stall.Cause] = max(longest[stall.Cause], report.At.Sub(stall.Since))
	}
	for cause, waited := range longest {
		out <- prometheus.MustNewConstMetric(stalledSeconds, prometheus.GaugeValue, waited.Seconds(), string(cause))
	}
}
