package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/text"
)

// Tracing exports spans once it is started. Until then, a message's trace context still passes on to the messages that it causes.
type Tracing struct {
	tracer trace.Tracer
	group  string
}

func otlpVariable(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}

// tracingWanted goes by OpenTelemetry's standard variables.
func tracingWanted() bool {
	exporter := os.Getenv("OTEL_TRACES_EXPORTER")
	if exporter == "none" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return false
	}
	return exporter == "otlp" || otlpVariable("ENDPOINT") != ""
}

// Start does nothing unless the environment names an endpoint.
func (t *Tracing) Start(ctx context.Context, consumer, group string) (stop func(), err error) {
	if !tracingWanted() {
		return func() {}, nil
	}
	var exporter sdk.SpanExporter
	if otlpVariable("PROTOCOL") == "grpc" {
		exporter, err = otlptracegrpc.New(ctx)
	} else {
		exporter, err = otlptracehttp.New(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("tracing: %w", err)
	}
	service, _ := resource.Merge( // neither has a schema to conflict
		resource.NewSchemaless(attribute.String("service.name", "rondo-"+consumer), attribute.String("service.version", config.Version())),
		resource.Environment())
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))
	t.group = group
	t.tracer = provider.Tracer("github.com/rondo/rondo")
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = provider.Shutdown(ctx) // the last spans are not worth a late exit
	}, nil
}

// Handling gives a message a span in its own trace, as the parent of what it emits.
func (t *Tracing) Handling(ctx context.Context, d *engine.Delivery, batchSize int) (end func(error)) {
	if t.tracer == nil {
		return nil
	}
	m := d.Message
	carrier := propagation.MapCarrier{"traceparent": m.TraceParent, "tracestate": m.TraceState}
	parent := propagation.TraceContext{}.Extract(trace.ContextWithSpanContext(ctx, trace.SpanContext{}), carrier)
	options := append(t.origin(d), trace.WithAttributes(
		attribute.String("messaging.message.id", m.ID),
		attribute.String("rondo.key", d.Key),
		attribute.Int("rondo.batch.size", batchSize)))
	child, span := t.tracer.Start(parent, "process "+string(m.Type), options...)
	propagation.TraceContext{}.Inject(child, carrier)
	inherited := m.TraceParent
	m.TraceParent = carrier["traceparent"]
	return func(err error) {
		if err != nil {
			span.SetAttributes(attribute.String("error.type", errorType(err)))
			span.SetStatus(codes.Error, text.Safe(err.Error(), 500))
		}
		span.End()
		m.TraceParent = inherited // another attempt is a sibling, not a child
	}
}

// origin describes a message from Kafka by OpenTelemetry's conventions for messaging. Any other is the worker's internal work.
func (t *Tracing) origin(d *engine.Delivery) []trace.SpanStartOption {
	record := d.Record
	if !d.FromTopic() {
		return nil
	}
	return []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindConsumer), trace.WithAttributes(
		attribute.String("messaging.system", "kafka"),
		attribute.String("messaging.operation.name", "process"),
		attribute.String("messaging.operation.type", "process"),
		attribute.String("messaging.consumer.group.name", t.group),
		attribute.String("messaging.destination.name", string(record.Topic)),
		attribute.String("messaging.destination.partition.id", strconv.Itoa(int(record.Partition))),
		attribute.Int64("messaging.kafka.offset", record.Offset),
	)}
}

// errorType is the class that a dead letter would have, or the conventions' word for any other error.
func errorType(err error) string {
	if failure, ok := errors.AsType[*engine.Failure](err); ok && failure.Class != "" {
		return string(failure.Class)
	}
	return "_OTHER"
}

// Requests gives a request a span, and puts that in its traceparent header for the handler to pass on.
func (t *Tracing) Requests(pattern string, handler http.Handler) http.Handler {
	if t.tracer == nil {
		return handler
	}
	return http.HandlerFunc(func(reply http.ResponseWriter, r *http.Request) {
		carrier := propagation.HeaderCarrier(r.Header)
		parent := propagation.TraceContext{}.Extract(r.Context(), carrier)
		ctx, span := t.tracer.Start(parent, pattern, trace.WithSpanKind(trace.SpanKindServer))
		defer span.End()
		propagation.TraceContext{}.Inject(ctx, carrier)
		handler.ServeHTTP(reply, r)
	})
}
