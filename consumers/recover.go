package consumers

import (
	"context"
	"io"
	"log/slog"

	"github.com/rondo/rondo/consumers/internal/recovery"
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
	own, err := routesOf([]Handler{w.consumer.Adopt}, settings)
	if err != nil {
		return err
	}
	if err := w.schema.Register(ctx); err != nil {
		return err
	}
	if err := w.schema.ConfirmCluster(ctx); err != nil {
		return err
	}
	return recovery.Recovery{
		Engine: w.engine, Positions: w.positions,
		Adopt: w.consumer.Adopt.Handle.adapt(), Own: own.Routes, Announced: control.State{Kinds: own.read}.Topics(),
		AcceptMissing: acceptMissing, Out: out,
	}.Run(ctx)
}
