//go:build release

package api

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
	s.until("the released worker to say why it stops", func() error {
		if log := string(must(os.ReadFile(old.Log))); !strings.Contains(log, "too old for the schema") {
			return errors.New(log)
		}
		return nil
	})
	check(t, now.start("inventory").Ready(t.Context()))
}
