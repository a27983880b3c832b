//go:build release

package migrate

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/rondo/rondo/internal/lab/rig"
)

func TestReleaseIsShutOutOnceItsUpgradeIsFinished(t *testing.T) {
	released := t.TempDir()
	check(t, must(rig.Releases())[0].Build(t.Context(), t.TempDir(), released))
	s := newShop(t)
	then, now := s.version(released), s.version(today())
	refuses := func(why string) {
		t.Helper()
		_, err := now.Rondo(t.Context(), "upgrade", "finish", "--execute")
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Fatalf("want a refusal that says %q, got %v", why, err)
		}
	}
	then.rondo("migrate")
	refuses("migrate it with this version first")
	s.contains(now.report("explain A"), "run `rondo migrate`", "not everything could be seen")

	now.rondo("migrate")
	s.contains(now.report("explain A"), "No consumer has a trace")
	old := then.start("inventory")
	s.await(`SELECT count(*) FROM rondo_inventory.workers`, "1")
	refuses("inventory: workers of an older version are running")
	s.want(`SELECT old_copies FROM rondo_order.consumer`, "possible")

	old.End(syscall.SIGTERM)
	s.until("the upgrade to finish", func() error {
		_, err := now.Rondo(t.Context(), "upgrade", "finish", "--execute")
		return err
	})
	old = then.start("inventory")
	s.awaitLog(old, "too old for the schema")
	check(t, now.start("inventory").Ready(t.Context()))
}

func TestReleaseIsKeptFromBundles(t *testing.T) {
	released := t.TempDir()
	check(t, must(rig.Releases())[0].Build(t.Context(), t.TempDir(), released))
	s := newShop(t)
	s.version(today()).rondo("migrate")
	s.want(`INSERT INTO rondo_inventory.outbox (topic, headers) VALUES ('(bundle)', '') RETURNING 1`, "1")
	old := s.version(released).start("inventory")
	s.awaitLog(old, "only a newer version can send")

	s.want(`DELETE FROM rondo_inventory.outbox RETURNING 1`, "1")
	check(t, old.Ready(t.Context()))
	s.want(`SELECT count(*) FROM rondo_inventory.consumer WHERE bundles`, "0")
	s.want(`SELECT count(*) FROM rondo_order.consumer WHERE bundles`, "1")
}

func (s *shop) awaitLog(worker *rig.Process, part string) {
	s.until("the worker to say "+part, func() error {
		if log := string(must(os.ReadFile(worker.Log))); !strings.Contains(log, part) {
			return errors.New(log)
		}
		return nil
	})
}
