//go:build release

package api

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rondo/rondo/internal/lab/rig"
)

// TestRelease builds each released commit, and runs it against today's code.
func TestRelease(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r rig.Release) {
		source, released := t.TempDir(), t.TempDir()
		check(t, r.Build(t.Context(), source, released))
		buildTill(t, source, released)

		run := func(name string, test func(*testing.T)) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(t)
			})
		}
		run("its workers run beside today's", func(t *testing.T) { upgradeUnderLoad(newShop(t), released) })
		run("today's rondo operates a program built on it", func(t *testing.T) { operateTill(newShop(t), released) })
		run("importing its files again changes nothing", func(t *testing.T) { importAgain(newShop(t), released) })
		run("its migrations are unchanged", func(t *testing.T) {
			stillThere(t, migrations(source), migrations(rig.Root()))
		})
	})
}

// buildTill compiles a user's program on the Rondo in the folder source.
func buildTill(t *testing.T, source, bin string) {
	const folder = "./api/testdata/till-worker"
	if source != rig.Root() {
		check(t, os.RemoveAll(filepath.Join(source, folder)))
		check(t, os.CopyFS(filepath.Join(source, folder), os.DirFS(filepath.Join(rig.Root(), folder))))
	}
	check(t, rig.BuildFrom(t.Context(), source, folder, bin))
}

// Every file that was ever added to the records must still be there, as it was first committed.
func TestReleaseRecordsAreUnchanged(t *testing.T) {
	additions := git(t, "log", "--reverse", "--no-renames", "--diff-filter=A", "--name-only", "--format=%H",
		"--", "api/releases")
	var commit string
	for _, word := range strings.Fields(additions) {
		if strings.HasPrefix(word, "api/releases/") {
			unchanged(t, word, commit+":"+word)
		} else {
			commit = word
		}
	}
	if commit == "" {
		t.Error("the git history has no records")
	}

	// The first release came with three records of its own.
	first := must(rig.Releases())[0].Commit
	unchanged(t, "api/releases/1/go.txt", first+":api/go.txt")
	unchanged(t, "api/releases/1/messages.jsonl", first+":events/testdata/records.jsonl")
	unchanged(t, "cmd/rondo/internal/scenarios/testdata/dump.sql", first+":internal/scenarios/testdata/dump.sql")
}

func unchanged(t *testing.T, path, original string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(rig.Root(), path))
	check(t, err)
	if string(content) != git(t, "show", original) {
		t.Errorf("%s is released, and differs from %s", path, original)
	}
}

func git(t *testing.T, args ...string) string {
	t.Helper()
	output, err := rig.Git(t.Context(), args...)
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
