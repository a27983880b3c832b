//go:build release

package migrate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rondo/rondo/internal/testkit"
)

// TestRelease builds each released commit, and runs it against today's code.
func TestRelease(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r testkit.Release) {
		source, released := t.TempDir(), t.TempDir()
		check(t, r.Build(t.Context(), source, released))
		buildTill(t, source, released)

		run := func(name string, test func(*testing.T)) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
		run("its workers stop at the fence, and nothing is lost", func(t *testing.T) { upgradeUnderLoad(newShop(t), released) })
		run("today's rondo operates a program built on it", func(t *testing.T) { operateTill(newShop(t), released) })
		run("importing its files again changes nothing", func(t *testing.T) { importAgain(newShop(t), released, r.Number == 1) })
		run("its migrations are unchanged", func(t *testing.T) {
			stillThere(t, migrations(source), migrations(testkit.Root()))
		})
	})
}

// buildTill compiles a user's program on the Rondo in the folder source.
func buildTill(t *testing.T, source, bin string) {
	const folder = "./internal/e2e/migrate/testdata/till-worker"
	if source != testkit.Root() {
		check(t, os.RemoveAll(filepath.Join(source, folder)))
		check(t, os.CopyFS(filepath.Join(source, folder), os.DirFS(filepath.Join(testkit.Root(), folder))))
	}
	check(t, testkit.BuildFrom(t.Context(), source, folder, bin))
}

// Each record must be as it was first committed, wherever it was then.
func TestReleaseRecordsAreUnchanged(t *testing.T) {
	for _, r := range must(testkit.Releases()) {
		for _, path := range must(filepath.Glob(r.Path("*"))) {
			history := strings.Fields(git(t, "log", "--follow", "--find-renames=100%", "--diff-filter=AC", "--name-only", "--format=%H", "--", path))
			if len(history) < 2 {
				t.Fatalf("%s is not in the git history", path)
			}
			if first := history[0] + ":" + history[1]; string(must(os.ReadFile(path))) != git(t, "show", first) {
				t.Errorf("%s is released, and differs from %s", path, first)
			}
		}
	}
}

func git(t *testing.T, args ...string) string {
	t.Helper()
	output, err := testkit.Git(t.Context(), args...)
	check(t, err)
	return output
}

func (v version) supply() {
	v.rondo("stock import --wait " + v.file("sku,quantity\nmug,1000000"))
	v.rondo("account import --wait " + v.file("customer_id,amount,currency\nrich,1000000,GBP"))
}

func (s *shop) want(query, want string) {
	s.Helper()
	if got := s.sql(query); got != want {
		s.Errorf("%s gives %q, want %q", query, got, want)
	}
}

func (s *shop) contains(got string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			s.Errorf("want %q in:\n%.3000s", part, got)
		}
	}
}
