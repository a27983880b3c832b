//go:build deploy

package deploy

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

func TestDeployStepGuideWorksAsWritten(t *testing.T) {
	guide, _, _ := strings.Cut(ProjectFile("docs/shop/steps.md"), "\n## How a route runs\n")
	route := Found(guide, `RONDO_ORDER_ROUTE=(\S+) rondo dev`)[0]
	s := NewShop(t, OnRoute(route))
	s.Start()
	guide = strings.ReplaceAll(guide, "9000", fmt.Sprint(localstack.FreePort(0)))
	said := follow(s, guide, "RONDO_ORDER_ROUTE="+route, "RONDO_HTTP_ADDR=127.0.0.1:0")
	Contains(t, said, "worth more than 1000")
	s.Await(OrderStates, "CANCELLED refused, CONFIRMED")
	s.Want(`SELECT balance FROM accounts`, "494000")
}

// Compose's services run with their own commands and variables, but for the addresses.
func TestDeployComposeTakesAnOrderThroughItsStep(t *testing.T) {
	s := BareShop(t)
	server := endpoint.Start(VetoPoor, nil)
	t.Cleanup(server.Close)
	var compose struct {
		Services map[string]struct {
			Command     []string
			Environment map[string]string
		}
	}
	Check(t, json.Unmarshal([]byte(tool(t, "env", "RONDO_ORDER_ROUTE=inventory,fraud,payment", "RONDO_STEP_NAME=fraud",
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
			Check(t, s.Spawn(worker, env...).Ready(t.Context()))
		} else {
			Must(testkit.Output(s.Deployment(env...).Command(t.Context(), service.Command[0], service.Command[1:]...)))
		}
	}
	s.Supply(2, "80")
	s.Send(Place("A", "rich"), Place("B", "poor"))
	s.Await(OrderStates, "CONFIRMED, CANCELLED refused")
}
