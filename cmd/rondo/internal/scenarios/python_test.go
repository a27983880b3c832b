//go:build deploy

package scenarios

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

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

// It needs a python3 with psycopg first on the PATH.
func TestDeployPythonSendsWhileTheRelayIsKilled(t *testing.T) {
	s := bareShop(t)
	s.sql(`SET search_path = public; ` + projectFile("examples/python-outbox/tables.sql"))
	startRelay := func() *testkit.Process {
		relay := must(s.deployment().Serve(t.Context(), "relay", "--name", "bank", "--publishes", string(depositsTopic)))
		t.Cleanup(func() { relay.End(syscall.SIGKILL) })
		check(t, relay.Ready(t.Context()))
		return relay
	}
	relay := startRelay()

	stop := make(chan struct{})
	var writers errgroup.Group
	for range 3 {
		writers.Go(func() error { return s.depositUntil(stop) })
	}
	for range 8 {
		before := s.sql(`SELECT coalesce(sum(next), 0) FROM rondo_bank.rondo_published`)
		s.await(`SELECT sum(next) > `+before+` FROM rondo_bank.rondo_published`, "t")
		s.await(`SELECT bool_or(held_until > now()) FROM rondo_bank.rondo_outbox`, "t") // it has rows in hand
		relay.End(syscall.SIGKILL)
		relay = startRelay()
	}
	close(stop)
	check(t, writers.Wait())
	s.await(`SELECT count(*) FROM rondo_bank.rondo_outbox`, "0")

	committed := s.sql(`SELECT account, number, amount FROM public.deposits ORDER BY account, number`)
	equal(t, "the first copies are the committed deposits, in order", s.announcedDeposits(), committed)
}

// depositUntil feeds the Python program. Every fifth amount is one that it rolls back, after its send.
func (s *shop) depositUntil(stop <-chan struct{}) error {
	python := exec.CommandContext(s.Context(), "python3", filepath.Join(testkit.Root(), "examples/python-outbox/deposits.py"))
	python.Env = append(os.Environ(), "DATABASE_URL="+s.url)
	input := must(python.StdinPipe())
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
func (s *shop) announcedDeposits() string {
	byAccount := map[string][]string{}
	seen := map[string]bool{}
	records := s.read(depositsTopic)
	for _, record := range records {
		var deposit struct{ Number, Amount int }
		check(s.T, json.Unmarshal(record.Value, &deposit))
		equal(s.T, "the header", record.Headers.Get("type"), "deposited")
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
	s := bareShop(t)
	s.sql(`SET search_path = public; ` + projectFile("examples/python-forward/tables.sql"))
	topic, port := s.theirTopic("payments", 2), strconv.Itoa(localstack.FreePort(0))
	records := []events.Record{raw(topic, "junk", "{}")}
	for i := range payments {
		records = append(records, raw(topic, fmt.Sprint(i%accounts), fmt.Sprintf(`{"account": "%d", "amount": 1}`, i%accounts)))
	}
	s.write(records...)
	start := []func() (kill func()){
		func() func() {
			p := s.forwardTo("http://127.0.0.1:"+port, "--name", "balances", "--reads", string(topic), "--publishes", "balances.changed")
			return func() { p.End(syscall.SIGKILL) }
		},
		func() func() {
			python := exec.CommandContext(t.Context(), "python3", filepath.Join(testkit.Root(), "examples/python-forward/balances.py"))
			python.Env = append(os.Environ(), "DATABASE_URL="+s.url, "PORT="+port)
			check(t, python.Start())
			return func() { _, _ = python.Process.Kill(), python.Wait() }
		},
	}
	kill := []func(){start[0](), start[1]()}
	for i := range 6 {
		s.await(fmt.Sprint(`SELECT count(*) > `, 10+40*i, ` FROM public.handled`), "t")
		kill[i%2]()
		kill[i%2] = start[i%2]()
	}
	defer kill[1]()
	s.await(`SELECT count(*) FROM rondo_balances.rondo_calls`, "0")
	s.drain("balances")
	s.want(`SELECT count(*), min(balance), max(balance) FROM public.balances`, "5 80 80")
	contains(t, s.rondo("dlq list"), "not a payment")
	announced := map[string]bool{}
	for _, record := range s.read("balances.changed") {
		announced[string(record.Key)+string(record.Value)+record.Headers.Get(events.IDHeader)] = true
	}
	equal(t, "announcements, without copies", len(announced), payments)
}
