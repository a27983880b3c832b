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
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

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
