package consumers

import (
	"context"
	"io"
	"log/slog"

	"github.com/rondo/rondo/consumers/internal/source"
	"github.com/rondo/rondo/internal/store/control"
)

// Recover brings back a consumer whose database was restored from a backup. Deciding the lost
// messages afresh could decide them otherwise, so it first hands Adopt what the consumer had
// announced. Then it moves the group back to the restored checkpoints, for the workers to catch up.
//
// If the topics no longer hold all that it needs, or Adopt refuses some of it, it leaves the consumer
// halted and says what is missing, unless acceptMissing is set. It is safe to run again.
func Recover(ctx context.Context, settings Settings, out io.Writer, c Consumer, acceptMissing bool) error {
	w, err := NewWorker(c, settings, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer w.close()
	if err := w.schema.Register(ctx); err != nil {
		return err
	}
	if err := w.schema.ConfirmCluster(ctx); err != nil {
		return err
	}
	r := w.recovery()
	r.AcceptMissing, r.Out = acceptMissing, out
	return r.Run(ctx)
}

func (w *Worker) recovery() source.Recovery {
	own, _ := routesOf([]Handler{w.consumer.Adopt}, w.settings) // describe has checked it
	return source.Recovery{
		Positions: w.positions, Pipeline: w.engine.NewPipeline(""), Guard: w.guard, Prefix: w.settings.TopicPrefix,
		Adopt: &w.consumer.Adopt, Own: own.Routes, Announced: control.State{Kinds: own.read}.Topics(),
	}
}
