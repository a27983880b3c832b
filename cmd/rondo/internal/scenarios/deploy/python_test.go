//go:build deploy

package deploy

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// It needs a python3 with psycopg first on the PATH.
func TestDeployPythonSendsWhileTheRelayIsKilled(t *testing.T) {
	s := BareShop(t)
	s.SQL(`SET search_path = public; ` + ProjectFile("examples/python-outbox/tables.sql"))
	startRelay := func() *testkit.Process {
		relay := Must(s.Deployment().Serve(t.Context(), "relay", "--name", "bank", "--publishes", string(DepositsTopic)))
		t.Cleanup(func() { relay.End(syscall.SIGKILL) })
		Check(t, relay.Ready(t.Context()))
		return relay
	}
	relay := startRelay()

	stop := make(chan struct{})
	var writers errgroup.Group
	for range 3 {
		writers.Go(func() error { return depositUntil(s, stop) })
	}
	for range 8 {
		before := s.SQL(`SELECT coalesce(sum(next), 0) FROM rondo_bank.rondo_published`)
		s.Await(`SELECT sum(next) > `+before+` FROM rondo_bank.rondo_published`, "t")
		s.Await(`SELECT bool_or(held_until > now()) FROM rondo_bank.rondo_outbox`, "t") // it has rows in hand
		relay.End(syscall.SIGKILL)
		relay = startRelay()
	}
	close(stop)
	Check(t, writers.Wait())
	s.Await(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "0")

	committed := s.SQL(`SELECT account, number, amount FROM public.deposits ORDER BY account, number`)
	Equal(t, "the first copies are the committed deposits, in order", announcedDeposits(s), committed)
}

// depositUntil feeds the Python program. Every fifth amount is one that it rolls back, after its send.
func depositUntil(s *Shop, stop <-chan struct{}) error {
	python := exec.CommandContext(s.Context(), "python3", filepath.Join(testkit.Root(), "examples/python-outbox/deposits.py"))
	python.Env = append(os.Environ(), "DATABASE_URL="+s.URL)
	input := Must(python.StdinPipe())
	go feedDeposits(input, stop)
	said, err := testkit.Output(python)
	if err == nil && !strings.Contains(said, "refused") {
		return fmt.Errorf("nothing was rolled back: %.200s", said)
	}
	return err
}

func feedDeposits(input io.WriteCloser, stop <-chan struct{}) {
	defer input.Close()
	pace := time.Tick(20 * time.Millisecond)
	for n := 1; ; n++ {
		amount := n
		if n%5 == 0 {
			amount = -n
		}
		select {
		case <-stop:
			return
		case <-pace:
		}
		if _, err := fmt.Fprintf(input, "account%d %d\n", n%7, amount); err != nil {
			return
		}
	}
}

// announcedDeposits returns the first copy of each record, account by account in the order of their arrival.
func announcedDeposits(s *Shop) string {
	byAccount := map[string][]string{}
	seen := map[string]bool{}
	records := s.Read(DepositsTopic)
	for _, record := range records {
		var deposit struct{ Number, Amount int }
		Check(s.T, json.Unmarshal(record.Value, &deposit))
		Equal(s.T, "the header", record.Headers.Get("type"), "deposited")
		row := fmt.Sprintf("%s %d %d", record.Key, deposit.Number, deposit.Amount)
		if !seen[row] {
			seen[row] = true
			byAccount[string(record.Key)] = append(byAccount[string(record.Key)], row)
		}
	}
	s.Logf("%d deposits in %d records", len(seen), len(records))
	var rows []string
	for _, account := range slices.Sorted(maps.Keys(byAccount)) {
		rows = append(rows, byAccount[account]...)
	}
	return strings.Join(rows, ", ")
}

func TestDeployPythonConsumesAndSendsThroughKillsOfBoth(t *testing.T) {
	const payments, accounts = 400, 5
	s := BareShop(t)
	s.SQL(`SET search_path = public; ` + ProjectFile("examples/python-forward/tables.sql"))
	topic, port := s.TheirTopic("payments", 2), strconv.Itoa(localstack.FreePort(0))
	records := []events.Record{Raw(topic, "junk", "{}")}
	for i := range payments {
		records = append(records, Raw(topic, fmt.Sprint(i%accounts), fmt.Sprintf(`{"account": "%d", "amount": 1}`, i%accounts)))
	}
	s.Write(records...)
	start := []func() (kill func()){
		func() func() {
			p := s.ForwardTo("http://127.0.0.1:"+port, "--name", "balances", "--reads", string(topic), "--publishes", "balances.changed")
			return func() { p.End(syscall.SIGKILL) }
		},
		func() func() {
			python := exec.CommandContext(t.Context(), "python3", filepath.Join(testkit.Root(), "examples/python-forward/balances.py"))
			python.Env = append(os.Environ(), "DATABASE_URL="+s.URL, "PORT="+port)
			Check(t, python.Start())
			return func() { _, _ = python.Process.Kill(), python.Wait() }
		},
	}
	kill := []func(){start[0](), start[1]()}
	for i := range 6 {
		s.Await(fmt.Sprint(`SELECT count(*) > `, 10+40*i, ` FROM public.handled`), "t")
		kill[i%2]()
		kill[i%2] = start[i%2]()
	}
	defer kill[1]()
	s.Await(`SELECT count(*) FROM rondo_balances.rondo_calls`, "0")
	s.Drain("balances")
	s.Want(`SELECT count(*), min(balance), max(balance) FROM public.balances`, "5 80 80")
	Contains(t, s.Rondo("dlq list"), "not a payment")
	announced := map[string]bool{}
	for _, record := range s.Read("balances.changed") {
		announced[string(record.Key)+string(record.Value)+record.Headers.Get(events.IDHeader)] = true
	}
	Equal(t, "announcements, without copies", len(announced), payments)
}
