//go:build deploy

package scenarios

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/stack"
)

// The guide's commands start the fraud example, check it, and leave a step over HTTP and one by hand running.
func TestDeployStepGuideWorksAsWritten(t *testing.T) {
	s := newShop(t)
	script := "trap 'kill $(jobs -p); wait' EXIT\n"
	for _, block := range guideBlock.FindAllStringSubmatch(projectFile("docs/steps.md"), -1) {
		script += block[2]
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	d := s.deployment("RONDO_CLONE="+rig.Root(), fmt.Sprint("FRAUD_PORT=", stack.FreePort(0)), "RONDO_HTTP_ADDR=127.0.0.1:0")
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", script+"wait\n")
	shell.Dir = t.TempDir()
	shell.Env = append(append(os.Environ(), d.Env...), "PATH="+d.Bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	ended := make(chan error)
	go func() {
		_, err := rig.Output(shell)
		ended <- err
	}()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; t.Failed() {
			t.Log(err)
		}
	})
	s.await(`SELECT to_regclass('rondo_dispatch.turns') IS NOT NULL`, "t")

	route := must(events.ParseRoute("inventory,fraud:10m,payment,dispatch:72h", 0))
	for id, price := range map[string]events.Decimal{"cheap": "80", "dear": "5000"} {
		order := purchase(id, "rich")
		order.Lines[0].UnitPrice = price
		s.send(events.OrderPlaced{Order: order, Route: route})
		s.send(events.StockReserved{ForOrder: forOrder(id), CustomerID: "rich", Total: order.Total()})
	}
	s.send(events.PaymentCaptured{Charge: events.Charge{ForOrder: forOrder("cheap")}})
	s.await(`SELECT order_id, status FROM rondo_fraud.turns ORDER BY 1`, "cheap DONE, dear REFUSED")
	s.await(`SELECT order_id, status FROM rondo_dispatch.turns ORDER BY 1`, "cheap WAITING, dear JOINING")
}
