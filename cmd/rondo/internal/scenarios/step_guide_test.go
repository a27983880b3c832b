//go:build deploy

package scenarios

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/rig/endpoint"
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

// Compose's services run with their own commands and variables, but for the addresses.
func TestDeployComposeTakesAnOrderThroughItsStep(t *testing.T) {
	s := bareShop(t)
	server := endpoint.Start(vetoPoor, nil)
	t.Cleanup(server.Close)
	var compose struct {
		Services map[string]struct {
			Command     []string
			Environment map[string]string
		}
	}
	check(t, json.Unmarshal([]byte(tool(t, "env", "RONDO_ORDER_ROUTE=inventory,fraud,payment", "RONDO_STEP_NAME=fraud",
		"RONDO_STEP_URL="+server.URL, "RONDO_STEP_SECRET="+endpoint.Secret,
		"docker-compose", "--profile", "step", "config", "--format", "json")), &compose))
	for _, name := range []string{"migrate", "step-migrate", "order-worker", "inventory-worker", "payment-worker", "step-worker"} {
		service := compose.Services[name]
		var env []string
		for variable, value := range service.Environment {
			if variable != "RONDO_KAFKA_BROKERS" && variable != "RONDO_DATABASE_URL" && variable != "RONDO_HTTP_ADDR" {
				env = append(env, variable+"="+value)
			}
		}
		if worker, isWorker := strings.CutSuffix(strings.Join(service.Command, " "), "-worker"); isWorker {
			check(t, s.spawn(worker, env...).Ready(t.Context()))
		} else {
			must(rig.Output(s.deployment(env...).Command(t.Context(), service.Command[0], service.Command[1:]...)))
		}
	}
	s.supply(2, "80")
	s.send(place("A", "rich"), place("B", "poor"))
	s.await(orderStates, "CONFIRMED, CANCELLED refused")
}
