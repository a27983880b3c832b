// Command approval-worker is a step in Go that does no work of its own, so that the benchmark measures only a step's cost.
package main

import (
	"context"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
)

func main() { consumers.Main(step.InGo(step.Work{Name: "approval", Do: approve, Undo: forget})) }

func approve(context.Context, *consumers.Tx, step.Turn) (step.Outcome, error) {
	return step.Succeed(nil)
}

func forget(context.Context, *consumers.Tx, step.Turn) error { return nil }
