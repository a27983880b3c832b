package api

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// release is the folder of one release's records.
type release string

func releases(t *testing.T) (all []release) {
	for _, entry := range must(os.ReadDir("releases")) {
		all = append(all, release(filepath.Join("releases", entry.Name())))
	}
	if len(all) == 0 {
		t.Fatal("no release is recorded")
	}
	return all
}

func (r release) path(file string) string { return filepath.Join(string(r), file) }

func (r release) read(file string) []byte { return must(os.ReadFile(r.path(file))) }

func (r release) lines(file string) []string { return lines(string(r.read(file))) }

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// stillThere fails the test for each recorded line that is not among those of today.
func stillThere(t *testing.T, recorded, today []string) {
	t.Helper()
	for _, line := range recorded {
		if !slices.Contains(today, line) {
			t.Errorf("released, and now gone or changed: %s", line)
		}
	}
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
