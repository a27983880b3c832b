package runtime

import (
	"errors"
	"slices"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

func TestOnlyTheSpansOfFailedMessagesHaveAnErrorType(t *testing.T) {
	applied := &engine.Delivery{Message: events.New("test", events.OrderCancelled{})}
	refused := &engine.Delivery{Message: events.New("test", events.OrderCancelled{})}
	verdicts := []engine.Verdict{
		{Delivery: applied, Outcome: engine.Applied},
		{Delivery: refused, Outcome: engine.Dead, Cause: &engine.Failure{Err: errors.New("no"), Class: deadletter.Contradiction}},
	}
	for _, c := range []struct {
		transaction error
		want        []string
	}{
		{nil, []string{"", "contradiction"}},
		{engine.Panicked("oops"), []string{"panic", "panic"}},
		{errors.New("connection lost"), []string{"_OTHER", "_OTHER"}},
	} {
		recorder := tracetest.NewSpanRecorder()
		tracing := Tracing{tracer: sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder)).Tracer("test")}
		for _, v := range verdicts {
			outcome := c.transaction
			if outcome == nil && v.Cause != nil {
				outcome = v.Cause
			}
			tracing.Handling(t.Context(), v.Delivery, len(verdicts))(outcome)
		}
		var got []string
		for _, span := range recorder.Ended() {
			attributes := attribute.NewSet(span.Attributes()...)
			kind, has := attributes.Value("error.type")
			got = append(got, kind.AsString())
			if has != (span.Status().Code == codes.Error) {
				t.Errorf("error.type %q goes with the status %v", kind.AsString(), span.Status())
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("after %v: got %q, want %q", c.transaction, got, c.want)
		}
	}
}
