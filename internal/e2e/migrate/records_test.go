package migrate

import (
	"context"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rondo/rondo/internal/testkit"
)

// scratch holds what the tests build.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "rondo-api"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// today returns the folder of the binaries of this checkout.
var today = sync.OnceValue(func() string {
	sourceFiles(testkit.Root()) // so that the test cache sees a change to any of them
	bin := filepath.Join(scratch, "today")
	if err := testkit.Build(context.Background(), bin); err != nil {
		panic(err)
	}
	return bin
})

func sourceFiles(root string) (all []string) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			all = append(all, path)
		case entry.Name() == ".git":
			return filepath.SkipDir
		}
		return nil
	})
	return must(all, err)
}

// forEachRelease runs a test for each release, in parallel.
func forEachRelease(t *testing.T, test func(*testing.T, testkit.Release)) {
	t.Parallel()
	for _, r := range must(testkit.Releases()) {
		t.Run(strconv.Itoa(r.Number), func(t *testing.T) {
			t.Parallel()
			test(t, r)
		})
	}
}

// recorded returns the lines of one of a release's records.
func recorded(r testkit.Release, file string) []string {
	return lines(string(must(os.ReadFile(r.Path(file)))))
}

func sortedSet(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// stillThere fails the test for each recorded line that is not among those of today.
func stillThere(t *testing.T, released, present []string) {
	t.Helper()
	removed := removedNames()
	for _, line := range released {
		excused := slices.ContainsFunc(removed, func(name string) bool { return strings.Contains(line+" ", name+" ") })
		if !slices.Contains(present, line) && !excused {
			t.Errorf("released, and now gone or changed: %s", line)
		}
	}
}

var removedName = regexp.MustCompile("(?m)^- `([^`]+)`")

// removedNames are those that begin an item under "Removed" in the changelog.
func removedNames() (names []string) {
	_, section, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(testkit.Root(), "CHANGELOG.md")))), "# Removed\n")
	section, _, _ = strings.Cut(section, "\n#")
	for _, found := range removedName.FindAllStringSubmatch(section, -1) {
		names = append(names, found[1])
	}
	return names
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must is for set-up that cannot reasonably fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
